"""Finds for each gap between notes the other gap that lies in the most similar passage.

Passages are compared in four ways: by the notes after the gap, by the pitches before it, by the notes around
it and by the rhythm around it. Sorted like words, each stands next to the one that it matches longest.
"""

import numpy as np
from numpy.typing import NDArray

_REACH = 16  # notes, in the longest passage
_AFTER = np.arange(_REACH + 1).clip(0, 11)  # a shorter passage fills up with its last note
_AROUND = np.column_stack([_AFTER, -1 - _AFTER]).ravel()[np.arange(_REACH + 1).clip(0, _REACH - 1)]
_PLACES = _REACH + np.array([_AFTER, -1 - _AFTER, _AROUND, _AROUND])[:, None]
_COUNTED = np.arange(_REACH + 1) < np.array([12, 12, _REACH, _REACH])[:, None, None]
_WAYS = np.arange(4)[:, None]
_ENDS = np.array([[0], [-1], [0], [0]])  # the end of the melody whose passage each way compares with
_ZERO = 2**15  # passages sort as unsigned numbers


def echoes(midi: NDArray, rhythm: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """With a row for each way: the other gap or -1, how many notes match, and how many match an end's."""
    count = len(midi) + 1
    tune = midi + 256 * rhythm
    symbols = np.empty((4, count + 2 * _REACH), np.int16)
    symbols[:, :_REACH], symbols[:, -_REACH - 1 :] = -1, -2
    symbols[:, _REACH : -_REACH - 1] = tune, midi, tune, rhythm
    places = _WAYS[:, None] * symbols.shape[1] + _PLACES + np.arange(count)[:, None]
    passages = (symbols.view(np.uint16) + _ZERO).astype(">u2").take(places)
    order = passages.view(f"S{2 * _REACH + 2}")[..., 0].argsort(kind="stable")
    flat = order + _WAYS * count
    ordered = passages.reshape(4 * count, -1).take(flat, 0)
    shared = np.zeros((4, count + 1), int)
    shared[:, 1:-1] = _matching(ordered[:, 1:], ordered[:, :-1])
    earlier, later = shared[:, :-1], shared[:, 1:]
    echo, matched = np.empty((2, 4, count), int)
    echo.put(flat, order.take(np.arange(4 * count) + np.where(later > earlier, 1, -1).ravel(), mode="clip"))
    matched.put(flat, np.maximum(earlier, later))
    return np.where(matched > 2, echo, -1), matched, _matching(passages, passages[_WAYS, _ENDS])


def _matching(passages: NDArray, others: NDArray) -> NDArray:
    """For how many notes they agree from their start."""
    return ((passages == others) & _COUNTED).argmin(axis=-1)
