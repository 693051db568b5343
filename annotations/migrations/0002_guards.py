from django.db import migrations

ROUNDS = """
CREATE TRIGGER one_way BEFORE UPDATE ON annotations_round FOR EACH ROW
    WHEN (NEW.status <> OLD.status
        AND (OLD.status, NEW.status) NOT IN (('draft', 'open'), ('open', 'closed')))
    EXECUTE FUNCTION refuse('A round goes from draft to open to closed, and never back.');
CREATE TRIGGER frozen_scheme BEFORE UPDATE ON annotations_round FOR EACH ROW
    WHEN (OLD.status <> 'draft' AND (NEW.per_line, NEW.whole) <> (OLD.per_line, OLD.whole))
    EXECUTE FUNCTION refuse('The scheme is frozen once a round opens.');
CREATE TRIGGER kept BEFORE DELETE ON annotations_round FOR EACH ROW WHEN (OLD.status <> 'draft')
    EXECUTE FUNCTION refuse('Only a draft round can be deleted.');
CREATE TRIGGER unchanging BEFORE UPDATE OR DELETE ON annotations_change
    FOR EACH ROW EXECUTE FUNCTION refuse('The history is never rewritten.');

-- The lock makes a change of status wait for this transaction, or this one see the new status.
CREATE FUNCTION require_status(round bigint, allowed text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    now text;
BEGIN
    SELECT status INTO now FROM annotations_round WHERE id = round FOR SHARE;
    IF now <> ALL(allowed) THEN
        RAISE check_violation USING CONSTRAINT = 'round_in_status', MESSAGE = 'The round is ' || now || '.';
    END IF;
END $$;

CREATE FUNCTION guard_by_round() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM require_status(id, TG_ARGV) FROM (SELECT OLD.round_id UNION SELECT NEW.round_id) AS touched (id);
    RETURN coalesce(NEW, OLD);
END $$;
CREATE TRIGGER guard BEFORE INSERT OR UPDATE OR DELETE ON annotations_comparison
    FOR EACH ROW EXECUTE FUNCTION guard_by_round('draft');
CREATE TRIGGER guard BEFORE INSERT OR UPDATE OR DELETE ON annotations_description
    FOR EACH ROW EXECUTE FUNCTION guard_by_round('open');

CREATE FUNCTION guard_assignment() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM require_status(round_id, '{draft,open}') FROM annotations_comparison
        WHERE id = coalesce(NEW.comparison_id, OLD.comparison_id);
    RETURN coalesce(NEW, OLD);
END $$;
CREATE TRIGGER guard BEFORE INSERT OR UPDATE OR DELETE ON annotations_assignment
    FOR EACH ROW EXECUTE FUNCTION guard_assignment();
CREATE TRIGGER same_work BEFORE UPDATE ON annotations_assignment FOR EACH ROW
    WHEN ((NEW.comparison_id, NEW.rater_id) <> (OLD.comparison_id, OLD.rater_id))
    EXECUTE FUNCTION refuse('An assignment keeps its comparison and its rater.');
"""

RATINGS = """
CREATE TRIGGER same_item BEFORE UPDATE ON annotations_rating FOR EACH ROW
    WHEN ((NEW.assignment_id, NEW.dimension, NEW.reference_line, NEW.variant_line)
        IS DISTINCT FROM (OLD.assignment_id, OLD.dimension, OLD.reference_line, OLD.variant_line))
    EXECUTE FUNCTION refuse('A rating keeps its item.');

CREATE FUNCTION guard_ratings() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    part record;
BEGIN
    FOR part IN
        SELECT c.round_id, bool_and(
            r.dimension = ANY(CASE WHEN r.variant_line IS NULL THEN round.whole ELSE round.per_line END)
            AND coalesce(r.reference_line, 1) BETWEEN 1 AND reference.line_count
            AND coalesce(r.variant_line, 1) BETWEEN 1 AND variant.line_count
        ) AS asked
        FROM changed r
        JOIN annotations_assignment a ON a.id = r.assignment_id
        JOIN annotations_comparison c ON c.id = a.comparison_id
        JOIN annotations_round round ON round.id = c.round_id
        JOIN corpus_melodyversion reference ON reference.id = c.reference_id
        JOIN corpus_melodyversion variant ON variant.id = c.variant_id
        GROUP BY c.round_id
    LOOP
        PERFORM require_status(part.round_id, '{open}');
        IF NOT part.asked THEN
            RAISE check_violation USING MESSAGE = 'The comparison has no such item.';
        END IF;
    END LOOP;
    IF TG_OP = 'UPDATE' THEN
        INSERT INTO annotations_change (assignment_id, field, reference_line, variant_line, value)
            SELECT r.assignment_id, r.dimension, r.reference_line, r.variant_line, r.value
            FROM changed r JOIN earlier USING (id) WHERE r.value <> earlier.value;
    ELSE
        INSERT INTO annotations_change (assignment_id, field, reference_line, variant_line, value)
            SELECT assignment_id, dimension, reference_line, variant_line,
                CASE TG_OP WHEN 'INSERT' THEN value ELSE '' END
            FROM changed;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER inserted AFTER INSERT ON annotations_rating REFERENCING NEW TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION guard_ratings();
CREATE TRIGGER updated AFTER UPDATE ON annotations_rating
    REFERENCING OLD TABLE AS earlier NEW TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION guard_ratings();
CREATE TRIGGER deleted AFTER DELETE ON annotations_rating REFERENCING OLD TABLE AS changed
    FOR EACH STATEMENT EXECUTE FUNCTION guard_ratings();
"""


class Migration(migrations.Migration):
    dependencies = [("annotations", "0001_initial"), ("corpus", "0002_guards")]
    operations = [migrations.RunSQL(ROUNDS), migrations.RunSQL(RATINGS)]
