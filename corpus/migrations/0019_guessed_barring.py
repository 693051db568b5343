from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0018_fields"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="melodyversion",
            name="barring_guessed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddIndex(
            model_name="melodyversion",
            index=models.Index(
                condition=models.Q(("barring_guessed", True)), fields=["id"], name="guessed_barring"
            ),
        ),
    ]
