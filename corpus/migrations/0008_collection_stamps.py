from django.db import migrations, models

STAMPS = """
CREATE FUNCTION renew_stamp() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO corpus_collectionstamp (aspect, stamp) VALUES (TG_ARGV[0], gen_random_uuid())
        ON CONFLICT (aspect) DO UPDATE SET stamp = excluded.stamp;
    RETURN NULL;
END $$;

CREATE TRIGGER stamp_music AFTER INSERT OR DELETE OR UPDATE OF current_id, archived ON corpus_melodyrecord
    FOR EACH STATEMENT EXECUTE FUNCTION renew_stamp('music');
CREATE TRIGGER stamp_sorting
    AFTER INSERT OR DELETE OR UPDATE OF current_id, archived, norm_id ON corpus_melodyrecord
    FOR EACH STATEMENT EXECUTE FUNCTION renew_stamp('sorting');
"""


class Migration(migrations.Migration):
    dependencies = [("corpus", "0007_upload_progress")]

    operations = [
        migrations.CreateModel(
            name="CollectionStamp",
            fields=[
                (
                    "aspect",
                    models.TextField(
                        choices=[("music", "Music"), ("sorting", "Sorting")],
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("stamp", models.UUIDField()),
            ],
        ),
        migrations.RunSQL(STAMPS, "DROP FUNCTION renew_stamp CASCADE"),
    ]
