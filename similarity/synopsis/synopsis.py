"""`Synopsis`: aligned melodies, with all that is needed of their notes to sum up each column.

A row is a melody, transposed onto the first. Rows, notes and columns count from 0. Pitches are compared with
their octaves and quarter tones, and without their spelling.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from corpus.notation.melody import Melody
from corpus.notation.pitch import Interval, Key, Pitch
from corpus.notation.rhythm import Meter

GAP = -1
NOTE = np.dtype(
    [
        ("column", "<i4"),
        ("midi", "<i2"),
        ("fifths", "i1"),
        ("quarter_tone", "i1"),
        ("onset", "<f8"),  # in quarter notes, like the next two
        ("duration", "<f8"),
        ("rest_before", "<f8"),
        ("on_downbeat", "?"),
        ("begins_line", "?"),
    ]
)


class Variant(Struct, frozen=True, array_like=True):
    id: str
    transposition: Interval
    meter: Meter | None
    has_rhythm: bool
    packed: bytes  # its notes, as `NOTE`

    @property
    def notes(self) -> np.ndarray:
        return np.frombuffer(self.packed, NOTE)

    @property
    def columns(self) -> list[int]:
        return self.notes["column"].tolist()


class Cells(NamedTuple):
    """Arrays with a row for each melody, and a column for each column."""

    note: np.ndarray  # a place in `Synopsis.notes`, or GAP
    pitch: np.ndarray  # in quarter tones; meaningless in a gap
    filled: np.ndarray


class Synopsis(Struct, frozen=True, dict=True):
    variants: tuple[Variant, ...]
    key: Key  # of the first melody
    tonic: int  # a pitch class: the tonic that the first melody's file names, or else its last note

    @cached_property
    def ids(self) -> list[str]:
        return [variant.id for variant in self.variants]

    @cached_property
    def notes(self) -> np.ndarray:
        """Of all melodies, one after the other."""
        return np.frombuffer(b"".join(variant.packed for variant in self.variants), NOTE)

    @cached_property
    def cells(self) -> Cells:
        notes, lengths = self.notes, [len(variant.notes) for variant in self.variants]
        places = np.full((len(lengths), notes["column"].max() + 1), GAP, np.int32)
        places[np.repeat(range(len(lengths)), lengths), notes["column"]] = np.arange(len(notes))
        return Cells(places, (2 * notes["midi"] + notes["quarter_tone"])[places], places != GAP)

    @cached_property
    def coverage(self) -> np.ndarray:
        """How many melodies have a note in each column."""
        return self.cells.filled.sum(axis=0)

    @cached_property
    def commonest(self) -> np.ndarray:
        """Each column's commonest pitch, in quarter tones. Of equals, that of the earliest row."""
        _, pitch, filled = self.cells
        counts = np.zeros(pitch.shape, np.int32)
        _, kind, sizes = np.unique(self.symbols, return_inverse=True, return_counts=True)
        counts[filled] = sizes[kind]
        return pitch[counts.argmax(axis=0), np.arange(pitch.shape[1])]

    @property
    def symbols(self) -> np.ndarray:
        """A number for each of `notes`, equal for notes of one pitch in one column."""
        pitches = self.cells.pitch[self.cells.filled].astype(np.int64)
        return (pitches - pitches.min()) * self.cells.note.shape[1] + self.notes["column"]

    @cached_property
    def stability(self) -> np.ndarray:
        """For each column, the share of all melodies that have its commonest pitch there."""
        return (self.cells.filled & (self.cells.pitch == self.commonest)).mean(axis=0)

    @cached_property
    def consensus_columns(self) -> np.ndarray:
        """Those in which most melodies have a note. If exactly half do, the first melody decides.

        If the melodies are so unlike that there are none, the fullest columns are taken.
        """
        most = 2 * self.coverage + self.cells.filled[0] > len(self.variants)
        return np.flatnonzero(most if most.any() else self.coverage == self.coverage.max())

    def likeness_to(self, row: int) -> np.ndarray:
        """For each melody, the share of its notes and that row's that have one pitch in one column."""
        _, pitch, filled = self.cells
        lengths = filled.sum(axis=1)
        return 2 * (filled & filled[row] & (pitch == pitch[row])).sum(axis=1) / (lengths + lengths[row])

    def only(self, rows: Sequence[int]) -> "Synopsis":
        """Of at least one of the melodies. Columns keep their numbers, so some may be empty."""
        return replace(self, variants=tuple(self.variants[row] for row in rows))

    def with_columns(self, columns: Sequence[Sequence[int]]) -> "Synopsis":
        def moved(variant: Variant, own: Sequence[int]) -> Variant:
            notes = variant.notes.copy()
            notes["column"] = own
            return replace(variant, packed=notes.tobytes())

        return replace(
            self, variants=tuple(moved(*pair) for pair in zip(self.variants, columns, strict=True))
        )


def pitch_of(note: np.void) -> Pitch:
    return Pitch(int(note["midi"]), int(note["fifths"]), int(note["quarter_tone"]))


def synopsis_of(
    ids: Sequence[str], melodies: Sequence[Melody], known: Sequence[Sequence[int] | None] | None = None
) -> Synopsis:
    """Aligns at least one melody. Put the reference first. `known` is as for `add_melodies`."""
    from similarity.multiple.columns import add_melodies  # Numba is slow to import

    alignment = add_melodies(melodies, known or [None] * len(melodies))
    key = melodies[0].bars[0].key
    variants = tuple(
        _variant(name, melody, columns, _spelled(semitones, melody.bars[0].key, key))
        for name, melody, columns, semitones in zip(
            ids, melodies, alignment.columns, alignment.transpositions, strict=True
        )
    )
    return Synopsis(variants, key, (melodies[0].notes.midi[-1] if key.tonic is None else 7 * key.tonic) % 12)


def _spelled(semitones: int, key: Key, onto: Key) -> Interval:
    """The spelling that brings the signature closest to the other, as long as it can be written."""
    sharps = min(
        (sharps for sharps in range(-7, 8) if (sharps - key.sharps - 7 * semitones) % 12 == 0),
        key=lambda sharps: abs(sharps - onto.sharps),
    )
    return Interval(semitones, sharps - key.sharps)


def _variant(name: str, melody: Melody, columns: Sequence[int], interval: Interval) -> Variant:
    written, notes = melody.notes, np.zeros(len(melody), NOTE)
    sounding = [pitch for index in written.event if (pitch := melody.events[index].pitch)]
    moved = {pitch: pitch.transposed(interval) for pitch in set(sounding)}
    notes["column"] = columns
    for part in ("midi", "fifths", "quarter_tone"):
        notes[part] = [getattr(moved[pitch], part) for pitch in sounding]
    onsets, durations = np.array(written.onset), np.array(written.duration)
    notes["onset"], notes["duration"] = onsets / melody.ticks, durations / melody.ticks
    notes["rest_before"][1:] = (np.diff(onsets) - durations[:-1]) / melody.ticks
    notes["on_downbeat"] = onsets == np.array(melody.downbeats)[list(written.bar)]
    notes["begins_line"] = [before != line for before, line in pairwise(chain([None], written.line))]
    meter = melody.bars[written.bar[len(melody) // 2]].meter
    return Variant(name, interval, meter, melody.has_rhythm, notes.tobytes())
