from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0020_attachments"),
    ]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="columns",
            field=models.JSONField(blank=True, db_default=models.Value([], models.JSONField()), default=list),
        ),
        migrations.AddField(
            model_name="upload",
            name="found_columns",
            field=models.JSONField(blank=True, db_default=models.Value([], models.JSONField()), default=list),
        ),
    ]
