import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models

RECORDING = """
CALL keep_history('similarity_alignmentcorrection', $$
    SELECT 'alignment', id::text, to_jsonb(stands), NULL::text, ARRAY[norm_then] FROM %s correction
    WHERE stands
$$);
"""


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0025_acceptances"),
        ("similarity", "0009_proposals"),
    ]

    operations = [
        migrations.CreateModel(
            name="AlignmentCorrection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "melodies",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                (
                    "versions",
                    django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None),
                ),
                ("packed", models.BinaryField(null=True)),
                ("norm_then", models.BigIntegerField()),
                ("follows", models.BigIntegerField(null=True)),
                ("stands", models.BooleanField(default=True)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="corpus.historyentry",
                    ),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["melodies"], name="corrections_by_melody"
                    )
                ],
            },
        ),
        migrations.RunSQL([RECORDING], migrations.RunSQL.noop),
    ]
