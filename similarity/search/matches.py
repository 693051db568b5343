"""Melodies in notation, with the notes marked that an alignment or a search has matched."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from django.utils.safestring import SafeString

from corpus.melodies.engraving import EngravedLine, staves_or_blanks
from corpus.models import MelodyRecord
from corpus.notation.melody import Melody
from groundwork.derived import derived

if TYPE_CHECKING:
    from similarity.alignment.pairing import Matches

_NOTE = re.compile(r'class="note" data-note="(\d+)"')


class Side(NamedTuple):
    record: MelodyRecord
    staves: list[EngravedLine]
    transposition: int = 0


class LinePair(NamedTuple):
    """What `templates/similarity/search/pair.html` shows."""

    left: Side
    right: Side
    matched: int


def pair_up(pairs: Sequence[tuple[MelodyRecord, MelodyRecord]]) -> list[LinePair]:
    """The first of each pair as it is written, and the second transposed to lie on it."""
    alignments = [_aligned(left.current.melody, right.current.melody) for left, right in pairs]
    wanted = []
    for (left, right), alignment in zip(pairs, alignments, strict=True):
        wanted += [(left.current, 0), (right.current, alignment.transposition)]
    engraved = iter(staves_or_blanks(wanted))
    shown = []
    for (left, right), alignment in zip(pairs, alignments, strict=True):
        matches = list(zip(alignment.pairs, alignment.same_pitch, strict=True))
        ours, theirs = (mark(next(engraved), {pair[side]: same for pair, same in matches}) for side in (0, 1))
        shown.append(LinePair(Side(left, ours), Side(right, theirs, alignment.transposition), len(matches)))
    return shown


@derived(keep=32)
def _aligned(left: Melody, right: Melody) -> "Matches":
    from similarity.alignment.pairing import match_notes

    return match_notes(left, right)


def mark(staves: Sequence[EngravedLine], same_pitch: Mapping[int, bool]) -> list[EngravedLine]:
    """Gives the notes in `same_pitch` the class `marked`, and `varied` too where their pitch differs."""

    def marked(note: re.Match[str]) -> str:
        if (same := same_pitch.get(int(note[1]))) is None:
            return note[0]
        return f'class="note marked{"" if same else " varied"}" data-note="{note[1]}"'

    return [staff._replace(svg=SafeString(_NOTE.sub(marked, staff.svg))) for staff in staves]
