import json
import re

import pytest

from corpus.models import MelodyRecord, Norm
from corpus.norms.operations import move_melodies
from corpus.notation.writing import WRITERS
from similarity.search.index import search_index
from similarity.sorting.decisions import decide
from tests.factories import make_melody
from tests.similarity.alignment.tunes import melody, tune
from tests.similarity.collection import make_collection


def marked(staves, kind="marked"):
    return {int(n) for staff in staves for n in re.findall(rf'{kind}[ a-z]*" data-note="(\d+)"', staff.svg)}


def pitches(staves):
    return [note[3] for staff in staves for note in json.loads(staff.sound)["notes"]]


@pytest.fixture
def fit(client, run_jobs):
    def get(norm, query=""):
        client.get(f"/norms/{norm.pk}/fit/")
        run_jobs()
        return client.get(f"/norms/{norm.pk}/fit/{query}")

    return get


def test_a_relative_is_transposed_and_its_notes_are_marked_in_both(client, norms):
    make_melody("higher", WRITERS["kern"].write(melody(50, 1).transposed(4)).decode())
    search_index.refresh()
    _, _, pair = client.get("/melodies/lone/relatives/").context["relatives"][0]
    original, variant = melody(50).notes.midi, melody(50, 1).notes.midi
    changed = {note for note, midi in enumerate(variant) if midi != original[note]}
    assert (pair.right.record.pk, pair.right.transposition) == ("higher", -4)
    assert pitches(pair.right.staves) == list(variant)
    for side in (pair.left, pair.right):
        assert len(marked(side.staves)) == pair.matched > 0.9 * len(original)
        assert set() < marked(side.staves, "varied") <= changed
    found = client.get("/melodies/ash-0/relatives/?q=new-ash&download=relatives.csv").text.splitlines()
    assert [row.split(",")[0] for row in found] == ["melody", "new-ash"]


def test_pages_work_and_say_so_while_the_index_is_built(client, curator):
    ash = make_collection(indexed=False)["Ash"].pk
    search_index.start()
    for address in ["/search/?q=C+D+E", "/queue/", f"/norms/{ash}/fit/"]:
        assert "has 0 of the 19 melodies" in client.get(address).text
    page = client.get("/melodies/new-ash/relatives/")
    assert "Building the search index" in page.text
    assert page.context["relatives"][0][2].right.record.norm.name == "Ash"


def test_a_norms_typical_melody_misfits_and_outsiders(client, norms, curator, fit):
    ash = norms["Ash"]
    move_melodies(["elm-3"], ash, by=curator)
    Norm.objects.filter(pk=ash.pk).update(reference="ash-2")
    page = fit(ash)
    assert page.context["typical"].pk == "ash-0"  # the tune that the others are variants of
    assert 'name="reference" value="ash-0"' in page.text
    assert [(r.pk, rival.name) for r, _, rival in page.context["misfits"]] == [("elm-3", "Elm")]
    assert page.context["outsiders"][0][0].pk == "new-ash"
    decide("new-ash", "reject", [ash.pk], by=curator)
    move_melodies(["elm-3"], norms["Elm"], by=curator)
    page = fit(ash)
    assert page.context["misfits"] == page.context["outsiders"] == []


def test_a_fit_that_was_worked_out_during_a_move_does_not_outlast_its_undoing(
    client, norms, curator, fit, run_jobs
):
    ash = norms["Ash"]
    client.get(f"/norms/{ash.pk}/fit/")
    move_melodies(["elm-3"], ash, by=curator)
    run_jobs()
    move_melodies(["elm-3"], norms["Elm"], by=curator)
    assert fit(ash).context["misfits"] == []


def test_a_download_of_a_fit_that_is_not_ready_is_no_page_in_disguise(client, norms):
    assert client.get(f"/norms/{norms['Ash'].pk}/fit/?download=members.csv").status_code == 503


def test_the_heat_map_keeps_branches_together(curator, fit):
    norm = Norm.objects.create(name="Two tunes")
    for n in range(6):
        make_melody(f"m{n}", tune(n % 2, n), norm)
    ids = fit(norm, "?download=likeness.csv").text.splitlines()[0].split(",")[1:]
    assert [int(melody[1]) % 2 for melody in ids] in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])
    assert fit(norm, "?download=map.svg").text.count("<title>m") == 36


def test_norms_of_no_melody_or_one(client, curator, fit):
    norm = Norm.objects.create(name="Small")
    assert "no melodies yet" in fit(norm).text
    norm.reference = make_melody("only", norm=norm)
    norm.save()
    assert "only melody" in fit(norm).text
    assert "no other melody" in client.get("/melodies/only/relatives/").text


def test_names_without_octaves_find_a_rising_fifth(client, curator):
    make_melody("star")
    [(hit, staves)] = client.get("/search/?q=D+D+A+A+B+B+A").context["hits"]
    assert (hit.record.pk, hit.score, marked(staves)) == ("star", 1, set(range(7)))
    assert client.get("/search/?q=D+D+A+A+B+B+A&download=hits.csv").text.splitlines()[1].endswith(",2,0,6")


def test_a_selection_includes_its_last_note(client, norms):
    version = MelodyRecord.objects.get(pk="lone").current_id
    page = client.get(f"/search/?version={version}&first=5&last=14")
    hit, staves = page.context["hits"][0]
    assert hit.record.pk == "lone"
    assert marked(staves) == marked(page.context["query"].staves) == set(range(5, 15))


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("q=C+D", "3 to 100 notes"),
        ("q=" + "C" * 400, "at most 100 notes"),
        ("q=<b>+C&notation=names", "&lt;b&gt;"),
        ("q=C+D+E&notation=solfa", "note names or ABC"),
        ("version=x&first=0&last=5", "not there"),
        ("version={version}&first=9&last=5", "not there"),
        ("version={version}&first=0&last=14", "not there"),
        ("version={version}&first=0&last=1", "3 to 100 notes"),
    ],
)
def test_a_bad_fragment_is_refused_with_its_cause(client, curator, query, cause):
    version = make_melody("star").current_id
    assert cause in client.get(f"/search/?{query.format(version=version)}").text
