from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0029_outcome_indexes"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="fieldvalue",
            index=models.Index(
                condition=models.Q(("key__regex", "[^ -~]")), fields=["record"], name="values_not_ascii"
            ),
        ),
    ]
