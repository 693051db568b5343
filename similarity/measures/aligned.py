"""The measures that rest on `similarity.alignment`, which is imported only when one of them is used."""

from collections.abc import Callable

import numpy as np

from similarity.measures.registry import measure
from similarity.measures.scorer import Indexes, Melodies, Scorer, Scores


class _ByRows(Scorer):
    """From a function that scores each of some queries against each of some targets."""

    def __init__(self, lengths: Indexes, rows: Callable[[Indexes, Indexes], Scores]) -> None:
        self.size, self.lengths, self._rows = len(lengths), lengths, rows

    def pairs(self, queries: Indexes, targets: Indexes) -> Scores:
        firsts = np.flatnonzero(np.diff(queries, prepend=-1))
        runs = zip(firsts, np.split(targets, firsts)[1:], strict=True)
        return np.concatenate([np.empty(0), *(self._rows(queries[[first]], run)[0] for first, run in runs)])

    def block(self, queries: Indexes, targets: Indexes | None = None) -> Scores:
        return self._rows(queries, np.arange(self.size) if targets is None else targets)


@measure("align")
def align(melodies: Melodies) -> Scorer:
    """The best note-by-note alignment, in any key, from 0 to 1.

    A match counts by how near the pitches are, and by how alike the two notes are in metric weight, length,
    place in the line and melodic context. A repeated section counts once. The weights were fitted on the
    Meertens Tune Collections.
    """
    from similarity.alignment.scores import scores_within
    from similarity.alignment.tracks import encode_folded

    encoded = encode_folded(melodies)
    return _ByRows(encoded.lengths, scores_within(encoded))


@measure("family", symmetric=False, contextual=True)
def family(melodies: Melodies) -> Scorer:
    """The default ranking: how likely two melodies are to be relatives, from 0 to 1.

    It weighs `align` against what else the two melodies resemble, and against the variants that link them.
    So it depends on the whole collection, but it reads no labels.
    """
    from similarity.alignment.family import Candidates, family_row
    from similarity.alignment.linking import find_neighbours
    from similarity.alignment.scores import align_scores
    from similarity.alignment.tracks import encode_folded, encode_swapped

    encoded, swapped = encode_folded(melodies), encode_swapped(melodies)
    neighbours = find_neighbours(encoded)

    def rows(queries: Indexes, targets: Indexes) -> Scores:
        scores = np.zeros((len(queries), len(encoded)))
        scores[:, targets] = align_scores(encoded, queries, encoded, targets)
        for query, row in zip(queries, scores, strict=True):
            row[:] = family_row(Candidates.of(query, neighbours, encoded, swapped[query]), row)
        return scores[:, targets]

    return _ByRows(encoded.lengths, rows)
