import json

import pypdfium2
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from corpus.collections.operations import create_collection, put_in_collection
from corpus.fields.operations import create_field, set_values
from corpus.models import Norm
from groundwork.roles import CURATOR
from similarity.aligned import files, marking, pages, strip
from similarity.aligned.alignments import alignment_of
from similarity.synopsis.marks import Mark
from tests.factories import make_melody, make_person
from tests.similarity.aligned.test_corrections import columns, make_twins
from tests.similarity.alignment.tunes import tune


@pytest.fixture
def norm(curator):
    norm = Norm.objects.create(name="Ash <i>")
    *_, norm.reference = [make_melody(f"m{n}", tune(1, n % 3, lines=2), norm) for n in range(4)]
    norm.save()
    year, _ = create_field("Year", "number", by=curator)
    for melody, text in {"m0": "1950", "m1": "980", "m3": "1871"}.items():
        set_values([melody], {year: text}, by=curator)
    return norm


def staves(client, norm, query=""):
    shown = client.get(f"/norms/{norm.pk}/aligned/?{query}").context["strip"].staves
    return {staff.melody: staff for staff in shown}


def test_variants_are_ordered_labelled_filtered_and_marked(client, norm, monkeypatch):
    assert list(staves(client, norm))[:2] == ["m3", "m0"]
    by_year = [(name, staff.label) for name, staff in staves(client, norm, "sort=Year").items()]
    assert by_year == [("m1", "980"), ("m3", "1871"), ("m0", "1950"), ("m2", "")]
    assert list(staves(client, norm, "sort=-Year&where=Year%3D1800..2000")) == ["m0", "m3"]
    page = client.get(f"/norms/{norm.pk}/aligned/?label=year&q=m1").text
    assert ">m1 · 980<" in page
    assert "not proof of descent" in page
    assert 'class="note other"' not in page  # the consensus is of the variants that pass
    assert "<i>" not in page
    assert "No variant passes" in client.get(f"/norms/{norm.pk}/aligned/?q=zzz").text
    monkeypatch.setattr(marking, "markers", {lambda request, norm: [Mark("m2", 0, 2, "<M1>")]})
    assert [name for name, staff in staves(client, norm).items() if "&lt;M1&gt;" in staff.music] == ["m2"]


def test_a_page_shows_a_part_in_a_fixed_number_of_queries(client, norm, monkeypatch):
    def count_queries():
        staves(client, norm)
        with CaptureQueriesContext(connection) as queries:
            staves(client, norm)
        return len(queries)

    few = count_queries()
    for n in range(4, 17):
        make_melody(f"m{n}", tune(1, n, lines=2), norm)
    assert count_queries() == few
    assert len(staves(client, norm, "page=2")) == 17 - pages.VARIANTS_ON_A_PAGE
    monkeypatch.setattr(strip, "MOST_COLUMNS", 12)
    assert json.loads(staves(client, norm, "column=2")["m3"].notes) == {
        "first": 2,
        "columns": [*range(2, 14)],
    }


def test_norms_of_no_melody_or_one(client, curator):
    norm = Norm.objects.create(name="Small")
    assert "no melodies yet" in client.get(f"/norms/{norm.pk}/aligned/").text
    make_melody("only", norm=norm)
    assert "only melody" in client.get(f"/norms/{norm.pk}/aligned/").text
    assert client.get(f"/norms/{norm.pk}/aligned/?download=tree.nwk").text.startswith("only[")


def test_every_file_has_the_credits_and_is_the_same_in_the_api(client, norm, curator, monkeypatch):
    about = {"name": "Songs", "credit": "Gathered by an archive"}
    put_in_collection(["m1"], create_collection(about, by=curator)[0], by=curator)
    for name in files.FILES:
        content = client.get(f"/norms/{norm.pk}/aligned/?download={name}").content
        if name.endswith(".pdf"):
            content = pypdfium2.PdfDocument(content)[0].get_textpage().get_text_range().encode()
        else:
            assert client.get(f"/api/alignments/{norm.pk}/file/?name={name}").content == content
        assert b"Gathered by an archive" in content, name
    for name in ("notes", "positions", "replacements"):
        table = client.get(f"/norms/{norm.pk}/aligned/?download={name}.csv").text
        assert client.get(f"/api/alignments/{norm.pk}/{name}/?format=csv").text == table
    tree = client.get(f"/api/alignments/{norm.pk}/tree/").json()["results"]
    assert {row["melody"] for row in tree if row["parent"] == 4} == {"m0", "m3"}
    monkeypatch.setattr(files, "MOST_NOTES_DRAWN", 30)
    address = f"/api/alignments/{norm.pk}/file/?name=alignment.svg"
    assert "at most 30" in client.get(address).json()["detail"]
    assert ">m2<" in client.get(f"{address}&melody=m2").text


def test_a_curator_corrects_by_keyboard_and_mouse(page, sign_in, console):
    sign_in(page, make_person("Curator 1", CURATOR))
    norm = make_twins("a")
    page.goto(f"/norms/{norm.pk}/aligned/")
    before, outcome = columns(norm), page.locator("#outcome")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#strip")).to_have_attribute("aria-busy", "false", timeout=20_000)

    page.locator("#strip").focus()
    press("ArrowDown", "ArrowDown", "End", "Shift+ArrowLeft", ".", ".")
    expect(outcome).to_contain_text("of a1 are moved")
    assert columns(norm)["a1"] == [*before["a1"][:-2], len(before["a1"]), len(before["a1"]) + 1]
    assert [row.get_attribute("data-melody") for row in page.locator("[data-melody]").all()] == list(before)
    press("u", "Control+z")
    assert columns(norm) == before
    press("r")
    assert columns(norm)["a1"][-2:] == [before["a0"][-1], before["a0"][-1] + 1]

    notes = page.locator('[data-melody="a2"] .note')
    notes.nth(2).drag_to(notes.nth(1), force=True)
    expect(outcome).to_contain_text("Notes 1 to 3 of a2 are moved")
    assert columns(norm)["a2"][:4] == [0, 1, 2, 4]

    console.allow("409")
    make_melody("newcomer", tune(1, 2, lines=2), norm)
    state = alignment_of(norm).state
    press("n")
    expect(outcome).to_contain_text("has changed since you saw it")
    expect(page.locator("[data-melody]")).to_have_count(4)
    assert alignment_of(norm).state == state
    page.get_by_label("Play the consensus").click()
    expect(page.locator(".above .note.sounding")).to_have_count(1)
