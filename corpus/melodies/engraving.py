"""Staves for pages: each line engraved, with what the browser needs to play it."""

import json
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString
from msgspec import msgpack

from corpus.models import Engraving, MelodyVersion
from corpus.notation.engraving import engrave_lines
from corpus.notation.melody import Melody
from groundwork.derived import DerivedRows

ENGRAVINGS = DerivedRows("engravings", version=1, table=Engraving)


class EngravedLine(NamedTuple):
    """What `templates/corpus/melodies/staff.html` shows."""

    number: int
    svg: SafeString
    sound: str  # JSON: the line's length, and each note's index, onset, duration and pitch, in quarter notes

    @property
    def least_width(self) -> int:
        """The pixels below which a long line is hard to read. 0 for a line that any column can hold."""
        width = float(self.svg.partition(' width="')[2].partition('"')[0])
        return round(max(width * 0.55, width - 400)) if width > 500 else 0


def staves(version: MelodyVersion, semitones: int = 0) -> list[EngravedLine]:
    return staves_of([(version, semitones)])[0]


def staves_of(wanted: Sequence[tuple[MelodyVersion, int]]) -> list[list[EngravedLine]]:
    """The staves of several versions, each transposed by its semitones, in at most two queries."""
    keys = [engraving_key(version.digest, semitones) for version, semitones in wanted]
    kept, fresh = ENGRAVINGS.read(keys), {}
    for key, (version, semitones) in zip(keys, wanted, strict=True):
        if key not in kept:
            kept[key] = fresh[key] = _engrave(version.melody.transposed(semitones))
    ENGRAVINGS.write(fresh)
    return [_unpack(kept[key]) for key in keys]


def passing_staves(melody: Melody) -> list[EngravedLine]:
    """Staves that are not kept, for music that changes with every key pressed."""
    return _unpack(_engrave(melody))


def engraving_key(digest: str, semitones: int) -> str:
    return f"{digest} {semitones}"


def _engrave(melody: Melody) -> bytes:
    notes, ticks = melody.notes, melody.ticks
    starts = [melody.onsets[start] for start, _ in melody.line_spans]
    played: list[list[tuple[int, float, float, int]]] = [[] for _ in starts]
    for index, line in enumerate(notes.line):
        onset, duration = notes.onset[index] - starts[line], notes.duration[index]
        played[line].append((index, round(onset / ticks, 4), round(duration / ticks, 4), notes.midi[index]))
    sounds = [
        json.dumps({"length": (melody.onsets[stop] - start) / ticks, "notes": line}, separators=(",", ":"))
        for line, start, (_, stop) in zip(played, starts, melody.line_spans, strict=True)
    ]
    return zlib.compress(msgpack.encode(list(zip(engrave_lines(melody), sounds, strict=True))))


def _unpack(data: bytes) -> list[EngravedLine]:
    lines = msgpack.decode(zlib.decompress(data))
    return [EngravedLine(number, SafeString(svg), sound) for number, (svg, sound) in enumerate(lines, 1)]
