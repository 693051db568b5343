import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models

TRIGGERS = """
CALL keep_history('corpus_field', $$
    SELECT 'field'::text, id::text, to_jsonb(field) - 'id', NULL::text, NULL::bigint[] FROM %s field
    WHERE state <> 'undone'
$$);
CALL keep_history('corpus_fieldvalue', $$
    SELECT 'value'::text, field_id || ' ' || record_id, jsonb_build_array(text, origin, catalogued),
        record_id, NULL::bigint[] FROM %s value
$$);
CREATE TRIGGER stamp_fields AFTER INSERT OR DELETE OR UPDATE ON corpus_field
    FOR EACH STATEMENT EXECUTE FUNCTION renew_stamp('fields');
CREATE TRIGGER stamp_fields AFTER INSERT OR DELETE OR UPDATE ON corpus_fieldvalue
    FOR EACH STATEMENT EXECUTE FUNCTION renew_stamp('fields');
"""


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0017_collections"),
    ]

    operations = [
        migrations.CreateModel(
            name="Field",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "type",
                    models.TextField(
                        choices=[("text", "text"), ("number", "number"), ("date", "date")], default="text"
                    ),
                ),
                ("month_first", models.BooleanField(default=False)),
                ("earlier_names", models.JSONField(default=list)),
                (
                    "state",
                    models.TextField(
                        choices=[("present", "Present"), ("deleted", "Deleted"), ("undone", "Undone")],
                        default="present",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="FieldValue",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "record", "field", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="corpus.melodyrecord",
                    ),
                ),
                (
                    "field",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="corpus.field",
                    ),
                ),
                ("text", models.TextField()),
                (
                    "origin",
                    models.TextField(
                        choices=[("header", "Header"), ("catalogue", "Catalogue"), ("edit", "Edit")]
                    ),
                ),
                ("catalogued", models.TextField(default="")),
                ("key", models.TextField(db_collation="C")),
                ("low", models.FloatField(null=True)),
                ("high", models.FloatField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="melodytext",
            name="field_words",
            field=models.TextField(db_default="", default=""),
        ),
        migrations.AlterField(
            model_name="collectionstamp",
            name="aspect",
            field=models.TextField(
                choices=[
                    ("music", "Music"),
                    ("sorting", "Sorting"),
                    ("decisions", "Decisions"),
                    ("fields", "Fields"),
                ],
                primary_key=True,
                serialize=False,
            ),
        ),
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
                    ("melody", "Melody"),
                    ("norm", "Norm"),
                ]
            ),
        ),
        migrations.AddIndex(
            model_name="melodytext",
            index=django.contrib.postgres.indexes.GinIndex(
                fields=["field_words"], name="field_words", opclasses=["gin_trgm_ops"]
            ),
        ),
        migrations.AddIndex(
            model_name="fieldvalue",
            index=models.Index(fields=["field", "key", "record"], name="values_by_key"),
        ),
        migrations.AddIndex(
            model_name="fieldvalue",
            index=models.Index(
                condition=models.Q(("key__gt", ""), ("low__isnull", False)),
                fields=["field", "low", "high", "record"],
                name="values_by_span",
            ),
        ),
        migrations.RunSQL([TRIGGERS], migrations.RunSQL.noop),
    ]
