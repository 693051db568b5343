"""Approximate matching of a figure in 64 melodies at a time.

A word holds one bit for each of 64 melodies, and the words of such a group follow each other note by note.
A plane is a row of words that marks the notes with some property, such as "reached by a third upwards".
`planes[0]` describes the step to a note from the one before, and `planes[1]` from the one before that.

A figure's `steps[note, span]` names three planes, which must all hold. For its first note, `steps[0, 0]`
says where it may begin. A change replaces, adds or drops one note between two that match.
"""

import numpy as np
from numba import njit, uint64

from similarity.compiling import compiled

MOST_CHANGES = 2
MARGIN = 2  # empty words before the first group, so that looking back stays inside the array


@njit(inline="always")
def _holds(planes: np.ndarray, span: int, named: np.ndarray, word: int | np.uint64) -> int:
    return planes[span, named[0], word] & planes[span, named[1], word] & planes[span, named[2], word]


@compiled()
def follow(planes: np.ndarray, steps: np.ndarray, reached: np.ndarray) -> None:
    """Given where the figure begins, in `reached[0, 0]`, marks in `reached[n, c]` where its note n can fall
    after at most c changes.
    """
    words = planes.shape[2]
    for changes in range(1, MOST_CHANGES + 1):
        for place in range(words):
            reached[0, changes, place] = reached[0, 0, place]
    for note in range(1, len(steps)):
        one, two = steps[note, 0], steps[note, 1]
        last, before, now = reached[note - 1], reached[max(note - 2, 0)], reached[note]
        for place in range(words - MARGIN):
            word, back, twice = uint64(place + 2), uint64(place + 1), uint64(place)
            same, added = _holds(planes, 0, one, word), _holds(planes, 1, one, word)
            dropped, replaced = _holds(planes, 0, two, word), _holds(planes, 1, two, word)
            now[0, word] = last[0, back] & same
            for changes in range(1, MOST_CHANGES + 1):
                now[changes, word] = (
                    last[changes, back] & same
                    | last[changes - 1, twice] & added
                    | before[changes - 1, back] & dropped
                    | before[changes - 1, twice] & replaced
                )


@compiled()
def find_holders(
    planes: np.ndarray, groups: np.ndarray, figures: np.ndarray, lengths: np.ndarray, endings: np.ndarray
) -> np.ndarray:
    """`[f, n, c, e, group]`: the melodies that hold figure f up to its note n, with at most c changes, and
    ending in the plane `endings[e]`. `groups` has each group's first word, followed by the end.
    """
    shape = (len(figures), figures.shape[1], MOST_CHANGES + 1, len(endings), len(groups) - 1)
    holders = np.zeros(shape, np.uint64)
    reached = np.zeros((figures.shape[1], MOST_CHANGES + 1, planes.shape[2]), np.uint64)
    for figure in range(len(figures)):
        steps = figures[figure, : lengths[figure]]
        for word in range(planes.shape[2]):
            reached[0, 0, word] = _holds(planes, 0, steps[0, 0], word)
        follow(planes, steps, reached)
        for note in range(2, len(steps)):
            for changes in range(MOST_CHANGES + 1):
                row = reached[note, changes]
                for ending in range(len(endings)):
                    allowed = planes[0, endings[ending]]
                    for group in range(len(groups) - 1):
                        found = uint64(0)
                        for word in range(uint64(groups[group]), uint64(groups[group + 1])):
                            found |= row[word] & allowed[word]
                        holders[figure, note, changes, ending, group] = found
    return holders


@compiled()
def fill_planes(notes: np.ndarray, sizes: np.ndarray, groups: np.ndarray, planes: np.ndarray) -> None:
    """From the described notes of melodies of these sizes, one after the other."""
    row = 0
    for melody in range(len(sizes)):
        bit, first = uint64(1) << uint64(melody % 64), groups[melody // 64]
        for word in range(first, first + sizes[melody]):
            for column in range(notes.shape[1]):
                planes[int(3 <= column < 6), notes[row, column], word] |= bit
            row += 1
