from django.db import migrations

GUARDS = """
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE check_violation USING MESSAGE = TG_ARGV[0];
END $$;

CREATE TRIGGER unchanging BEFORE UPDATE ON corpus_melodyversion
    FOR EACH ROW EXECUTE FUNCTION refuse('A melody version never changes.');
CREATE TRIGGER unchanging BEFORE UPDATE ON corpus_sourcefile
    FOR EACH ROW EXECUTE FUNCTION refuse('An imported file never changes.');
"""


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial")]
    operations = [migrations.RunSQL(GUARDS, "DROP FUNCTION refuse CASCADE")]
