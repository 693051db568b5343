import json

import pytest

from corpus.models import MelodyRecord, Norm
from corpus.norms.operations import choose_reference, dissolve_norm, move_melodies
from groundwork.errors import Refused
from groundwork.roles import CURATOR, RESEARCHER
from similarity.models import Decision
from similarity.search.index import search_index
from similarity.sorting.decisions import decide, undo_decision
from similarity.sorting.offers import offers_for
from similarity.sorting.queue_order import queued
from tests.factories import make_melody, make_person
from tests.similarity.alignment.tunes import tune


def record(melody):
    return MelodyRecord.objects.get(pk=melody)


def offer(melody):
    return offers_for([record(melody)])[0]


def listed(client, query=""):
    return json.loads(client.get(f"/queue/{query}").context["state"])["melodies"]


def test_the_surest_come_first_and_nothing_is_assigned(client, norms, run_jobs):
    assert "Ordering the queue" in client.get("/queue/").text
    assert listed(client) == ["lone", "new-ash", "new-birch"]
    run_jobs()
    assert "Ordering the queue" not in client.get("/queue/").text
    assert listed(client)[-1] == "lone"
    assert listed(client, "?first=lone")[0] == "lone"
    assert listed(client, "?q=birch") == ["new-birch"]
    assert MelodyRecord.objects.filter(norm=None).count() == 3


def test_a_card_shows_the_reference_or_that_no_norm_fits(client, norms):
    card = client.get("/queue/card/?melody=new-ash")
    suggestion, pairs = card.context["candidates"][0]
    assert (suggestion.norm.name, pairs[0].right.record.pk) == ("Ash", "ash-0")
    assert "No norm fits" not in card.text
    assert "No norm fits" in client.get("/queue/card/?melody=lone").text


def test_a_norm_without_a_reference_is_shown_by_its_closest_member(client, norms):
    Norm.objects.update(reference=None)
    [pair] = client.get("/queue/card/?melody=new-ash").context["candidates"][0][1]
    assert pair.right.record.norm == norms["Ash"]


def test_a_rejection_is_remembered_until_it_is_reconsidered(client, norms, curator):
    decide("new-ash", "reject", [norms["Ash"].pk], by=curator)
    after = offer("new-ash")
    assert (after.rejected, after.none_fits) == ([norms["Ash"]], True)
    assert norms["Ash"] not in [one.norm for one in after.norms]
    assert client.post("/queue/reconsider/new-ash/").url == "/queue/?first=new-ash"
    assert offer("new-ash").norms[0].norm == norms["Ash"]


def test_a_melody_that_was_left_returns_when_a_new_norm_fits(client, norms, curator, run_jobs):
    decide("lone", "leave", [one.norm.pk for one in offer("lone").norms], by=curator)
    assert listed(client, "?show=left") == ["lone"]
    run_jobs()
    assert "lone" not in listed(client)
    fir = Norm.objects.create(name="Fir")
    for n in range(1, 4):
        make_melody(f"fir-{n}", tune(50, n), fir)
    search_index.refresh()
    listed(client)
    run_jobs()
    assert "lone" in listed(client)
    assert not queued(left=True)


def test_undoing_leaves_no_trace(client, norms):
    sent = {"melody": "new-ash", "verdict": "accept", "norms": [norms["Ash"].pk]}
    made = client.post("/api/queue/decisions/", sent, "application/json").json()
    assert (record("new-ash").norm, record("new-ash").norm_chosen) == (norms["Ash"], True)
    client.delete(f"/api/queue/decisions/{made['id']}/")
    assert (record("new-ash").norm, record("new-ash").norm_chosen) == (None, False)
    assert not Decision.objects.exists()


@pytest.mark.parametrize("verdict", Decision.Verdict.values)
def test_a_decision_that_arrives_twice_is_one_decision(curator, verdict):
    make_melody("lone")
    norm = Norm.objects.create(name="Ash")
    first, again = (decide("lone", verdict, [norm.pk], by=curator)[0] for _ in range(2))
    assert first == again == Decision.objects.get()


def test_nobodys_later_work_is_overruled(norms, curator):
    other = make_person("Curator 2", CURATOR)
    first, _ = decide("new-ash", "accept", [norms["Ash"].pk], by=curator)
    with pytest.raises(Refused, match="meanwhile been put in “Ash”"):
        decide("new-ash", "accept", [norms["Elm"].pk], by=other)
    with pytest.raises(Refused, match="not yours"):
        undo_decision(first.pk, by=other)
    choose_reference(norms["Ash"], "new-ash", by=other)
    with pytest.raises(Refused, match="has become the reference"):
        undo_decision(first.pk, by=curator)
    move_melodies(["new-ash"], norms["Elm"], by=other)
    with pytest.raises(Refused, match=r"norm of new-ash has been changed since.*now in “Elm”"):
        undo_decision(first.pk, by=curator)
    gone = norms["Birch"].pk
    dissolve_norm(norms["Birch"], by=other)
    with pytest.raises(Refused, match="“Birch” no longer exists"):
        decide("new-birch", "accept", [gone], by=curator)


def test_a_researcher_cannot_decide(client, norms):
    client.force_login(make_person("Researcher 1", RESEARCHER))
    sent = {"melody": "new-ash", "verdict": "accept", "norms": [norms["Ash"].pk]}
    assert client.post("/api/queue/decisions/", sent, "application/json").status_code == 403
    assert record("new-ash").norm is None


def test_a_site_without_norms_says_what_to_do(client, curator):
    make_melody("lone")
    assert "no norms to suggest yet" in client.get("/queue/").text
    Norm.objects.create(name="Empty")
    assert "No norm fits" in client.get("/queue/card/?melody=lone").text
