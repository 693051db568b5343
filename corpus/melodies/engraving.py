"""Staves for pages: each line engraved, with what the browser needs to play it."""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString
from msgspec import msgpack

from corpus.models import Engraving, MelodyVersion
from corpus.notation.blanks import blank_lines
from corpus.notation.engraving import engrave_lines, lines_left_alone
from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.repeats import played, played_events, played_notes
from groundwork.derived import DerivedRows

ENGRAVINGS = DerivedRows("engravings", version=2, table=Engraving)


class EngravedLine(NamedTuple):
    """What `templates/corpus/melodies/staff.html` shows."""

    number: int
    svg: SafeString
    sound: str  # JSON: the line's length, and each note's index, onset, duration and pitch, in quarter notes
    awaited: str = ""  # if `svg` is only a blank: the version, semitones and line, joined by underscores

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


def staves_or_blanks(wanted: Sequence[tuple[MelodyVersion, int]]) -> list[list[EngravedLine]]:
    """As `staves_of`, for a page with many scores, which cannot wait for the engraver.

    What is not stored comes as blanks. They can be marked and played, and the browser has them drawn.
    """
    keys = [engraving_key(version.digest, semitones) for version, semitones in wanted]
    kept = {key: _unpack(data) for key, data in ENGRAVINGS.read(keys).items()}
    for key, (version, semitones) in zip(keys, wanted, strict=True):
        if key not in kept:
            melody = version.melody.transposed(semitones) if semitones else version.melody
            lines = enumerate(zip(blank_lines(melody), _sounds(melody), strict=True), 1)
            kept[key] = [
                EngravedLine(number, SafeString(svg), sound, f"{version.pk}_{semitones}_{number}")
                for number, (svg, sound) in lines
            ]
    return [kept[key] for key in keys]


def passing_staves(melody: Melody, begun_on: MelodyVersion | None) -> list[EngravedLine]:
    """Staves that are not kept, for music that changes with every key. Only changed lines are drawn."""
    if begun_on is None:
        return _unpack(_engrave(melody))
    saved = [line.svg for line in staves(begun_on)]
    return _unpack(_engrave(melody, lines_left_alone(begun_on.melody, saved, melody)))


def engraving_key(digest: str, semitones: int) -> str:
    return f"{digest} {semitones}"


def _engrave(melody: Melody, known: Mapping[int, str] = {}) -> bytes:
    return zlib.compress(
        msgpack.encode(list(zip(engrave_lines(melody, known), _sounds(melody), strict=True)))
    )


def _sounds(melody: Melody) -> list[str]:
    notes, ticks, midi = melody.notes, melody.ticks, melody.exact_midi
    starts = [melody.onsets[start] for start, _ in melody.line_spans]
    lines: list[list[tuple[int, float, float, float]]] = [[] for _ in starts]
    for index, line in enumerate(notes.line):
        onset, duration = notes.onset[index] - starts[line], notes.duration[index]
        lines[line].append((index, round(onset / ticks, 4), round(duration / ticks, 4), midi[index]))
    sounds: list[dict[str, object]] = [
        {"length": (melody.onsets[stop] - start) / ticks, "notes": line}
        for line, start, (_, stop) in zip(lines, starts, melody.line_spans, strict=True)
    ]
    if order := _playing_order(melody):
        sounds[0]["played"] = order
    return [json.dumps(sound, separators=(",", ":")) for sound in sounds]


def sound_of(melody: Melody, notes: range) -> str:
    """`EngravedLine.sound` for some sounding notes, which need not be a line."""
    onsets, durations, ticks = melody.notes.onset, melody.notes.duration, melody.ticks
    heard = [
        (n, (onsets[n] - onsets[notes.start]) / ticks, durations[n] / ticks, melody.exact_midi[n])
        for n in notes
    ]
    return json.dumps({"length": heard[-1][1] + heard[-1][2], "notes": heard}, separators=(",", ":"))


def _playing_order(melody: Melody) -> dict[str, object] | None:
    """How the whole melody is played, unless that is as written or its repeats are past the limit.

    Each run is its first and last written note, when it starts, and the length of its last note, which a tie
    over a jump can change.
    """
    try:
        if played_events(melody) == list(range(len(melody.events))):
            return None
    except NotationError:
        return None
    whole, written, ticks = played(melody), melody.notes, melody.ticks
    runs: list[list[float]] = []
    follower = None  # the note that would go on with the run, and by how much later than written
    for note, *times in zip(played_notes(melody), whole.notes.onset, whole.notes.duration, strict=True):
        onset, duration = (time * ticks // whole.ticks for time in times)
        delay = onset - written.onset[note]
        if (note, delay) != follower:
            runs.append([note, note, round(onset / ticks, 4), 0])
        runs[-1][1], runs[-1][3] = note, round(duration / ticks, 4)
        follower = (note + 1, delay) if duration == written.duration[note] else None
    return {"count": len(melody), "length": whole.onsets[-1] / whole.ticks, "runs": runs} if runs else None


def _unpack(data: bytes) -> list[EngravedLine]:
    lines = msgpack.decode(zlib.decompress(data))
    return [EngravedLine(number, SafeString(svg), sound) for number, (svg, sound) in enumerate(lines, 1)]
