"""`EncodedMelodies`: melodies in the form that the alignment reads, twelve bytes to a note."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from corpus.notation.melody import Melody
from similarity.alignment.description import Columns, describe_notes, gather_columns
from similarity.alignment.folding import folded_columns, halves_swapped
from similarity.alignment.kernel import ENTRY, LENGTH, PACE, PITCH, UNIT, WIDTH
from similarity.alignment.network import fitted, predict
from similarity.compiling import compiled

PACE_STEPS = 8  # to a doubling of length
_MEAN_LENGTH = 16  # of a melody's notes, in the steps of their length
# So many are described, and so many go through the network, that the work stays in the processor's cache.
_MELODIES_AT_ONCE, _NOTES_AT_ONCE = 32, 400


@dataclass(frozen=True, eq=False)
class EncodedMelodies:
    notes: np.ndarray
    starts: np.ndarray  # each melody's first note, followed by the number of notes

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, melody: int) -> np.ndarray:
        return self.notes[self.starts[melody] : self.starts[melody + 1]]

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @cached_property
    def even(self) -> np.ndarray:
        """Whether all of a melody's notes are equally long, as when its source gives only pitches."""
        return ~np.logical_or.reduceat(self.notes[:, LENGTH] != _MEAN_LENGTH, self.starts[:-1])

    @cached_property
    def fingerprints(self) -> np.ndarray:
        """Equal for melodies with the same intervals and rhythm, whatever their key, bars and lines."""
        return _fingerprints(self.notes, self.starts)

    def take(self, melodies: np.ndarray) -> "EncodedMelodies":
        return self.passages(self.starts[melodies], self.lengths[melodies])

    def passages(self, firsts: np.ndarray, lengths: np.ndarray) -> "EncodedMelodies":
        """Runs of so many notes from these rows on, each as a melody."""
        starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
        rows = np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], lengths)
        return EncodedMelodies(self.notes.take(rows, axis=0), starts)


@compiled()
def _fingerprints(notes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The FNV-1a hash of each interval and pace. How long the last note is held does not count."""
    hashes = np.full(len(starts) - 1, 0xCBF29CE484222325, np.uint64)
    for melody in range(len(hashes)):
        for note in range(starts[melody] + 1, starts[melody + 1]):
            for value in (notes[note, PITCH] - notes[note - 1, PITCH], notes[note - 1, PACE] + 0):
                hashes[melody] = (hashes[melody] ^ np.uint64(value & 255)) * np.uint64(0x100000001B3)
    return hashes


def join_encoded(melodies: Sequence[np.ndarray]) -> EncodedMelodies:
    """From each melody's own notes, as `encoded[melody]` gives them."""
    notes = np.concatenate([np.empty((0, WIDTH), np.int8), *melodies])
    return EncodedMelodies(notes, np.cumsum([0, *map(len, melodies)], dtype=np.int64))


def make_tracks(melodies: Iterable[Melody]) -> EncodedMelodies:
    """The melodies with a row for each written note, for finding fragments and matched notes."""
    return _encode(melodies, gather_columns)


def encode_folded(melodies: Iterable[Melody]) -> EncodedMelodies:
    """The melodies with their repeats folded, as `align` and `family` score them."""
    return _encode(melodies, folded_columns)


def encode_plainly(melodies: Sequence[Melody]) -> list[np.ndarray]:
    """Each melody's written notes, with only the columns before `ENTRY`, which need no network."""
    columns = gather_columns(melodies)
    return _by_melody(columns, encode_notes(columns, np.zeros(1))[:, :ENTRY])


def encode_swapped(melodies: Iterable[Melody]) -> EncodedMelodies:
    """The same, each begun with its second half. `family` takes a second look at a query in this form."""
    return _encode(melodies, lambda batch: halves_swapped(folded_columns(batch)))


def _encode(melodies: Iterable[Melody], gather: Callable[[Sequence[Melody]], Columns]) -> EncodedMelodies:
    parts, remaining = [], iter(melodies)
    while batch := list(islice(remaining, _MELODIES_AT_ONCE)):
        parts += _split_notes(gather(batch))
    return join_encoded(parts)


def encode_lines(melody: Melody) -> EncodedMelodies:
    """Each line as a melody of its own, so that equal lines are encoded alike wherever they stand."""
    columns = gather_columns([melody])
    length = np.where(np.diff(columns.line, append=-1) == 0, columns.length, columns.sounding)
    return join_encoded(
        _split_notes(columns._replace(melody=columns.line, line=0 * columns.line, length=length))
    )


def _split_notes(columns: Columns) -> list[np.ndarray]:
    parts = np.array_split(describe_notes(columns), len(columns.midi) // _NOTES_AT_ONCE + 1)
    outputs = np.concatenate([predict(fitted("notes"), part) for part in parts])
    return _by_melody(columns, encode_notes(columns, outputs))


def _by_melody(columns: Columns, notes: np.ndarray) -> list[np.ndarray]:
    return np.split(notes, np.flatnonzero(np.diff(columns.melody)) + 1)


def encode_notes(columns: Columns, outputs: np.ndarray) -> np.ndarray:
    """`outputs` holds the network's entry cost and channels for each note."""
    notes = np.empty((len(columns.midi), WIDTH), np.int8)
    notes[:, PITCH] = np.clip(columns.midi, 0, 127)
    mean_length = np.bincount(columns.melody, columns.length) / np.bincount(columns.melody)
    notes[:, LENGTH] = np.clip(np.rint(_MEAN_LENGTH * columns.length / mean_length[columns.melody]), 1, 127)
    pace = np.diff(np.log2(columns.length), prepend=0) * (np.diff(columns.melody, prepend=-1) == 0)
    notes[:, PACE] = np.clip(np.rint(PACE_STEPS * pace), -127, 127)
    notes[:, ENTRY:] = np.clip(np.rint(UNIT * outputs), -127, 127)
    notes[:, ENTRY] = np.maximum(notes[:, ENTRY], 0)
    return notes
