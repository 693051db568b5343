"""Where a draft's pairs come from."""

from collections import Counter

import pytest

from annotations.models import Round
from annotations.presentation import Presentation
from annotations.rounds import choosing, drafts, pair_lists, stages, wanted
from annotations.rounds.choices import choices_of
from annotations.rounds.pairs_file import import_pairs, pairs_table
from annotations.rounds.selections import MelodySelection
from annotations.rounds.wanted import ListedPair
from annotations.scale import Scale
from annotations.scheme import VOLK_2008, Scheme
from corpus.models import MelodyRecord
from groundwork.errors import Refused
from groundwork.roles import CURATOR, RATER
from tests.annotations.importing import import_files, said
from tests.caller import Caller
from tests.factories import kern, make_melody, make_norm, make_person


@pytest.fixture
def curator(db, client):
    client.force_login(curator := make_person("Curator", CURATOR, RATER))
    return curator


@pytest.fixture
def norms(db):
    return make_norm("Star"), make_norm("Moon", ("CD", "Cb", "DC"))


@pytest.fixture
def save(curator):
    def save(round_, norms=(), scale="1..7", **changes):
        settings = {"name": "Study", "scheme": Scheme((), ("overall",)), "raters": [curator]} | changes
        return drafts.save_draft(round_, norms=norms, scale=Scale.parse(scale), **settings, by=curator)

    return save


def pairs_of(round_, use=None):
    """After the job has run."""
    drafts.propose_comparisons(round_.pk)
    return {row[:2] if use else row for row in pairs_table(round_).rows if use in (None, row[2])}


def test_sources_combine_and_follow_the_collection(client, save, norms, curator):
    draft = save(Round(), norms[:1])
    assert pairs_of(draft, "rated") == {("Star-0", "Star-1"), ("Star-0", "Star-2")}
    selection = MelodySelection([norms[0].pk], ["Moon-1"], "moon-2")
    assert "Added: All pairs" in choosing.add_source(draft, "all", selection, by=curator).done
    assert "already has" in choosing.add_source(draft, "all", selection, by=curator).done
    assert len(pairs_of(draft)) == 10
    names = Counter(draft.comparisons.values_list("norm_name", flat=True))
    assert names == {"": 6, "Star": 3, "Moon": 1}

    gone = [ListedPair("Star-0", "Star-1")]
    assert "is removed" in pair_lists.remove_pairs(draft, gone, by=curator).done
    assert "does not have" in pair_lists.remove_pairs(draft, gone, by=curator).done
    assert not {("Star-0", "Star-1"), ("Star-1", "Star-0")} & pairs_of(draft, "rated")
    pair_lists.add_pairs(draft, [*gone, ListedPair("Moon-0", "Star-0", "repeated")], by=curator)
    assert (len(pairs_of(draft)), pairs_of(draft, "repeated")) == (11, {("Moon-0", "Star-0")})

    MelodyRecord.objects.filter(pk="Moon-0").update(archived=True)
    assert "No longer compared: Star-0 against Moon-0." in stages.obstacles(draft)[0]
    assert len(pairs_of(draft)) == 10
    page = client.get(f"/rounds/{draft.pk}/")
    assert "left out, since Moon-0 is archived" in page.text
    for choice in page.context["choices"]:
        listed = client.get(f"/rounds/{draft.pk}/?choice={choice.source.pk if choice.source else 0}")
        assert len(listed.context["page"]) == choice.comparisons
    stages.open_round(draft, seen=page.context["seen"], by=curator)
    assert [(choice.kind, choice.comparisons) for choice in choices_of(draft)] == [
        *(("norms", 2), ("all", 8), ("list", 0))
    ]
    with pytest.raises(Refused, match="already open"):
        pair_lists.remove_pairs(draft, gone, by=curator)


def test_whole_melodies_need_no_reference_and_no_confirmed_lines(save, curator):
    for name, form in ("a", "ABCD"), ("b", "abCD"):
        assert make_melody(name, kern(form).replace("{", "").replace("}", "")).current.lines_proposed
    draft = save(Round(), scale="0..2", scheme=VOLK_2008)
    choosing.add_source(draft, "all", MelodySelection(everything=True), by=curator)
    pairs_of(draft)
    assert stages.obstacles(draft) == ["The lines of 2 melodies are only proposed. Confirm them."]
    assert stages.obstacles(save(draft)) == []


def test_a_preset_s_extras_follow_the_pairs_and_the_scale(save, norms, curator):
    draft = save(Round())
    choosing.start_with(draft, practice=2, catch=2, repeats=1, unrelated=3, by=curator)
    assert not pairs_of(draft)
    assert "nothing to compare" in stages.obstacles(draft)[0]
    save(draft, norms[:1])
    rated, practice = pairs_of(draft, "rated"), pairs_of(draft, "practice")
    assert Counter(b[:4] for _, b in rated) == {"Star": 2, "Moon": 3}
    assert len(practice) == 2
    assert not set(map(frozenset, practice)) & set(map(frozenset, rated))
    assert [(a == b, *passes) for a, b, use, *passes in pairs_of(draft) if use == "catch"] == [
        (True, 6, 7)
    ] * 2

    choosing.set_extras(draft, choosing.Extras(0, 1, 1, 1, (7, 7)), by=curator)
    save(draft, norms[:1], "0..5")
    assert {(a == b, *passes) for a, b, use, *passes in pairs_of(draft) if use == "catch"} == {
        *((True, 7, 7), (False, 0, 2))
    }
    assert "does not fit the round’s scale" in stages.obstacles(draft)[0]
    with pytest.raises(Refused, match="meanwhile been set to 0 practice pairs, 2 catch trials and 1 repeat"):
        choosing.set_extras(draft, choosing.Extras(), seen="earlier", by=curator)
    copy = save(Round(), norms[:1], "0..5", name="Copy")
    choosing.copy_choices(draft, copy, by=curator)
    assert pairs_of(copy) == pairs_of(draft)


@pytest.mark.parametrize(("how_many_norms", "borrowed"), [(1, " and 3 more from the collection"), (2, "")])
def test_unrelated_controls_are_set_against_the_references(save, norms, curator, how_many_norms, borrowed):
    draft = save(Round(), norms[:how_many_norms])
    related = pairs_of(draft, "rated")
    choosing.start_with(draft, unrelated=3, by=curator)
    controls = pairs_of(draft, "rated") - related
    assert len(controls) == 3
    assert {reference for reference, _ in controls} <= {reference for reference, _ in related}
    assert all(reference[:4] != variant[:4] for reference, variant in controls)
    assert f"from the round’s own melodies{borrowed}." in choices_of(draft)[-1].words


def test_a_sample_stays_put_until_it_is_drawn_again(client, save, norms, curator):
    draft, api = save(Round()), Caller(curator)
    address = f"round-pairs/{draft.pk}/"
    asked = {"kind": "spread", "everything": True, "number": 4}
    choice = api.ok(f"{address}choose/", "post", **asked)["choices"][0]["id"]
    assert "not been drawn" in stages.obstacles(draft)[0]
    first = pairs_of(draft)
    scores = api.column("align", f"{address}sample/", choice=choice)
    assert len(first) == len(scores) == 4
    assert max(scores) - min(scores) > 0.3
    assert "The evenly spread sample" in client.get(f"/rounds/{draft.pk}/").text

    def drawn_with(seed):
        api.ok(f"{address}draw/", "post", choice=choice, seed=seed)
        return pairs_of(draft)

    assert any(drawn_with(seed) != first for seed in (2, 3))
    assert drawn_with(1) == first
    make_melody("New", kern("Da"))
    assert drawn_with(1) == first
    asked |= {"kind": "disagreement", "number": 99}
    assert "two different" in api.error(409, f"{address}choose/", "post", **asked, measures=["align"])
    api.ok(f"{address}choose/", "post", **asked, measures=["align", "rawed"])
    assert len(pairs_of(draft)) == 21
    assert api.ok(address)["remarks"][0].startswith("Only 17 could be found")
    api.ok(f"{address}drop/", "post", choice=choice)
    assert len(pairs_of(draft)) == 17
    api.ok(f"{address}choose/", "post", kind="unrelated", norms=[norms[0].pk], number=2)
    assert len(pairs_of(draft)) == 17
    assert api.ok(address)["remarks"][-1].startswith("Only 0 could be found")
    assert stages.obstacles(draft) == []


def test_the_limit_is_refused_and_a_draft_that_outgrows_it_cannot_open(save, norms, curator, monkeypatch):
    for module in wanted, pair_lists:
        monkeypatch.setattr(module, "MOST_PAIRS", 4)
    draft = save(Round())
    with pytest.raises(Refused, match="would make 15 pairs, and a round has at most 4"):
        choosing.add_source(draft, "all", MelodySelection(everything=True), by=curator)
    choosing.add_source(draft, "all", MelodySelection([norms[0].pk]), by=curator)
    make_melody("Star-3", norm=norms[0])
    assert not pairs_of(draft)
    assert "grown past" in stages.obstacles(draft)[0]


def test_a_file_is_previewed_taken_once_and_replaced_only_when_asked(save, norms, curator):
    draft = save(Round())

    def upload(rows, **run):
        text = f"Reference;Variant;use;lowest;highest\n{rows}"
        return import_files(text, importer=import_pairs, into=draft.pk, by=curator, **run)

    rows = "Star-0;Moon-0\nMoon-0;Star-0;Repeated\nStar-0;Moon-0\nStar-1;Star-1;catch;5,0;7\n"
    assert "3 pairs" in said(upload(rows, dry_run=True), "added")
    assert not pairs_of(draft)
    assert "an earlier row has the pair: row 4" in said(upload(rows), "warning")
    assert pairs_of(draft) == {
        ("Star-0", "Moon-0", "rated", None, None),
        ("Moon-0", "Star-0", "repeated", None, None),
        ("Star-1", "Star-1", "catch", 5, 7),
    }
    assert said(upload(rows), "unchanged")
    wrong = upload("Star-0;Sun\nStar-0;Star-0\nStar-0;Star-1;trial\nStar-0;Star-0;catch;5;9\nStar-0;Star-2")
    assert [line[:20] for line in said(wrong, "refused").splitlines()] == [
        *("Row 2: There is no m", "Row 3: Star-0 can be", "Row 4: A pair’s use ", "Row 5: The values th")
    ]
    assert "lacks or changes 3 pairs" in said(upload("Star-0;Star-2"), "conflict")
    assert len(pairs_of(draft)) == 3
    upload("Star-0;Star-2", replace=True)
    assert pairs_of(draft, "rated") == {("Star-0", "Star-2")}
    stages.open_round(draft, by=curator)
    assert "already open" in said(upload(rows), "refused")


@pytest.mark.parametrize("ids", [True, False])
def test_a_raters_list_tells_the_pairs_of_one_variant_apart_unless_ids_are_hidden(client, curator, ids):
    norm, rater = make_norm(), make_person("Lister", RATER)
    round_ = drafts.save_draft(
        Round(),
        name="All",
        scheme=VOLK_2008,
        presentation=Presentation(ids=ids),
        norms=[],
        raters=[rater],
        by=curator,
    )
    choosing.add_source(round_, wanted.Kind.ALL, MelodySelection(norms=[norm.pk]), by=curator)
    drafts.propose_comparisons(round_.pk)
    stages.open_round(round_, by=curator)
    client.force_login(rater)
    page = client.get(f"/rate/round/{round_.pk}/").text
    assert (page.count("against Star-0"), page.count("against Star-1")) == ((2, 1) if ids else (0, 0))
