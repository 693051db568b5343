import django.db.models.deletion
from django.db import migrations, models

GUARD = """
INSERT INTO corpus_unrecovered SELECT id FROM corpus_melodyrecord;

CREATE FUNCTION refuse_unless_recovering() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM corpus_unrecovered WHERE record_id = OLD.record_id)
        OR to_jsonb(NEW) - 'music' - 'barring_guessed' <> to_jsonb(OLD) - 'music' - 'barring_guessed'
    THEN
        RAISE check_violation USING MESSAGE = 'A melody version never changes.';
    END IF;
    RETURN NEW;
END $$;

DROP TRIGGER unchanging ON corpus_melodyversion;
CREATE TRIGGER unchanging BEFORE UPDATE ON corpus_melodyversion
    FOR EACH ROW EXECUTE FUNCTION refuse_unless_recovering();
"""
AS_BEFORE = """
DROP FUNCTION refuse_unless_recovering CASCADE;
CREATE TRIGGER unchanging BEFORE UPDATE ON corpus_melodyversion
    FOR EACH ROW EXECUTE FUNCTION refuse('A melody version never changes.');
"""


class Migration(migrations.Migration):
    dependencies = [("corpus", "0021_catalogue_columns")]

    operations = [
        migrations.CreateModel(
            name="Unrecovered",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="corpus.melodyrecord",
                    ),
                ),
            ],
        ),
        migrations.RunSQL([GUARD], AS_BEFORE),
    ]
