import django.db.models.deletion
from django.db import migrations, models

RECORDING = """
CREATE TRIGGER record_collection AFTER UPDATE ON corpus_melodyrecord
    REFERENCING OLD TABLE earlier NEW TABLE later EXECUTE FUNCTION record_steps($$
        SELECT 'collection'::text, id, to_jsonb(collection_id), NULL::text, NULL::bigint[] FROM %s melody
        WHERE collection_id IS NOT NULL
    $$);
CALL keep_history('corpus_melodycollection', $$
    SELECT 'about collection'::text, id || ' ' || key, value, NULL::text, NULL::bigint[]
    FROM %s collection, jsonb_each(to_jsonb(collection) - 'id') WHERE value <> '""'
$$);
CREATE TRIGGER stamp_collection AFTER UPDATE OF collection_id ON corpus_melodyrecord
    FOR EACH STATEMENT EXECUTE FUNCTION renew_stamp('sorting');
"""
UNDO = "".join(f"DROP TRIGGER {name}_collection ON corpus_melodyrecord;" for name in ("record", "stamp"))


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0016_upload_settings"),
    ]

    operations = [
        migrations.CreateModel(
            name="MelodyCollection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(unique=True)),
                ("prefix", models.TextField(blank=True, default="")),
                ("source", models.TextField(blank=True, default="")),
                ("credit", models.TextField(blank=True, default="")),
                ("rights", models.TextField(blank=True, default="")),
            ],
            options={
                "ordering": ["name"],
            },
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
                    ("melody", "Melody"),
                    ("norm", "Norm"),
                ]
            ),
        ),
        migrations.AddField(
            model_name="melodyrecord",
            name="collection",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="melodies",
                to="corpus.melodycollection",
            ),
        ),
        migrations.AddIndex(
            model_name="melodyrecord",
            index=models.Index(
                condition=models.Q(("collection__isnull", False)),
                fields=["collection", "archived", "sort_key"],
                name="melodies_by_collection",
            ),
        ),
        migrations.RunSQL([RECORDING], UNDO),
    ]
