import numpy as np
import pytest
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied

from annotations.exchange.exporting import ratings_table
from annotations.models import Consensus, Rating, Round
from annotations.rounds.closed_rounds import restore_round, set_round_aside, withdraw_round
from corpus.melodies.versions import set_lines
from corpus.models import MelodyRecord
from corpus.notation import storage
from groundwork.roles import RATER
from tests.annotations.importing import import_files, said
from tests.annotations.statistics.constructed import HEADER
from tests.factories import make_norm, make_person

ROW = "R,Star,Star-0,Star-1,rhythm,1,1,Rater 1,0,yes\n"
OTHER = "R,Star,Star-0,Star-2,mode,,,Rater 1,2,yes\n"
COMMENTS = "round,norm,reference,variant,rater,comment\n"
FORMS = "round,melody,rater,form,mode\n"
LINKS = f"{COMMENTS[:-8]}motif,reference_first,reference_last,variant_first,variant_last\n"
CONSENSUS = "round,norm,reference,variant,dimension,reference_line,variant_line,consensus\n"
SAME_PEOPLE = ["same_people"]


@pytest.fixture(autouse=True)
def norm(db):
    return make_norm()


def counted():
    """The round, rater and value of each rating in the results."""
    return [(row[0], row[7], row[8]) for row in ratings_table().rows]


def test_a_refused_import_stores_nothing_and_names_the_cause():
    Round.objects.create(name="Taken", per_line=[], whole=["mode"])
    causes = {
        ("",): "no ratings",
        (ROW + ROW.replace("Star-1", "Moon"),): "no melody Moon",
        (ROW + ROW.replace("Star-1", "Star-0"),): "Row 3: Star-0 is compared with itself",
        (ROW + ROW.replace(",1,1,", ",3,2,"),): "Row 3 rates line 3 of Star-0, which has 2",
        (ROW + ROW.replace("rhythm,1", "contour,2"),): "Rows 2 and 3: Rater 1 pairs line 1 of Star-1 in two",
        (ROW + ROW.replace("rhythm", "mode").replace("yes", "no"),): "Rows 2 and 3 differ on whether",
        (ROW + ROW.replace("R,", "taken,"),): "already a round named “Taken”",
        (ROW + ROW.replace("R,", "r.,"),): "“R” and “r.” differ only",
        (ROW + ROW.replace("R,", "x" * 201 + ","),): "1 to 200 characters",
        (ROW + ROW.replace("Rater 1", "x" * 151),): "at most 150",
        (ROW + ROW.replace("Rater 1", "rater 1"),): "differ only in letter case",
        (ROW + ROW.replace("Rater 1", "Rater\N{NO-BREAK SPACE}1"),): "letter case or spacing",
        (ROW, f'{FORMS}R,Star-0,"Rater\n2",AB,'): "rater runs over several lines",
        ("".join(ROW.replace("R,", f"R{n},") for n in range(201)),): "takes at most 200",
        (ROW, HEADER + OTHER): "1.csv and 2.csv both hold ratings",
        (
            ROW,
            "round,melody,rater,from,mode",
        ): "form letters and modes needs round, melody, rater, form, mode",
        (ROW, f"{FORMS}R,Star-0,Rater 1,AB,blues"): "2.csv:\nRow 2: mode is “blues”",
        (ROW, f"{FORMS}RR,Star-0,Rater 1,AB,"): "Row 2: the ratings file has no round “RR”. Is it “R”?",
        (ROW, f"{FORMS}R,Star-0,Rater 1,AB,\nR,Star-0,Rater 1,AA,"): "Row 3: it contradicts row 2",
        (ROW, f"{COMMENTS}S,Star,Star-0,Star-1,Rater 1,Odd"): "has no round “S”",
        (ROW, f"{COMMENTS}R,Stra,Star-0,Star-1,Rater 1,Odd"): "in “Star”, not “Stra”",
        (ROW, f"{COMMENTS}R,Star,Star-0,Star-1,Rater1,Odd"): "“Rater1” and the rater “Rater 1”",
        (ROW, f"{COMMENTS}R,Star,Star-0,Star-0,Rater 1,Odd"): "compared with itself",
        (ROW, f"{LINKS}R,Star,Star-0,Star-1,Rater 1,leap,0,99,0,1"): "which has the notes 0 to 13",
        (ROW, f"{CONSENSUS}R,Star,Star-0,Star-1,mode,,,1"): "nothing that was rated",
        (ROW, f"{CONSENSUS}R,Star,Star-0,Star-1,pairing,9,1,"): "nothing that was rated",
    }
    for (rows, *companions), cause in causes.items():
        assert cause in said(import_files(HEADER + rows, *companions), "refused")
    other_music = HEADER.replace("submitted", "variant_version") + ROW
    assert "Star-1 was rated in a version that is not here" in said(import_files(other_music), "refused")
    assert (Round.objects.count(), User.objects.count(), Rating.objects.count()) == (1, 0, 0)
    with pytest.raises(PermissionDenied):
        import_files(HEADER + ROW, by=make_person("Rater 1", RATER))


def test_a_preview_stores_nothing_and_says_all_that_the_import_will(researcher):
    rows = (
        ROW
        + ROW
        + ROW.replace("Rater 1", "Rater 1.")
        + OTHER.replace(",2,", ",,")
        + OTHER.replace("Star,", "star,")
    )
    files = f"{HEADER.strip()},mood\n{rows}", f"{FORMS}R,Star-0,Rater 2,ABC,\n"
    preview = import_files(*files, named={"scan.pdf": b"%PDF"}, by=researcher, dry_run=True)
    assert (Round.objects.count(), User.objects.count()) == (0, 1)
    for warning in (
        *("Columns not taken: “mood”", "as repeated: row 3", "as having no value: row 5"),
        *("“Rater 1” and “Rater 1.” look alike", "“star” (“Star”)"),
        *("“Rater 2” has no ratings in that round: row 2", "one letter for each line: ABC for Star-0"),
    ):
        assert warning in said(preview, "warning")
    assert "3 rows were read" in said(preview, "read")
    assert {row.file for row in preview} >= {"1.csv", "2.csv", "scan.pdf"}
    assert import_files(*files, named={"scan.pdf": b"%PDF"}, by=researcher) == preview
    assert len(counted()) == 3


def test_a_namesake_gets_the_ratings_only_if_the_importer_says_so():
    make_person("rater 1", RATER)
    assert "someone other than this site’s “rater 1”" in said(import_files(HEADER + ROW), "warning")
    assert counted() == [("R", "Rater 1 (R)", 0)]
    assert said(import_files(HEADER + ROW), "unchanged")

    report = import_files(HEADER + ROW, replace=True, options=SAME_PEOPLE)
    assert "go to the account “rater 1”" in said(report, "warning")
    assert counted() == [("R", "rater 1", 0)]
    assert "no longer “rater 1”, now “Rater 1 (R 2)”" in said(import_files(HEADER + ROW), "conflict")
    import_files(HEADER + ROW, replace=True)
    assert counted() == [("R", "Rater 1 (R 2)", 0)]


def test_a_correction_keeps_the_raters_but_a_renumbered_pseudonym_takes_nobodys_other_round():
    both = ROW + ROW.replace("Rater 1", "Anonymous 1")
    import_files(HEADER + both + both.replace("R,", "S,"))
    import_files(HEADER + both.replace(",0,", ",1,"), replace=True)
    assert counted() == [
        ("S", "Anonymous 1", 0),
        ("S", "Rater 1", 0),
        ("R", "Anonymous 1 (R)", 1),
        ("R", "Rater 1", 1),
    ]


def test_replacing_is_asked_for_keeps_every_rating_and_can_be_undone(curator):
    import_files(HEADER + ROW + OTHER, f"{COMMENTS}R,Star,Star-0,Star-1,Rater 1,Odd")
    first = Round.objects.get()
    for comparison in first.comparisons.all():
        item = Rating.objects.values("dimension", "reference_line", "variant_line").get(
            assignment__comparison=comparison
        )
        Consensus.objects.create(comparison=comparison, **item, value="1", recorded_by=curator)
    corrected = HEADER + ROW.replace(",0,", ",2,") + ROW.replace("R,", "S,")

    report = import_files(corrected)
    assert "ratings: 1 changed, 1 dropped; comments: 1 dropped; consensus values: 1 dropped" in said(
        report, "conflict"
    )
    assert "The round “S”" in said(report, "skipped")
    assert "did not show" in said(import_files(corrected, replace=True, shown=()), "conflict")
    assert list(Round.objects.values_list("name", "withdrawn")) == [("R", False)]

    assert "kept as “R (withdrawn)”" in said(import_files(corrected, replace=True), "replaced")
    assert counted() == [("R", "Rater 1", 2), ("S", "Rater 1", 0)]
    recorded = Consensus.objects.filter(dimension="rhythm").values_list("value", "recorded_by", "recorded_at")
    assert (
        recorded.filter(comparison__round__name="R").get() == recorded.filter(comparison__round=first).get()
    )
    assert {row.result for row in import_files(corrected, replace=True)} == {"unchanged", "read"}

    set_round_aside(Round.objects.get(name="R"), True, by=curator)
    import_files(HEADER + ROW.replace(",0,", ",1,"), replace=True)
    assert counted() == [("S", "Rater 1", 0)]
    assert "replaced by “R”, which is not withdrawn" in withdraw_round(first, by=curator).also[0]
    assert "consensus that was recorded for that import" in restore_round(first, by=curator).also[1]
    set_round_aside(first, False, by=curator)
    assert counted() == [("R", "Rater 1", 0), ("R", "Rater 1", 2), ("S", "Rater 1", 0)]
    assert Rating.objects.count() == 5
    assert [row[8] for row in ratings_table([Round.objects.latest("pk")]).rows] == [1]


def test_a_withdrawn_round_is_imported_again_and_never_counts_twice(curator):
    import_files(HEADER + ROW)
    withdraw_round(first := Round.objects.get(), by=curator)
    assert said(import_files(HEADER + ROW.replace(",0,", ",1,")), "added")
    assert counted() == [("R", "Rater 1", 1)]
    restore_round(first, by=curator)
    assert counted() == [("R", "Rater 1", 0)]
    assert "very same ratings as “R”" in said(import_files(HEADER + ROW.replace("R,", "Again,")), "warning")


def test_a_file_without_versions_is_not_quietly_moved_to_other_lines(curator):
    import_files(HEADER + ROW)
    set_lines(MelodyRecord.objects.get(pk="Star-1").current, [0, 5], by=curator)
    report = import_files(HEADER + ROW)
    assert said(report, "conflict")
    assert "as they are now: Star-1" in said(report, "warning")


def test_ratings_of_the_lines_that_an_earlier_release_proposed_still_attach(researcher, monkeypatch):
    current = MelodyRecord.objects.get(pk="Star-1").current
    odds = np.array([9.0 if gap in (8, 14) else -9.0 for gap in range(current.note_count + 1)])
    monkeypatch.setattr("corpus.notation.lines.proposal.log_odds", lambda *_: odds)
    rated = storage.digest(current.melody.with_lines([8, 14]))
    row = ROW.replace(",1,1,", ",1,3,").replace("yes", rated)
    report = import_files(HEADER.replace("submitted", "variant_version") + row, by=researcher)
    assert "as an earlier release read them" in said(report, "warning")
    assert Round.objects.get().comparisons.get().variant.digest == rated
    assert MelodyRecord.objects.get(pk="Star-1").current == current
