import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from lxml import html

from annotations.models import Round
from annotations.participants.links import revoke_link
from annotations.rounds.assignments import change_raters
from annotations.rounds.stages import close_round
from corpus.importing.uploads import discard_upload, start_upload
from corpus.models import Norm
from groundwork.errors import Refused
from groundwork.jobs import background, enqueue
from groundwork.roles import CURATOR, RATER, RESEARCHER
from similarity.models import Proposal
from tests.annotations.importing import imported_round
from tests.annotations.participants.listening import give_link, joined, listening_round, rate, take_share
from tests.factories import kern, make_melody, make_norm, make_person, make_round, rate_round
from tunekin.overview import waiting
from tunekin.overview.first_steps import first_steps
from tunekin.overview.waiting import tasks_of


@background("test_overview_job")
def job(fails):
    if fails:
        raise Refused("It could not be done.")


def cards(client):
    page = html.fromstring(client.get("/").text)
    return {one.findtext("h2"): " ".join(one.text_content().split()) for one in page.xpath("//section")}


def told(person):
    return [task.what for task in tasks_of(person)]


def ticks():
    return "".join("x" if step.done else "." for step in first_steps())


@pytest.mark.parametrize(("roles", "start"), [([RATER], "rating-home"), ([], "account")])
def test_someone_with_one_thing_to_do_goes_straight_there(client, db, roles, start):
    client.force_login(make_person("Someone", *roles))
    assert client.get("/").url == reverse(start)


def test_own_comparisons_come_first_until_they_are_done_or_passed_on(client, db):
    person, norm = make_person("Someone", CURATOR, RATER), make_norm()
    client.force_login(person)
    round_ = make_round([norm], [person])
    assert next(iter(cards(client).values())) == "Yours to rate Round 1 0 of 2 submitted Start rating"
    rate_round(round_, close=False)
    passed_on = make_round([norm], [person], name="Round 2")
    change_raters(passed_on, leaving=person, rater=make_person("Rater 2", RATER), by=person)
    shown = cards(client)
    assert "Yours to rate" not in shown
    assert "Round 1 open 2 of 2 submitted Close the round" in shown["Rounds under way"]


def test_a_researcher_is_shown_closed_rounds_and_nothing_of_a_curators(client, db):
    norm, rater = make_norm(), make_person("Rater", RATER)
    make_melody("Loose")
    rate_round(make_round([norm], [rater], name="Earlier"))
    make_round([norm], [rater], name="Present")
    client.force_login(make_person("Researcher", RESEARCHER))
    shown = cards(client)
    assert "Earlier closed" in shown["Results"]
    assert shown["What waits"] == "What waits Nothing waits for you."
    assert "Present" not in str(shown)


def test_what_is_left_to_sort_is_counted_up_to_a_limit(db, monkeypatch):
    curator = make_person("Curator", CURATOR)
    make_melody("Loose")
    assert [task.address for task in tasks_of(curator)] == [reverse("proposals")]
    make_melody("Other", kern("CD"))
    Norm.objects.create(name="Bare")
    Proposal.objects.create(kind="new", confidence=0.9, melodies=["Loose", "Other"])
    assert told(curator) == [
        "2 melodies are not sorted into a norm yet.",
        "1 proposal for a norm waits for an answer.",
        "1 norm has no reference melody.",
    ]
    monkeypatch.setattr(waiting, "MOST_COUNTED", 1)
    assert tasks_of(curator)[0] == (
        "More than 1 melodies are not sorted into a norm yet.",
        "Go through the queue",
        reverse("queue"),
    )


def test_previews_and_failed_jobs_wait_until_they_are_dealt_with(run_jobs):
    curator, researcher = make_person("Curator", CURATOR), make_person("Researcher", RESEARCHER)
    upload = start_upload([ContentFile(kern().encode(), "Tune.krn")], dry_run=True, by=curator)
    enqueue(job, True, title="Counting", by=curator)
    run_jobs()
    assert told(curator) == [
        "A job has failed: Counting.",
        "Tune.krn was previewed by Curator, and is not imported yet.",
    ]
    assert told(researcher) == []
    discard_upload(upload, by=curator)
    enqueue(job, False, title="Counting", by=curator)
    assert told(curator) == []


def test_a_preview_stops_waiting_when_its_files_are_sent_again_or_would_change_nothing(run_jobs):
    curator = make_person("Curator", CURATOR)

    def send(name, dry_run, form="AB"):
        start_upload([ContentFile(kern(form).encode(), name)], dry_run=dry_run, by=curator)
        run_jobs()
        return [what.split()[0] for what in told(curator) if "previewed" in what]

    send("Other.krn", True)
    assert send("Tune.krn", True) == send("Tune.krn", True) == ["Tune.krn", "Other.krn"]
    assert send("Tune.krn", False) == send("Tune.krn", True) == send("Paper.docx", True) == ["Other.krn"]
    assert send("Tune.krn", True, "ABC") == ["Tune.krn", "Other.krn"]


def test_the_work_of_someone_who_can_no_longer_rate_waits_until_it_is_passed_on(db):
    curator, leaver = make_person("Curator", CURATOR, RATER), make_person("Rater 1", RATER)
    norm = make_norm()
    rate_round(make_round([norm], [leaver], name="Finished"), close=False)
    round_ = make_round([norm], [leaver])
    assert told(curator) == []
    leaver.is_active = False
    leaver.save()
    assert told(curator) == ["Rater 1 can no longer rate, and has work left in “Round 1”."]
    change_raters(round_, leaving=leaver, rater=curator, by=curator)
    assert told(curator) == []


@pytest.mark.parametrize("ending", ["full", "revoked"])
def test_a_listening_study_is_not_ready_to_close_while_people_can_join(client, db, ending):
    client.force_login(curator := make_person("Curator", CURATOR))
    round_ = listening_round(curator, cap=2)
    rate(take_share(joined(round_, "first")))
    assert cards(client)["Rounds under way"].endswith("open 1 of 2 participants finished See the progress")
    second = take_share(joined(round_, "second")) if ending == "full" else None
    assert ticks() == "xxxx..."
    rate(second) if second else revoke_link(round_, by=curator)
    assert cards(client)["Rounds under way"].endswith("participants finished Close the round")
    assert ticks() == "xxxxx.."


def test_the_draft_of_a_listening_study_needs_neither_raters_nor_norms(db):
    draft = Round.objects.create(name="By ear", per_line=[], whole=["overall"])
    first, second = make_melody("One").current, make_melody("Two").current
    draft.comparisons.create(reference=first, variant=second, pairing=[1, 2])
    assert ticks() == "xx....."
    give_link(draft, make_person("Curator", CURATOR))
    assert ticks() == "xxx...."


def test_home_says_why_there_are_no_tables_and_nothing_to_rate(client, db):
    client.force_login(person := make_person("Someone", CURATOR, RATER))
    round_ = make_round([make_norm()], [person])
    assert "nothing left" not in client.get(reverse("rating-home")).text
    rate_round(round_)
    page = client.get(reverse("rating-home")).text
    assert ("nothing left" in page, "How rating goes" in page) == (True, False)
    Round.objects.update(set_aside=True)
    assert "Every closed round is set aside" in cards(client)["Results"]


def test_the_first_steps_follow_the_site(db):
    curator = make_person("Curator", CURATOR, RATER)
    assert ticks() == "......."
    norm = make_norm()
    assert ticks() == "xx....."
    Norm.objects.update(reference=None)
    assert (ticks(), first_steps()[1].action) == ("x......", "Choose references")
    norm.save()
    raters = [curator, make_person("Rater", RATER)]
    round_ = make_round([norm], raters)
    assert ticks() == "xxxx..."
    rate_round(round_, close=False)
    assert ticks() == "xxxxx.."
    close_round(round_, by=curator)
    assert ticks() == "xxxxxxx"
    make_round([norm], raters, name="Round 2")
    assert first_steps() == []


def test_a_round_that_nobody_rated_is_no_first_table_but_an_imported_one_is(db):
    curator = make_person("Curator", CURATOR)
    close_round(make_round([make_norm()], [make_person(name, RATER) for name in "AB"]), by=curator)
    assert (ticks(), first_steps()[3].action) == ("xxx....", "Set up a round")
    imported_round("Elsewhere")
    assert first_steps() == []


def test_an_empty_site_says_what_publishing_takes(client, db):
    client.force_login(make_person("Curator", CURATOR))
    page = client.get(reverse("publication")).text
    assert ("Close a round" in page, "Make the archive" in page) == (True, False)
