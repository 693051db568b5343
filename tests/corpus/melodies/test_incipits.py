import json
import re
from dataclasses import asdict

import pytest

from annotations.models import Comparison
from annotations.presentation import Presentation
from annotations.scheme import Scheme
from groundwork.roles import RATER
from tests.factories import make_norm, make_person, make_round


def openings(client, address):
    """The pitches that each incipit of a page plays."""
    sounds = re.findall("incipit\" data-sound='(.+?)'", client.get(address).text)
    return [[note[3] for note in json.loads(sound)["notes"]] for sound in sounds]


def test_lists_play_the_openings_of_their_melodies(client, curator):
    norm = make_norm("Star", ("AB", "CD"))
    first, second = (list(record.current.melody.notes.midi) for record in norm.melodies.order_by("pk"))
    round_ = make_round([norm], [])
    for address, melodies in {
        "/melodies/": [first, second],
        "/features/": [first, second],
        "/rounds/melodies/": [first, second],
        f"/features/norm/{norm.pk}/Range/": [first, second],
        "/norms/": [first],
        "/rounds/new/": [first],
        f"/rounds/{round_.pk}/": [second],
    }.items():
        assert [notes[:8] for notes in openings(client, address)] == [notes[:8] for notes in melodies], (
            address
        )


@pytest.mark.parametrize(
    ("shown", "per_line", "is_drawn", "is_played"),
    [
        (Presentation(ids=False, tempo=90), ["rhythm"], True, True),
        (Presentation(sound=False), ["rhythm"], True, False),
        (Presentation(notation=False), ["rhythm"], False, False),
        (Presentation(most_plays=1), [], False, False),
    ],
)
def test_a_raters_list_shows_nothing_that_the_round_hides(db, client, shown, per_line, is_drawn, is_played):
    rater, norm = make_person("Rater 1", RATER), make_norm("Star", ("AB", "CD"))
    with pytest.MonkeyPatch.context() as patch:
        create = Comparison.objects.create
        patch.setattr(Comparison.objects, "create", lambda **fields: create(**fields, transposition=3))
        round_ = make_round(
            [norm], [rater], Scheme(per_line=tuple(per_line), whole=("contour",)), presented=asdict(shown)
        )
    client.force_login(rater)
    address = f"/rate/round/{round_.pk}/"
    page = client.get(address).text
    assert ("data-note" in page) == is_drawn
    assert ('data-fixed-tempo="90"' in page) == bool(shown.tempo)
    first_note = norm.melodies.get(pk="Star-1").current.melody.notes.midi[0]
    assert [notes[0] for notes in openings(client, address)] == [first_note + 3] * is_played
