import pytest

from corpus.history.undoing import undo
from corpus.models import HistoryEntry, MelodyRecord, Norm
from corpus.norms.listing import norm_rows
from corpus.norms.operations import choose_reference, create_norm, dissolve_norm, move_melodies
from groundwork.errors import Refused
from groundwork.roles import CURATOR, RESEARCHER
from similarity.discovery.reviewing import accept_proposal, reconsider_proposal, reject_proposal
from similarity.search.index import search_index
from similarity.sorting.offers import offers_for
from tests.caller import Caller
from tests.factories import make_melody, make_person
from tests.similarity.alignment.tunes import tune
from tests.similarity.discovery.unsorted import make_unsorted, proposed, sorted_melodies

ASH = ["ash-0", "ash-1", "ash-2", "ash-3"]


@pytest.fixture
def found(curator):
    return make_unsorted()


def take_back(effects, by):
    return undo(HistoryEntry.objects.get(pk=effects.entry), by=by)


def test_accepting_with_a_drop_is_recorded_repeatable_and_undone_after_the_job_has_run(
    found, curator, client
):
    assert (sorted(found), sorted_melodies(), proposed()) == (["ash", "birch", "cedar"], {}, found)
    choices = {"melodies": ASH[:3], "name": "Ash", "reference": "ash-2", "by": curator}
    norm, effects = accept_proposal(found["ash"], **choices)
    assert accept_proposal(found["ash"], **choices)[1].entry is None
    assert sorted_melodies() == dict.fromkeys(ASH[:3], "Ash")
    assert norm_rows([norm.pk])[0][1:] == ("Ash", "ash-2", "", 3, True, "Curator 1")
    assert offers_for([MelodyRecord.objects.get(pk="ash-3")])[0].rejected == [norm]
    take_back(dissolve_norm(Norm.objects.get(), by=curator), curator)
    assert "Proposed by machine, and accepted by Curator 1" in client.get(f"/norms/{norm.pk}/").text

    assert sorted(proposed()) == ["birch", "cedar"]
    undone = take_back(effects, curator)
    assert (sorted_melodies(), proposed()) == ({}, found)
    take_back(undone, curator)
    assert norm_rows([norm.pk])[0].accepted_by == "Curator 1"


def test_a_rejection_holds_as_the_collection_grows_until_it_is_reconsidered(found, curator):
    effects = reject_proposal(found["birch"], by=curator)
    assert reject_proposal(found["birch"], by=curator).entry is None
    undone = take_back(effects, curator)
    make_melody("birch-9", tune(2, 9))
    search_index.refresh()
    assert proposed()["birch"] != found["birch"]
    take_back(undone, curator)
    assert sorted(proposed()) == ["ash", "cedar"]
    reconsider_proposal(found["birch"], by=make_person("Curator 2", CURATOR))
    assert "birch" in proposed()


def test_a_stale_proposal_is_refused_with_its_cause_and_shown_as_it_stands(found, curator, client):
    other = make_person("Curator 2", CURATOR)
    create_norm("Elm", ["ash-1", "cedar-0"], by=other)
    MelodyRecord.objects.filter(pk="ash-2").update(archived=True)
    with pytest.raises(Refused, match=r"ash-1 has meanwhile been put in “Elm”. \(Curator 2"):
        accept_proposal(found["ash"], melodies=ASH, by=curator)
    card = client.get(f"/queue/proposals/{found['ash']}/card/")
    assert {tile.record.pk for tile in card.context["tiles"]} == {"ash-0", "ash-3"}
    assert "ash-2 has meanwhile been archived" in card.text
    assert "no longer holds" in client.get(f"/queue/proposals/{found['cedar']}/card/").text
    reject_proposal(found["birch"], by=other)
    with pytest.raises(Refused, match=r"has meanwhile been rejected. \(Curator 2"):
        accept_proposal(found["ash"], melodies=["ash-0", "birch-0"], join=[found["birch"]], by=curator)
    for choices, cause in [
        ({"melodies": ["ash-0"]}, "Keep at least two"),
        ({"melodies": ["ash-0", "lone-0"]}, "lone-0 is not among"),
        ({"name": "elm"}, "already a norm named"),
        ({"reference": "ash-1"}, "cannot be the reference"),
    ]:
        with pytest.raises(Refused, match=cause):
            accept_proposal(found["ash"], **{"melodies": ["ash-0", "ash-3"]} | choices, by=curator)
    assert set(sorted_melodies().values()) == {"Elm"}


def test_merges_and_splits_and_that_neither_is_proposed_against_an_answer(found, curator):
    few, _ = create_norm("Few", ASH[:1], by=curator)
    create_norm("Many", ASH[1:], by=curator)
    mixed, _ = create_norm("Mixed", ["birch-0", "birch-1", "birch-2", "cedar-0", "cedar-1"], by=curator)
    merge, split = proposed("merge")["ash"], proposed("split")["cedar"]
    rejected = [reject_proposal(pk, by=curator) for pk in (merge, split)]
    assert proposed("merge") == proposed("split") == {}
    for effects in rejected:
        take_back(effects, curator)

    move_melodies(["lone-0"], few, by=curator)
    with pytest.raises(Refused, match="lone-0 is in it too"):
        accept_proposal(merge, by=curator)
    assert accept_proposal(merge, melodies=["ash-0", "lone-0"], by=curator)[0].name == "Many"
    choose_reference(mixed, "cedar-0", by=curator)
    cedar, _ = accept_proposal(split, name="Cedar", by=curator)
    references = dict(Norm.objects.exclude(reference=None).values_list("name", "reference"))
    assert {name: melody[:5] for name, melody in references.items()} == {"Cedar": "cedar", "Mixed": "birch"}
    assert cedar.acceptance.by == curator


def test_the_api_joins_proposals_and_what_was_joined_is_not_proposed_for_splitting(found, curator, run_jobs):
    api, (elm, _) = Caller(curator), create_norm("Elm", ["lone-0"], by=curator)
    assert "Looking for norms" in api.error(503, "proposals/")
    run_jobs()
    confidences = api.column("confidence", "proposals/")
    assert confidences == sorted(confidences, reverse=True)
    assert len(api.get("/api/proposals/?q=cedar&format=csv").getvalue().splitlines()) == 3
    assert Caller(make_person("Researcher 1", RESEARCHER)).get("/api/proposals/").status_code == 403

    def post(name, verb, **body):
        return api.ok(f"proposals/{found[name]}/{verb}/", "post", **body)

    post("cedar", "reject")
    assert api.column("who", "proposals/rejected/") == ["Curator 1"]
    post("cedar", "reconsider")
    assert post("cedar", "accept", into=elm.pk)["norm"] == elm.pk
    assert api.ok(f"norms/{post('ash', 'accept', join=[found['birch']])['norm']}/")["size"] == 7
    assert proposed() == proposed("split") == {}
