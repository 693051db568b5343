"""Correcting an alignment, and keeping what was corrected when its melodies change.

Columns here are lists of rising numbers, one for each note. While they are worked on, a number between two
whole ones is a new column there.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from corpus.notation.melody import Melody

Place = int | float | Fraction
_KNOWN_OUTWEIGHS = 1_000_000  # notes that were seen in both alignments, against those aligned by machine


class Placed(NamedTuple):
    """A melody as it was when its alignment was corrected."""

    melody: Melody
    columns: Sequence[int]


def renumbered(rows: Sequence[Sequence[Place]]) -> list[list[int]]:
    """From 0, with no empty column."""
    number = {place: n for n, place in enumerate(sorted({place for row in rows for place in row}))}
    return [[number[place] for place in row] for row in rows]


def move_notes(
    rows: Sequence[Sequence[int]], row: int, first: int, columns: Sequence[float]
) -> list[list[int]]:
    """Gives these columns to the notes of one row from `first` on. Notes cannot pass each other."""
    own = rows[row]
    if first < 0 or first + len(columns) > len(own):
        raise ValueError(f"The melody has only the notes 0 to {len(own) - 1}.")
    moved: list[Place] = [*own[:first], *columns, *own[first + len(columns) :]]
    if not all(before < after for before, after in pairwise(moved)):
        raise ValueError("Each note needs a later column than the note before it.")
    return renumbered([*rows[:row], moved, *rows[row + 1 :]])


def kept_columns(
    melodies: Mapping[str, Melody], corrected: Iterable[Mapping[str, Placed]]
) -> dict[str, list[int]]:
    """The columns of those melodies that corrected alignments have, in one numbering.

    The first alignment that has a melody counts. The columns of each stay together and apart as they were,
    and are joined to those of the earlier ones where most of their notes belong.
    """
    kept: dict[str, list[int]] = {}
    for placed in corrected:
        rows = _as_they_are_now(melodies, placed)
        kept = _grafted(melodies, kept, rows) if kept else rows
    return kept


def _aligned(melodies: Sequence[Melody], known: Sequence[Sequence[int]]) -> Sequence[Sequence[int]]:
    """The first melodies have the `known` columns."""
    from similarity.multiple.columns import add_melodies  # Numba is slow to import

    return add_melodies(melodies, [*known, *[None] * (len(melodies) - len(known))]).columns


def _as_they_are_now(melodies: Mapping[str, Melody], placed: Mapping[str, Placed]) -> dict[str, list[int]]:
    """In an edited melody, only the notes that are new are aligned by machine."""
    rows: dict[str, Sequence[Place]] = {name: one.columns for name, one in placed.items()}
    if edited := [name for name, one in placed.items() if one.melody != melodies[name]]:
        earlier = [one.melody for one in placed.values()]
        guide = _aligned(
            earlier + [melodies[name] for name in edited], [one.columns for one in placed.values()]
        )
        then = dict(zip(placed, guide, strict=False))
        rows = dict(then)
        for name, guessed in zip(edited, guide[len(placed) :], strict=True):
            same = _same_notes(placed[name].melody, melodies[name])
            rows[name] = _filled(len(guessed), {new: then[name][old] for old, new in same}, guessed)
    return dict(zip(rows, renumbered(list(rows.values())), strict=True))


def _same_notes(old: Melody, new: Melody) -> Iterator[tuple[int, int]]:
    """The notes that an edit left alone or changed in place, even if it transposed the melody."""

    def spelled(melody: Melody, semitones: int, with_lengths: bool) -> list[tuple[int, float]]:
        notes = zip(melody.notes.midi, melody.notes.duration, strict=True)
        return [(midi + semitones, with_lengths * duration / melody.ticks) for midi, duration in notes]

    # Lengths tell repeated notes apart, but an edit may have doubled them all.
    readings = [
        SequenceMatcher(None, spelled(old, 0, timed), spelled(new, semitones, timed), autojunk=False)
        for semitones in _transpositions(old.notes.midi, new.notes.midi)
        for timed in (True, False)
    ]
    for _, start, stop, new_start, new_stop in max(readings, key=SequenceMatcher.ratio).get_opcodes():
        yield from zip(range(start, stop), range(new_start, new_stop), strict=False)


def _transpositions(old: Sequence[int], new: Sequence[int]) -> list[int]:
    """What may bring the new pitches onto the old: nothing, or what does so at an end or where most alike."""
    intervals = ([after - before for before, after in pairwise(pitches)] for pitches in (old, new))
    ours, theirs, _ = SequenceMatcher(
        None, next(intervals), next(intervals), autojunk=False
    ).find_longest_match()
    return list(dict.fromkeys([0, old[ours] - new[theirs], old[0] - new[0], old[-1] - new[-1]]))


def _filled(count: int, fixed: Mapping[int, int], guessed: Sequence[int] = ()) -> list[Place]:
    """Rising places for `count` things. One that is not fixed gets its guess if it fits, or a new column."""
    anchors, places = sorted(fixed), list[Place]()
    for index in range(count):
        following = bisect_left(anchors, index)
        low = places[-1] if places else -1
        high = fixed[anchors[following]] if following < len(anchors) else float("inf")
        if index in fixed:
            places.append(fixed[index])
        elif guessed and low < guessed[index] < high:
            places.append(guessed[index])
        elif following == 0 and anchors:  # an added upbeat stands just before the first note
            places.append(max(low, fixed[anchors[0]] - 1) + Fraction(1, count + 1))
        else:
            places.append(low + Fraction(1, count + 1))
    return places


def _grafted(
    melodies: Mapping[str, Melody], kept: dict[str, list[int]], rows: dict[str, list[int]]
) -> dict[str, list[int]]:
    added = [name for name in rows if name not in kept]
    names = [*kept, *added]
    guide = dict(zip(names, _aligned([melodies[name] for name in names], list(kept.values())), strict=True))
    votes = Counter[tuple[int, int]]()
    for name, own in rows.items():
        for pair in zip(own, guide[name], strict=True):
            votes[pair] += _KNOWN_OUTWEIGHS if name in kept else 1
    joined: list[tuple[int, int]] = []  # rising on both sides
    for (old, new), _ in votes.most_common():
        place = bisect_left(joined, (old, new))
        before, after = joined[max(place - 1, 0) : place], joined[place : place + 1]
        if all(a < old and b < new for a, b in before) and all(a > old and b > new for a, b in after):
            joined.insert(place, (old, new))
    becomes = _filled(max(own[-1] for own in rows.values()) + 1, dict(joined))
    merged = [*(guide[name] for name in kept), *([becomes[old] for old in rows[name]] for name in added)]
    return dict(zip(names, renumbered(merged), strict=True))
