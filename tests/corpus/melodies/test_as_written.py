"""Melodies that release 0.1.0 read with fewer of their signs, and whole melodies as they are played."""

import pytest
from playwright.sync_api import expect

from annotations.models import Round
from corpus.melodies import preparing
from corpus.melodies.versions import set_lines
from corpus.notation import storage
from groundwork.roles import CURATOR
from tests.annotations.importing import import_files, said
from tests.annotations.statistics.constructed import HEADER
from tests.corpus.collection import bring, record
from tests.factories import make_person

pytestmark = pytest.mark.django_db
DANCE = 'X:1\nT:Dance\nM:3+2/8\nL:1/8\nK:C\n|:C3 _/E2|1 G3 G2:|2 G5"Fine"||\nA3 B2|c5"D.C."|]\n'


@pytest.fixture
def read_in_part(monkeypatch):
    read_file = preparing.read_file

    def read_as_before(*file, **options):
        return [one._replace(melody=storage.as_format_1(one.melody)) for one in read_file(*file, **options)]

    with monkeypatch.context() as patch:
        patch.setattr(preparing, "read_file", read_as_before)
        bring({"dance.abc": DANCE})


@pytest.mark.parametrize("text", [DANCE, DANCE.replace("T:Dance", "T:Dance\n% saved again")])
def test_a_file_that_is_now_read_more_fully_is_no_conflict_and_keeps_its_lines(read_in_part, text):
    set_lines(record("dance").current, [2], by=None)
    assert bring({"dance.abc": text}) == [("differs", "dance")]
    assert bring({"dance.abc": text}, replace=True) == [("replaced", "dance")]
    melody = record("dance").current.melody
    assert (melody.exact_midi[1], melody.line_starts) == (63.5, (0, 2))
    assert bring({"dance.abc": text}) == [("unchanged", "dance")]


def test_a_quarter_tone_that_was_added_to_the_file_is_a_conflict(read_in_part):
    assert bring({"dance.abc": DANCE.replace("B2", "_/B2")}) == [("conflict", "dance")]


def test_ratings_of_the_former_reading_attach_to_it():
    bring({"dance.abc": DANCE, "other.abc": DANCE.replace("A3", "F3")})
    current = record("dance").current
    rated = storage.format_1_digest(current.melody)
    ratings = HEADER.replace("submitted", "variant_version") + f"R,,other,dance,mode,,,Rater 1,2,{rated}\n"
    assert "as an earlier release read them" in said(import_files(ratings), "warning")
    assert Round.objects.get().comparisons.get().variant.digest == rated
    import_files(ratings)
    assert (record("dance").current, record("dance").versions.count()) == (current, 2)


def test_the_api_lists_the_notes_as_played(researcher_api):
    bring({"dance.abc": DANCE})
    played = researcher_api.column("pitch", "melodies/dance/notes/", played="true")
    assert " ".join(played) == "C4 Ed4 G4 G4 C4 Ed4 G4 A4 B4 C5 C4 Ed4 G4"
    assert len(researcher_api.column("pitch", "melodies/dance/notes/")) == 8


# Notes the pitch of each tone, and each note that lights up. The tempo is the fastest that the page offers.
LISTEN = """
localStorage.setItem("tunekin.tempo", 240);
window.heard = [];
window.lit = [];
window.OscillatorNode = class extends OscillatorNode {
  constructor(audio, options) {
    super(audio, options);
    heard.push(Math.round(690 + 120 * Math.log2(options.frequency / 440)) / 10);
  }
};
new MutationObserver(() => {
  const note = document.querySelector(".sounding")?.dataset.note;
  if (note && Number(note) !== lit.at(-1)) lit.push(Number(note));
}).observe(document, { subtree: true, attributeFilter: ["class"] });
"""


def test_play_all_follows_the_repeats_and_a_line_does_not(page, sign_in):
    bring({"dance.abc": 'X:1\nM:1/4\nL:1/4\nK:C\n|:_/E|1G:|2c"Fine"||\nA"D.C."|]\n'})
    sign_in(page, make_person("Curator 1", CURATOR))
    page.add_init_script(LISTEN)
    page.goto("/melodies/dance/")
    for button, heard in ("Play all", [63.5, 67, 63.5, 72, 69, 63.5, 72]), ("Play line 1", [63.5, 67, 72]):
        page.evaluate("heard.length = lit.length = 0")
        page.get_by_role("button", name=button).click()
        expect(page.locator(".playing")).to_have_count(0)
        assert page.evaluate("heard")[::2] == heard  # a tone has two parts
        assert page.evaluate("lit") == [[63.5, 67, 72, 69].index(midi) for midi in heard]
