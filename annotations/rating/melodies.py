"""The two melodies of a comparison, with only what the round's presentation shows of them."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString

from annotations.rating.answers import form_pattern
from annotations.rating.presented_sheet import PresentedSheet
from corpus.melodies.engraving import EngravedLine, staves_of

_NO_NOTES = '{"length":0,"notes":[]}'  # such a staff keeps its play button, for the recording


class ShownMelody(NamedTuple):
    """What is hidden is empty."""

    called: str  # as in `layout.sides_of`
    title: str
    id: str
    staves: list[EngravedLine]

    @property
    def form_pattern(self) -> str:
        return form_pattern(len(self.staves))


def shown_melodies(presented: PresentedSheet, transposition: int) -> list[ShownMelody]:
    """In the order of the page. `transposition` is that of the second, as the rater's answer has it."""
    return _shown(presented, transposition, list(presented.sides))


def second_melody(presented: PresentedSheet, transposition: int) -> ShownMelody:
    return _shown(presented, transposition, list(presented.sides)[1:])[0]


def _shown(presented: PresentedSheet, transposition: int, names: Sequence[str]) -> list[ShownMelody]:
    sheet, comparison = presented.sheet, presented.comparison
    presentation = comparison.round.presentation
    sides = [presented.sides[called] for called in names]
    semitones = {"reference": 0, "variant": comparison.transposition if presented.plain else 0}
    semitones[sides[-1]] += transposition
    engraved = staves_of([(sheet.versions[side], semitones[side]) for side in sides])
    melodies = []
    for called, side, staves in zip(names, sides, engraved, strict=True):
        if not presentation.notation:
            staves = [staff._replace(svg=SafeString()) for staff in staves]
            staves = [_joined(staves)] if presented.plain else staves
        if not presentation.synthesised:
            staves = [staff._replace(sound=_NO_NOTES) for staff in staves]
        most = presentation.most_plays if presented.plain else None
        if not presentation.sound or (most is not None and sheet.plays[side] >= most):
            staves = [staff._replace(sound="") for staff in staves]
        version = sheet.versions[side]
        title = version.melody.title if presentation.titles else ""
        melodies.append(ShownMelody(called, title, version.record_id if presentation.ids else "", staves))
    return melodies


def _joined(staves: Sequence[EngravedLine]) -> EngravedLine:
    """The sound of all lines as one, since where they end is part of the notation."""
    length, notes = 0.0, []
    for staff in staves:
        line = json.loads(staff.sound)
        notes += [[index, round(length + onset, 4), *rest] for index, onset, *rest in line["notes"]]
        length += line["length"]
    sound = json.loads(staves[0].sound) | {"length": length, "notes": notes}  # with the order of playing
    return staves[0]._replace(sound=json.dumps(sound, separators=(",", ":")))
