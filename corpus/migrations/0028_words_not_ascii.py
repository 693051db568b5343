from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0027_versions_by_lines")]

    operations = [
        migrations.AddIndex(
            "melodytext",
            models.Index(
                name="melody_words_not_ascii", fields=["record"], condition=models.Q(words__regex="[^ -~]")
            ),
        )
    ]
