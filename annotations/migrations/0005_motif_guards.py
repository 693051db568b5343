from django.db import migrations

MOTIFS = """
CREATE FUNCTION guard_motif() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    part record;
BEGIN
    SELECT c.round_id, reference.note_count AS reference_notes, variant.note_count AS variant_notes INTO part
        FROM annotations_assignment a
        JOIN annotations_comparison c ON c.id = a.comparison_id
        JOIN corpus_melodyversion reference ON reference.id = c.reference_id
        JOIN corpus_melodyversion variant ON variant.id = c.variant_id
        WHERE a.id = coalesce(NEW.assignment_id, OLD.assignment_id);
    PERFORM require_status(part.round_id, '{open}');
    IF NEW.reference_last >= part.reference_notes OR NEW.variant_last >= part.variant_notes THEN
        RAISE check_violation USING MESSAGE = 'The comparison has no such notes.';
    END IF;
    RETURN coalesce(NEW, OLD);
END $$;
CREATE TRIGGER guard BEFORE INSERT OR UPDATE OR DELETE ON annotations_motif
    FOR EACH ROW EXECUTE FUNCTION guard_motif();
CREATE TRIGGER same_work BEFORE UPDATE ON annotations_motif FOR EACH ROW
    WHEN (NEW.assignment_id <> OLD.assignment_id)
    EXECUTE FUNCTION refuse('A motif keeps its comparison and its rater.');
"""


class Migration(migrations.Migration):
    dependencies = [("annotations", "0004_motifs")]
    operations = [migrations.RunSQL(MOTIFS)]
