"""Local alignment (Smith and Waterman) with affine gaps: one cell of the table, and the way back through it.

Matched notes form runs. Between two runs, each skipped note costs `skip`, and the new run costs the entry of
both its first notes. The table has a row for each note of the query and a column for each of the target, and
is filled column by column. A cell holds two scores: `run`, of the best alignment that matches its two notes,
and `so_far`, of the best that ends by them.

Scores are vectors of whole numbers of any width. No cost is negative.
"""

from typing import Any

import numpy as np
from numba import njit

from similarity.vectors import if_greater, larger, less_or_zero, load, store

_CONTINUES, _STARTS, _MATCHED, _ABOVE, _BEST = 1, 2, 4, 8, 16  # the bits of a step in the trace

# Down a column: `run` and `so_far` of the cell diagonally before, `so_far` of the one above, the best yet.
Carried = tuple[Any, Any, Any, Any]


@njit(inline="always")
def fill_cell(
    state: np.ndarray, row: int, carried: Carried, gain: Any, entry: Any, skip: Any
) -> tuple[Carried, Any]:
    """Takes a row of `state` to the next column. Returns what the row below needs, and the trace's step."""
    run_before, so_far_before, above, best = carried
    run_left, left = load(state, 2 * row), load(state, 2 * row + 1)
    after_gap = less_or_zero(so_far_before, entry)
    run = larger(run_before, after_gap) + gain
    skipped = less_or_zero(larger(left, above), skip)
    step = if_greater(run_before, after_gap, _CONTINUES, if_greater(after_gap, 0, 0, _STARTS))
    step += if_greater(skipped, run, if_greater(above, left, _ABOVE, 0), _MATCHED)
    step += if_greater(run, best, _BEST, 0)
    so_far = larger(run, skipped)
    store(state, 2 * row, run)
    store(state, 2 * row + 1, so_far)
    return (run_left, left, so_far, larger(run, best)), step


@njit(nogil=True, error_model="numpy")
def trace_back(steps: np.ndarray, matches: np.ndarray) -> None:
    """From one lane's steps, by column: writes the target's note for each of the query's that matches."""
    count, cell = len(matches), len(steps) - 1
    while cell >= 0 and not steps[cell] & _BEST:
        cell -= 1
    j, i = divmod(cell, count)
    in_run = True
    while i >= 0 and j >= 0:
        step = steps[j * count + i]
        if in_run or step & _MATCHED:
            matches[i] = j
            if step & _STARTS:
                break
            i, j, in_run = i - 1, j - 1, step & _CONTINUES != 0
        elif step & _ABOVE:
            i -= 1
        else:
            j -= 1
