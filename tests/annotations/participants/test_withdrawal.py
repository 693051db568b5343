from io import BytesIO
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from annotations.exchange import pages as exchange
from annotations.models import Assignment, Change, Description, Motif, Participant, Publication, Rating
from annotations.motifs.occurrences import count_by_norm
from annotations.participants.questions import Question
from annotations.participants.tables import outside_ids_table, participants_table
from annotations.participants.withdrawal import withdraw
from annotations.publication.archive import write_publication
from annotations.publication.orders import queue_publication
from annotations.results import blocks, sizes
from annotations.results.selection import load_ratings
from annotations.rounds import stages
from groundwork.jobs import worker
from groundwork.models import HeavyValue, StoredFile
from groundwork.pages import downloads
from tests.access_study import answer
from tests.annotations.participants.listening import (
    browser_of,
    give_link,
    joined,
    listening_round,
    rate,
    take_share,
)
from tests.factories import make_norm, make_person, make_round


def test_withdrawing_from_a_closed_round_reaches_results_and_archives(curator):
    round_ = listening_round(curator, share=4)
    leaver, stayer = (rate(take_share(joined(round_, key, key)), value) for key, value in ("a1", "b7"))
    stages.close_round(round_, by=curator)
    assert set(load_ratings([round_]).value) == {1, 7}
    queue_publication([round_], real_names=False, comments=False, by=curator)

    browser = browser_of("a")
    page = browser.post(f"/study/{round_.pk}/about/", {"action": "withdraw"}, follow=True)
    assert "all your answers are removed" in page.text
    assert browser_of("a").get(f"/study/{round_.pk}/").status_code == 403
    withdraw(leaver)  # as from a second tab
    assert set(load_ratings([round_]).value) == {7}
    assert set(Change.objects.values_list("assignment__rater", flat=True)) == {stayer.pk}
    assert not Publication.objects.exists()
    assert not User.objects.filter(pk=leaver.pk).exists()
    assert round_.changes.count() == 1
    assert [row[0] for row in participants_table(round_).rows] == [stayer.person.username]
    assert outside_ids_table(round_).rows == [("a", "yes", 1, "yes"), ("b", "yes", 1, "no")]


@pytest.fixture
def leaver(client, curator):
    """One of two participants of a closed round. The client is a browser."""
    client.defaults["HTTP_ACCEPT"] = "text/html"
    round_ = listening_round(curator)
    leaver, _ = (rate(take_share(joined(round_, key))) for key in "ab")
    stages.close_round(round_, by=curator)
    return leaver


def withdraw_after(monkeypatch, module, name, participant):
    function = getattr(module, name)

    def overtaken(*arguments):
        made = function(*arguments)
        monkeypatch.setattr(module, name, function)
        withdraw(participant)
        return made

    monkeypatch.setattr(module, name, overtaken)


@pytest.mark.parametrize("is_running", [True, False])
def test_a_job_of_before_the_withdrawal_stores_no_results(client, leaver, monkeypatch, is_running):
    monkeypatch.setattr(sizes, "LARGE", 1)
    monkeypatch.setattr(sizes, "SLOW", 1)
    name = leaver.person.username
    assert name in load_ratings().raters  # as a worker still has them in its memory
    assert "Computing the results" in client.get("/results/raters/").text
    if is_running:
        withdraw_after(monkeypatch, blocks, "rater_table", leaver)
    else:
        withdraw(leaver)
    assert worker.run_next(["short"]).succeeded
    assert not any(name.encode() in bytes(row.value) for row in HeavyValue.objects.all())


def test_a_download_that_is_being_made_is_discarded(client, leaver, run_jobs, monkeypatch):
    monkeypatch.setitem(downloads.MOST_CELLS_IN_A_REQUEST, "csv", 1)
    address, name = "/results/exchange/?download=ratings.csv", leaver.person.username
    ready = client.get(address).url
    withdraw_after(monkeypatch, exchange, "selected_table", leaver)
    run_jobs()
    assert "A participant withdrew while the file was being made" in client.get(ready).text
    assert not StoredFile.objects.exists()
    client.get(address)
    run_jobs()
    made = client.get(ready).getvalue().decode()
    assert (name in made, Participant.objects.get().person.username in made) == (False, True)


def test_a_withdrawal_from_a_browser_that_was_forgotten_says_that_nothing_was_done(client, curator):
    round_ = listening_round(curator)
    joined(round_, "a")
    page = client.post(f"/study/{round_.pk}/about/", {"action": "withdraw"})
    assert "Nothing was done" in page.text
    assert Participant.objects.exists()


def test_the_guards_let_through_a_withdrawal_and_nothing_else(curator):
    rater = make_person("Ann", "Rater")
    round_ = make_round([make_norm("Star", ("AB", "aB"))], [rater])
    give_link(round_, curator)
    participant = take_share(joined(round_, "a"))
    for assignment in Assignment.objects.all():
        answer(assignment, 0)
    with pytest.raises(IntegrityError, match="cannot become a participant"), transaction.atomic():
        Participant.objects.create(person=rater, round=round_)
    with pytest.raises(IntegrityError, match="stays who they are"), transaction.atomic():
        Participant.objects.update(person=rater)
    stages.close_round(round_, by=curator)
    kinds = Rating, Motif, Change, Description, Assignment
    for kind in kinds:
        with pytest.raises(IntegrityError), transaction.atomic():
            kind.objects.all()._raw_delete("default")
    before, linked = [kind.objects.count() for kind in kinds], count_by_norm()[1].total()
    withdraw(participant)
    assert 2 * count_by_norm()[1].total() == linked > 0
    assert [2 * kind.objects.count() for kind in kinds] == before


def test_a_publication_has_the_questionnaire_of_those_who_stayed_and_no_id(curator):
    round_ = listening_round(curator, share=4, questions=[Question("Age?", "number")])
    leaver, _ = (rate(take_share(joined(round_, str(age), f"outside-{age}"), [age])) for age in (777, 888))
    joined(round_, "consented only", "outside-0")
    stages.close_round(round_, by=curator)
    withdraw(leaver)
    write_publication(file := BytesIO(), [round_], real_names=True, questionnaire=True)
    published = b"".join(map((archive := ZipFile(file)).read, archive.namelist())).decode(errors="ignore")
    assert "Age?,888" in published
    assert not any(gone in published for gone in ("Age?,777", "outside-", leaver.person.username))
