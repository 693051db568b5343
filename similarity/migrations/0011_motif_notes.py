import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0019_guessed_barring"),
        ("similarity", "0010_alignment_corrections"),
    ]

    operations = [
        migrations.CreateModel(
            name="MotifNotes",
            fields=[
                ("edition", models.CharField(max_length=16)),
                ("value", models.BinaryField()),
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="corpus.melodyversion",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
