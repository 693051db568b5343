from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0026_fingerprints_as_played"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="melodyversion",
            index=models.Index(fields=["line_count"], name="versions_by_lines"),
        ),
    ]
