from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0028_words_not_ascii"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="uploadoutcome",
            index=models.Index(
                models.F("upload"),
                models.Case(
                    models.When(result__in=["refused", "conflict"], then=0),
                    models.When(result__in=["differs", "replaced"], then=1),
                ),
                models.F("position"),
                name="outcomes_worst_first",
            ),
        ),
        migrations.AddIndex(
            model_name="uploadoutcome",
            index=models.Index(fields=["upload", "result"], name="outcomes_by_result"),
        ),
        migrations.AddIndex(
            model_name="uploadoutcome",
            index=models.Index(
                condition=models.Q(("replaces", ""), _negated=True),
                fields=["upload"],
                name="outcomes_replacing",
            ),
        ),
    ]
