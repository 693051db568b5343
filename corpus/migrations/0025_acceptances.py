import django.db.models.deletion
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0024_value_words"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="historystep",
            name="aspect",
            field=models.TextField(
                choices=[
                    ("version", "Version"),
                    ("place", "Place"),
                    ("archived", "Archived"),
                    ("collection", "Collection"),
                    ("about collection", "About Collection"),
                    ("name", "Name"),
                    ("reference", "Reference"),
                    ("round", "Round"),
                    ("decision", "Decision"),
                    ("review", "Review"),
                    ("alignment", "Alignment"),
                    ("field", "Field"),
                    ("value", "Value"),
                    ("attachment", "Attachment"),
                    ("marks", "Marks"),
                    ("melody", "Melody"),
                    ("norm", "Norm"),
                ]
            ),
        ),
        migrations.CreateModel(
            name="Acceptance",
            fields=[
                (
                    "norm",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        serialize=False,
                        to="corpus.norm",
                    ),
                ),
                ("at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
