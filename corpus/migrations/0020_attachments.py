import django.db.models.deletion
from django.db import migrations, models

TRIGGERS = """
CALL keep_history('corpus_attachment', $$
    SELECT aspect, id::text, jsonb_build_object('melody', record_id, 'name', name) || more, record_id,
        NULL::bigint[]
    FROM %s attachment, LATERAL (VALUES
        ('attachment', CASE WHEN removed_at IS NULL THEN '{}'::jsonb END),
        ('marks', CASE WHEN marks IS NOT NULL THEN jsonb_build_object('marks', marks) END)
    ) aspects (aspect, more) WHERE more IS NOT NULL
$$);
"""


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0019_guessed_barring"),
        ("groundwork", "0004_derived_data"),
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
            name="MediaFile",
            fields=[
                ("sha256", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("media_type", models.TextField()),
                ("seconds", models.FloatField(null=True)),
                ("pages", models.PositiveSmallIntegerField(null=True)),
                (
                    "original",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="groundwork.storedfile",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="MediaCopy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="groundwork.storedfile",
                    ),
                ),
                (
                    "media",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="copies",
                        to="corpus.mediafile",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("media", "number"), name="one_media_copy")],
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("marks", models.JSONField(null=True)),
                ("removed_at", models.DateTimeField(null=True)),
                (
                    "record",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="corpus.melodyrecord",
                    ),
                ),
                (
                    "media",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="corpus.mediafile"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [models.UniqueConstraint(fields=("record", "media"), name="one_attachment")],
            },
        ),
        migrations.RunSQL(TRIGGERS),
    ]
