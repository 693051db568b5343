"""The compiled parts: the sum over all alignments of a pair, and the best chain through a set of columns.

An alignment is a rising chain of matched notes. Its odds are the product of those of its matches and of its
steps. `steps[k]` is for passing over k notes of one melody, and the last for passing over any of both.
"""

import numpy as np

from similarity.compiling import compiled

SHORT = 4  # steps that pass over 0 to 3 notes have odds of their own
_FLOOR = 1e-130  # keeps sums clear of subnormal numbers, which are slow

_compiled = compiled(error_model="numpy", fastmath={"contract", "reassoc"})


@_compiled
def match_odds(ours: np.ndarray, theirs: np.ndarray, traits: int, odds: np.ndarray) -> np.ndarray:
    """For each pair of notes, the product of what their first `traits` traits select from `odds`."""
    cells = np.ones((ours.shape[1], theirs.shape[1]))
    for i in range(ours.shape[1]):
        row = cells[i]
        for trait in range(traits):
            own, other = odds[ours[trait, i] :], theirs[trait]
            for j in range(len(row)):
                row[j] *= own[other[j]]
    return cells


@_compiled
def _arrivals(cells: np.ndarray, steps: np.ndarray, backwards: np.bool_) -> tuple[np.ndarray, np.ndarray]:
    """The summed odds of all chains that lead to each pair of notes, and the logarithm of each row's unit.

    The last row and column stand for the end of both melodies.
    """
    rows, width = cells.shape
    arrivals, units = np.empty((rows + 1, width + 1)), np.zeros(rows + 1)
    recent = np.zeros((SHORT, width + SHORT))  # the chains that end in each of the last rows
    worth = np.zeros(SHORT)  # those rows' units, newest first, in the present one
    before = np.ones(width + 1)  # the chains that end anywhere above and to the left
    recent[0, SHORT - 1] = worth[0] = 1
    for i in range(rows + 1):
        arriving, last = arrivals[i], recent[i % SHORT]
        a0, a1, a2, a3 = last[3:], last[2:], last[1:], last
        b1, b2, b3 = recent[(i - 1) % SHORT, 3:], recent[(i - 2) % SHORT, 3:], recent[(i - 3) % SHORT, 3:]
        s0, s1, s2, s3 = steps[0] * worth[0], steps[1] * worth[0], steps[2] * worth[0], steps[3] * worth[0]
        t1, t2, t3, far = steps[1] * worth[1], steps[2] * worth[2], steps[3] * worth[3], steps[4] * worth[0]
        for j in range(width + 1):
            across = s0 * a0[j] + s1 * a1[j] + s2 * a2[j] + s3 * a3[j]
            arriving[j] = across + t1 * b1[j] + t2 * b2[j] + t3 * b3[j] + far * before[j]
        if i == rows:
            break
        ending, own = recent[(i + 1) % SHORT, SHORT:], cells[rows - 1 - i if backwards else i]
        recent[(i + 1) % SHORT, SHORT - 1] = 0
        total, scale, later = _FLOOR, worth[0], before[1:]
        before[0] = before[0] * scale + total
        for j in range(width):
            ending[j] = arriving[j] * own[np.uintp(width - 1 - j if backwards else j)]
            total += ending[j]
            later[j] = later[j] * scale + total
        for age in range(SHORT - 1, 0, -1):
            worth[age] = worth[age - 1] / before[width]
        worth[0], units[i + 1] = 1 / before[width], units[i] + np.log(before[width])
    return arrivals, units


@_compiled
def log_odds(cells: np.ndarray, steps: np.ndarray) -> float:
    """The logarithm of the summed odds of all alignments."""
    arrivals, units = _arrivals(cells, steps, np.bool_(False))
    return np.log(arrivals[-1, -1]) + units[-1]


@_compiled
def likely_matches(
    cells: np.ndarray, steps: np.ndarray, least: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pairs of notes whose share of all alignments' odds is above `least`: ours, theirs, that share."""
    rows, width = cells.shape
    forward, forward_units = _arrivals(cells, steps, np.bool_(False))
    backward, backward_units = _arrivals(cells, steps, np.bool_(True))
    whole = np.log(forward[-1, -1]) + forward_units[-1]
    room, count = rows * width, 0
    ours, theirs, chances = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.float32)
    for i in range(rows):
        unit = np.exp(min(forward_units[i] + backward_units[rows - 1 - i] - whole, 700))
        ahead, own, behind = forward[i], cells[i], backward[rows - 1 - i]
        for j in range(width):
            chance = ahead[j] * own[j] * behind[np.uintp(width - 1 - j)] * unit
            if chance > least:
                ours[count], theirs[count], chances[count] = i, j, min(chance, 1)
                count += 1
    return ours[:count].copy(), theirs[:count].copy(), chances[:count].copy()


@_compiled
def best_chain(
    starts: np.ndarray, others: np.ndarray, chances: np.ndarray, columns: np.ndarray, width: int
) -> np.ndarray:
    """For each note a column, or -1: the rising chain that joins the most chances.

    Note n may match `others[starts[n]:starts[n + 1]]`, which stand in `columns` unless that is -1.
    Only columns with a chance are visited, with the best chain to the left of each in a Fenwick tree.
    """
    room = starts[-1] - starts[0] + 1
    note_of, column_of, previous = (
        np.empty(room, np.int64),
        np.empty(room, np.int64),
        np.empty(room, np.int64),
    )
    totals, votes, tree = np.zeros(room), np.zeros(width), np.zeros(width + 1, np.int64)
    count, best = 1, 0  # entry 0 is the empty chain
    for note in range(len(starts) - 1):
        first = count
        for link in range(starts[note], starts[note + 1]):
            column = columns[others[link]]
            if column >= 0:
                if votes[column] == 0:
                    note_of[count], column_of[count] = note, column
                    count += 1
                votes[column] += chances[link]
        for entry in range(first, count):
            at, left = column_of[entry], 0
            while at > 0:
                if totals[tree[at]] > totals[left]:
                    left = tree[at]
                at -= at & -at
            previous[entry], totals[entry] = left, totals[left] + votes[column_of[entry]]
            votes[column_of[entry]] = 0
        for entry in range(first, count):
            at = column_of[entry] + 1
            while at <= width:
                if totals[entry] > totals[tree[at]]:
                    tree[at] = entry
                at += at & -at
            if totals[entry] > totals[best]:
                best = entry
    chain = np.full(len(starts) - 1, -1, np.int64)
    while best:
        chain[note_of[best]], best = column_of[best], previous[best]
    return chain
