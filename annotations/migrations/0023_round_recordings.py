import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models

TRIGGERS = """
CREATE TRIGGER guard BEFORE INSERT OR UPDATE OR DELETE ON annotations_roundrecording
    FOR EACH ROW EXECUTE FUNCTION guard_by_round('draft');
"""


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0022_imported_notes"),
        ("corpus", "0020_attachments"),
        ("groundwork", "0004_derived_data"),
    ]

    operations = [
        migrations.CreateModel(
            name="RoundRecording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("sha256", models.CharField(max_length=64)),
                (
                    "times",
                    django.contrib.postgres.fields.ArrayField(base_field=models.FloatField(), size=None),
                ),
                (
                    "copy",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="groundwork.storedfile",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="recordings",
                        to="annotations.round",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="corpus.melodyversion",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("round", "version"), name="one_round_recording")
                ],
            },
        ),
        migrations.RunSQL(TRIGGERS),
    ]
