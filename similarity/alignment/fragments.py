"""Finding a few notes inside melodies, in any key and at any tempo, with some notes wrong or missing.

The alignment is that of `align`, but its gains are set here and not fitted, since a fragment has no
known place in a line or a tune. A right pitch gains 1, and a wrong one loses between 0.4 and 0.7. Where the
fragment has a rhythm, a note loses up to 0.4 more if its length, relative to the note before, differs.

Every melody is first aligned without octaves, and with gains rounded up to bytes. That is quick, and tells
which melodies cannot be among the best. Only the others get their exact score.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpus.notation.melody import Melody
from similarity.alignment.fragment_bounds import HALF, best_bytes
from similarity.alignment.fragment_kernel import UNISON, Gains, best_scores, match
from similarity.alignment.kernel import LENGTH, PACE, PITCH
from similarity.alignment.scores import indexes
from similarity.alignment.shifts import SHIFTS, likeliest_shifts
from similarity.alignment.tracks import PACE_STEPS, EncodedMelodies
from similarity.vectors import LANES

FEWEST_NOTES, MOST_NOTES = 3, 100
COLUMNS = PACE + 1  # those of an encoded note that the search reads

_BY_SEMITONES = np.array([23562, -8587, -10968, -13350, -15731, -16128])  # the last holds for all further
_RIGHT, _GAP, _SKIP, _RHYTHM = _BY_SEMITONES[0], 6720, 9216, 0.2
_PACE_REACH = 2 * PACE_STEPS  # a length that changes by more counts as changing by this much


class FragmentError(ValueError):
    """A fragment that cannot be searched for. The message gives the cause, in words for the user."""


@dataclass(frozen=True)
class Fragment:
    midi: Sequence[int]
    lengths: Sequence[float] | None = None  # from each onset to the next, in any unit

    def __post_init__(self) -> None:
        if not FEWEST_NOTES <= len(self.midi) <= MOST_NOTES:
            raise FragmentError(
                f"A fragment has {FEWEST_NOTES} to {MOST_NOTES} notes, and this has {len(self.midi)}."
            )
        if not all(0 <= midi <= 127 for midi in self.midi):
            raise FragmentError("A fragment's pitches lie between MIDI 0 and 127.")
        if self.lengths is not None and (
            len(self.lengths) != len(self.midi) or not all(0 < length < np.inf for length in self.lengths)
        ):
            raise FragmentError("A fragment's rhythm needs a length above 0 for each note.")

    @classmethod
    def of(
        cls, melody: Melody, start: int = 0, stop: int | None = None, *, rhythm: bool = True
    ) -> "Fragment":
        """The sounding notes from `start` up to, but not including, `stop`."""
        notes = melody.notes
        lengths = [*np.diff(notes.onset).tolist(), notes.duration[-1]]
        return cls(notes.midi[start:stop], lengths[start:stop] if rhythm else None)


@dataclass(frozen=True)
class Hit:
    melody: int  # its place among the encoded melodies
    score: float  # 1 is an exact match
    transposition: int  # the semitones that bring the melody onto the fragment
    notes: tuple[int, ...]  # the melody's sounding notes that were matched, from 0
    same_pitch: tuple[bool, ...]  # for each of these, after the transposition

    @property
    def span(self) -> tuple[int, int]:
        """The first matched note, and the one after the last."""
        return self.notes[0], self.notes[-1] + 1


def find_fragment(
    fragment: Fragment,
    encoded: EncodedMelodies,
    *,
    other_readings: Sequence[Fragment] = (),
    among: np.ndarray | None = None,
    limit: int = 50,
    least: float = 0.5,
) -> list[Hit]:
    """The best place in each of the `limit` best melodies, best first. Hits below `least` are left out.

    A melody counts by the reading that it holds best. Ties go to the earlier reading.
    """
    among = indexes(np.arange(len(encoded)) if among is None else among)
    bounds: dict[object, np.ndarray] = {}  # readings that differ only in their octaves share them
    hits: list[Hit] = []
    for reading in fragment, *other_readings:
        alike = tuple(midi % 12 for midi in reading.midi), tuple(reading.lengths or ())
        gains, full = _gains(reading)
        if alike not in bounds:
            bounds[alike] = _upper_bounds(reading, gains, encoded, among)
        if hits and len(hits) == limit:
            least = hits[-1].score + 0.005  # scores have two decimals
        hits += _best_hits(indexes(reading.midi), gains, full, encoded, among, bounds[alike], limit, least)
        best: dict[int, Hit] = {}
        for hit in sorted(hits, key=lambda hit: -hit.score):
            best.setdefault(hit.melody, hit)
        hits = list(best.values())[:limit]
    return hits


def _best_hits(
    midi: np.ndarray, gains: Gains, full: int, encoded: EncodedMelodies, among: np.ndarray,
    bounds: np.ndarray, limit: int, least: float,
) -> list[Hit]:  # fmt: skip
    arrays = encoded.notes, encoded.starts

    def share(scores: np.ndarray) -> np.ndarray:
        return np.minimum(np.round(scores / full, 2), 1)

    def best(places: np.ndarray, count: int) -> np.ndarray:
        """By what is known of their scores. A tie goes to the earlier melody."""
        return places[np.argsort(np.rint(-100 * shares[places]).astype(np.int8), kind="stable")[:count]]

    # A share starts as an upper bound. The best are made exact, until all of the best are.
    shares, exact = share(bounds), np.zeros(len(among), bool)
    count = limit
    while True:
        hopeful = np.flatnonzero((shares > 0) & (shares >= least))
        places = best(hopeful, count := 2 * count)
        if exact[places[:limit]].all():
            break
        places = places[~exact[places]]
        shares[places] = share(best_scores(midi, gains, *arrays, among[places], LANES).max(1))
        exact[places] = True

    hits, places = [], places[:limit]
    for place, shift in zip(places, _best_shifts(midi, gains, encoded, among[places]), strict=True):
        matches = match(midi, gains, *arrays, among[place], shift)
        notes = matches[matches >= 0]
        same = midi[matches >= 0] - shift == encoded[among[place]][notes, PITCH]
        hits.append(
            Hit(int(among[place]), float(shares[place]), shift, tuple(notes.tolist()), tuple(same.tolist()))
        )
    return hits


def _gains(fragment: Fragment) -> tuple[Gains, int]:
    """The gains of matching this fragment's notes, and the score of an exact match."""
    # Paces are angles, so that the product of their directions falls as they differ.
    angles = np.arange(256).astype(np.int8).clip(-_PACE_REACH, _PACE_REACH) / PACE_STEPS * np.pi / 3
    directions = np.rint(48 * np.column_stack([np.cos(angles), np.sin(angles), np.ones(256)]))
    lengths = fragment.lengths or [1] * len(fragment.midi)
    paces = np.clip(np.rint(PACE_STEPS * np.diff(np.log2(lengths), prepend=0)), -127, 127).astype(int)
    # Nothing is known of the note before the first, nor of how long the last is held.
    weights = np.full((len(paces), 1), _RHYTHM if fragment.lengths else 0.0)
    weights[[0, -1]] = 0
    rhythm = (10 * directions @ np.rint(weights * directions[paces] * [1, 1, -1]).T).astype(np.int32)
    pitch = _BY_SEMITONES.take(abs(np.arange(-UNISON, UNISON)), mode="clip").astype(np.int32)
    full = (_RIGHT + rhythm[paces, np.arange(len(paces))]).sum()
    return Gains(pitch, rhythm, np.int32(_GAP), np.int32(_SKIP)), full


def _upper_bounds(
    fragment: Fragment, gains: Gains, encoded: EncodedMelodies, melodies: np.ndarray
) -> np.ndarray:
    """No less than each melody's score, in whichever octaves the fragment's notes lie."""
    # A right note is so many steps of a byte. Finer steps are more exact, but a long fragment overflows them.
    steps = 11 if len(fragment.midi) <= 16 else 8 if len(fragment.midi) <= 36 else 6
    step = -(-_RIGHT // steps)
    reach = _PACE_REACH if fragment.lengths else 0
    most = gains.rhythm.max(0)  # taken out and added at the end, so that a right rhythm is not rounded up
    rhythm = gains.rhythm[np.arange(-reach, reach + 1)] - most
    above = np.arange(12)[:, None, None] - np.array(fragment.midi)[:, None] + np.arange(HALF)
    pitch = gains.pitch[UNISON + (above + 6) % 12 - 6]
    rounded = (-(-(pitch + rhythm[:, None, :, None]) // step)).astype(np.int8, order="C")
    costs = np.int8(_GAP // step), np.int8(_SKIP // step)
    scores = best_bytes(rounded, *costs, encoded.notes, encoded.starts, melodies)
    overflowing = scores > 127 - steps
    return np.where(overflowing, np.inf, scores * float(step) + most.clip(0).sum())


def _best_shifts(midi: np.ndarray, gains: Gains, encoded: EncodedMelodies, melodies: np.ndarray) -> list[int]:
    """Where two shifts score the same, the one that lays more of the melody's notes on the fragment's."""
    parts = [np.repeat(midi[:, None], COLUMNS, 1), *(encoded[melody][:, :COLUMNS] for melody in melodies)]
    notes, starts = np.concatenate(parts).astype(np.int8), indexes(np.cumsum([0, *map(len, parts)]))
    notes[:, LENGTH], places = 1, np.arange(len(melodies))
    shifts = likeliest_shifts(notes, starts, indexes(0), notes, starts, places + 1, SHIFTS)[0].T[places]
    scores = best_scores(midi, gains, encoded.notes, encoded.starts, melodies, LANES)
    in_order = np.take_along_axis(scores, shifts - shifts.min(1, keepdims=True), 1)
    return shifts[places, in_order.argmax(1)].tolist()
