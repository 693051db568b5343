"""Studies of other designs, in and out. The ratings are constructed, but for those of the real studies."""

import re

import pytest
from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from annotations.exchange.exporting import EXPORTS
from annotations.models import Assignment, Exclusion, Round
from annotations.participants.questions import Question
from annotations.results.exclusions import leave_raters_out
from annotations.results.selection import load_ratings
from annotations.rounds.stages import close_round
from annotations.statistics.tables import TABLES
from corpus.importing.uploads import start_upload
from corpus.models import MelodyRecord
from groundwork.roles import CURATOR
from groundwork.tables.writing import csv_pieces
from testbed.shared_data import shared_data
from tests.annotations.importing import import_files, said
from tests.annotations.participants.listening import joined, listening_round, rate, take_share
from tests.annotations.publication.test_archive import a_site, files_of, load, published, records
from tests.annotations.statistics.constructed import HEADER
from tests.factories import make_norm, make_person

NOTES = "melody,midi\n" + "".join(f"{m},{60 + n * k}\n" for k, m in enumerate("abc", 1) for n in range(4))
BARE = "reference,variant,rater,value\na,b,P001,7\na,b,P002,5\n"
SEVEN = {"scale": "1..7"}
STUDY = {
    "notes.csv": NOTES,
    "ratings.csv": """\
round,reference,variant,dimension,rater,value,scale,purpose,expected_low,expected_high,trial,swapped,seconds,variant_plays
Ear,a,b,overall,Listener A,7,1..7,,,,1,yes,4.5,2
Ear,a,b,overall,Listener A,6,1..7,,,,2,no,3,1
Ear,a,b,overall,Listener A,2,1..7,practice,,,1,no,9,1
Ear,a,a,overall,Listener A,7,1..7,catch,6,7,1,no,2,1
Ear,a,c,overall,Listener A,2,1..7,,,,1,no,5,1
Ear,a,b,overall,Listener B,5,1..7,,,,1,no,6,1
Ear,a,c,overall,Listener B,NA,1..7,,,,1,no,6,1
Ear,a,b,overall,Listener C,1,1..7,,,,1,no,0.5,0
Ear,a,a,overall,Listener C,1,1..7,catch,6,7,1,no,0.5,0
Eye,a,b,rise-and fall,Listener A,"0,25",0.0..2.0,,,,,,,
Eye,a,b,rise-and fall,Listener B,1.75,0.0..2.0,,,,,,,
""",
    "design.csv": """round,setting,name,text
Ear,label,7,Very similar
Ear,presentation,notation,no
Ear,presentation,most_plays,3
Ear,pairs,1,Pairs that were listed: 2.
Eye,criteria,rise-and fall,"Do the tunes turn
at the same places?"
Eye,mode,Freygish,1
Eye,mode,minor,2
""",
    "out.csv": "round,rater,reason\nEar,Listener C,Failed the catch trial",
    "forms.csv": "round,melody,rater,form,mode\nEye,a,Listener A,,freygish",
    "comments.csv": "round,norm,reference,variant,rater,comment,trial\nEar,,a,b,Listener A,Again?,2",
    "answers.csv": "round,rater,question,answer\nEar,Listener B,Years of training,12",
    "consensus.csv": "round,norm,reference,variant,dimension,reference_line,variant_line,consensus\n"
    "Eye,,a,b,rise-and fall,,,1.50",
}

pytestmark = pytest.mark.django_db


def text(table):
    return b"".join(csv_pieces(table)).decode()


def exported():
    return {f"{name}.csv": text(make(Round.objects.counted())) for name, make in EXPORTS.items()}


def test_an_export_gives_a_new_site_the_same_rounds():
    def tables():
        return [text(make(load_ratings([one]))) for one in Round.objects.all() for make in TABLES.values()]

    with a_site():
        assert not said(import_files(named=STUDY), "refused")
        files, before = exported(), tables()
        assert {row.result for row in import_files(named=STUDY)} <= {"unchanged", "read", "warning"}
        changed = STUDY | {"ratings.csv": STUDY["ratings.csv"].replace("yes,4.5", "no,4.5")}
        assert "order, sides, times and plays: 1 changed" in said(import_files(named=changed), "conflict")
    assert "Ear,,a,b,overall,,,Listener A,6,yes" in files["ratings.csv"]
    assert ",1..7,catch,6,7,1,0,no,0.5,0,0,yes" in files["ratings.csv"]
    assert "Ear,,a,b,Listener A,Again?,rated,2" in files["comments.csv"]
    assert "Eye,a,Listener A,,Freygish" in files["forms-and-modes.csv"]
    assert not said(import_files(named=files | {"notes.csv": NOTES}), "refused")
    assert (exported(), tables()) == (files, before)
    ear, eye = Round.objects.all()
    assert (ear.scale.labels, ear.presentation.most_plays) == ({"7": "Very similar"}, 3)
    assert load_ratings([ear]).value[:2].tolist() == [7, 5]
    assert load_ratings([eye]).value.tolist() == [0.25, 1.75]


def test_times_travel_beside_a_file_of_the_usual_columns():
    make_norm()
    times = "round,norm,reference,variant,rater,seconds,reference_plays,variant_plays\r\n"
    times += "R,Star,Star-0,Star-1,Guest,12.5,1,2\r\n"
    import_files(f"{HEADER}R,Star,Star-0,Star-1,mode,,,Guest,0,yes", times)
    assert Assignment.objects.values_list("seconds", "variant_plays").get() == (12.5, 2)
    assert exported()["times.csv"].split() == times.split()
    assert exported()["ratings.csv"].split()[0].endswith(",by_rule")


def test_a_publication_states_each_design_keeps_scales_apart_and_loads_back():
    with a_site():
        import_files(named=STUDY)
        by_default = files_of(published(Round.objects.all()))
        assert ("questionnaire.csv" in by_default, "left-out.csv" in by_default) == (False, True)
        assert not any(b"Failed the catch" in content for content in by_default.values())
        files = files_of(published(Round.objects.all(), comments=True, questionnaire=True))
    assert [path for path, content in files.items() if b"Listener" in content] == []
    folders = {path.rpartition("/")[0] for path in files if path.startswith("tables/")}
    assert folders == {"tables/scale-1-to-7", "tables/scale-0.0-to-2.0"}
    assert [row for row in records(files["dictionary.csv"]) if not row["meaning"]] == []
    readme = " ".join(files["README.txt"].decode().split())
    for fact in ("1 to 7, with 7 “Very similar”", "sound only", "Do the tunes turn", "Freygish | minor"):
        assert fact in readme
    [out] = records(files["left-out.csv"])
    assert f"Pairs that were listed: 2. Left out: {out['rater']}. Failed the catch trial" in readme
    assert records(files["consensus.csv"])[0]["consensus"] == "1.5"
    assert not said(load(files), "refused")
    assert files_of(published(Round.objects.all(), comments=True, questionnaire=True)) == files


def test_a_listening_study_is_published_without_its_outside_ids(curator):
    asked = [Question("Instrument?", "choice", ["Fiddle", "None"]), Question("Your town?")]
    with a_site():
        round_ = listening_round(curator, questions=asked)
        for key, value in "a2", "b6":
            rate(take_share(joined(round_, key, f"prolific-{key}"), ["Fiddle", "Urk"]), value)
        close_round(round_, by=curator)
        files = files_of(published([round_], questionnaire=True))
    assert [row["answer"] for row in records(files["questionnaire.csv"])] == ["Fiddle", "Fiddle"]
    assert not [path for path, data in files.items() if re.search(rb"prolific|Participant \w{6}\b", data)]
    assert not said(load(files), "refused")
    assert files_of(published(Round.objects.all(), questionnaire=True)) == files


def test_what_does_not_fit_is_refused_with_its_cause(researcher):
    design, consensus = "round,setting,name,text\nRatings,", STUDY["consensus.csv"].split("\n")[0]
    timed = "reference,variant,dimension,rater,value,seconds\na,b,rhythm,P,1,2\na,b,contour,P,1,3"
    causes = {
        (timed,): "Rows 2 and 3 differ in seconds",
        (BARE, f"{design}scale,,0..10"): "the scale is 0..10, but its ratings are on 1..7",
        (BARE, f"{design}label,8,Twins"): "is “8”, not a whole number from 1 to 7",
        (BARE, f"{design}presentation,tempo,9"): "A tempo is 40 to 240",
        (BARE, f"{design}criteria,mood,Sad?"): "criteria for “mood”, which it does not rate",
        (BARE, f"{consensus}\nRatings,,a,b,overall,,,0"): "Row 2: value is “0”, not a whole number",
        (timed.replace("rhythm", "comment"),): "cannot be called “comment”",
    }
    for (ratings, *others), cause in causes.items():
        named = {"ratings.csv": ratings, "notes.csv": NOTES}
        assert cause in said(import_files(*others, named=named, settings=SEVEN), "refused")
    assert "name the scale" in said(import_files(timed, NOTES), "refused")  # though its values are 0, 1 or 2
    assert "only a curator" in said(import_files(BARE, NOTES, settings=SEVEN, by=researcher), "refused")
    assert not MelodyRecord.objects.exists()
    assert said(import_files(BARE, NOTES, settings=SEVEN), "added")
    assert "already here" in said(import_files(BARE, NOTES, settings=SEVEN, by=researcher), "unchanged")
    other_music = import_files(BARE, NOTES.replace("a,60", "a,50"), settings=SEVEN | {"round": "Other"})
    assert "Settle this on the page that imports melodies" in said(other_music, "refused")


def test_a_typed_name_renames_the_only_round_with_its_companions(db):
    def exports(name):
        texts = (text(make(Round.objects.filter(name=name))) for make in EXPORTS.values())
        return [one.replace(f" ({name})", "").replace(name, "") for one in texts]

    others = re.compile("^(Eye|at the same).*", re.MULTILINE)
    files = {name: others.sub("", rows) for name, rows in STUDY.items()}
    import_files(named=files)
    assert "The round “Second”" in said(import_files(named=files, settings={"round": "Second"}), "added")
    assert "already here" in said(import_files(named=files, settings={"round": "Second"}), "unchanged")
    assert exports("Second") == exports("Ear")
    assert "holds 2 rounds" in said(import_files(named=STUDY, settings={"round": "Both"}), "refused")


def test_a_rater_who_was_left_out_here_stays_so_in_a_correction(researcher):
    import_files(BARE, NOTES, settings=SEVEN)
    leave_raters_out(Round.objects.get(), ["P002"], "Too fast", by=researcher)
    assert said(import_files(BARE, settings=SEVEN), "unchanged")
    assert said(import_files(BARE.replace(",7", ",6"), settings=SEVEN, replace=True), "replaced")
    assert Exclusion.objects.get(round__withdrawn=False).reason == "Too fast"


def test_a_crowd_stays_off_the_people_page_and_apart_from_another_studys(client):
    crowd = "reference,variant,rater,value\n" + "".join(f"a,b,P{n:03},3\n" for n in range(30))
    import_files(named={"First/ratings.csv": crowd, "First/notes.csv": NOTES}, settings=SEVEN)
    report = import_files(named={"Second.csv": crowd.replace(",3", ",4")}, settings=SEVEN)
    assert said(report, "warning").endswith("So it is with 29 more raters.")
    assert [one.name for one in User.objects.get(username="P001 (Second)").rounds.all()] == ["Second"]
    client.force_login(make_person("Curator", CURATOR))
    assert [person.username for person in client.get("/people/").context["page"]] == ["Curator"]
    assert len(client.get("/people/?q=P001").context["page"]) == 2


def test_the_api_takes_the_scale_later_without_a_new_upload(client, run_jobs):
    client.force_login(make_person("Curator", CURATOR))
    files = [ContentFile(BARE.encode(), "ratings.csv"), ContentFile(NOTES.encode(), "notes.csv")]
    pk = client.post("/api/uploads/", {"files": files, "kind": "ratings", "round": "Pilot"}).json()["id"]
    run_jobs()
    assert "name the scale" in client.get(f"/api/uploads/{pk}/report/").getvalue().decode()
    assert "is not a scale" in client.post(f"/api/uploads/{pk}/confirm/", {"scale": "1-7"}).text
    assert client.post(f"/api/uploads/{pk}/confirm/", SEVEN).status_code == 202
    run_jobs()
    assert Round.objects.values_list("name", "scale_range").get() == ("Pilot", "1..7")


def test_a_real_study_is_dropped_as_one_folder(curator, run_jobs):
    study = shared_data("studies/ifolk")
    paths = sorted(study.rglob("*.*"))
    files = [ContentFile(path.read_bytes(), path.name) for path in paths]
    folders = [f"{path.parent.relative_to(study.parent)}/" for path in paths]
    start_upload(files, by=curator, kind="ratings", folders=folders, settings={"scale": "0.0..2.0"})
    run_jobs()
    assert (Round.objects.get().name, len(load_ratings()), MelodyRecord.objects.count()) == ("ifolk", 360, 20)


def test_no_presentation_is_claimed_for_a_study_whose_files_state_none(client):
    import_files(named=STUDY)
    client.force_login(make_person("Reader", CURATOR))
    ear, eye = (client.get(f"/rounds/{one.pk}/").text for one in Round.objects.all())
    assert "Presentation: sound only" in ear
    assert "Presentation: not stated" in eye
    assert "Presentation: not stated" in str(files_of(published(Round.objects.all()))["README.txt"])
