"""Fits `align`, `family` and the confidence in a suggested norm, each on the results of those before it.

A first `align` never sees a quarter of the tune families, so that the confidence can be fitted on scores
that it has not learnt. It then goes on learning from all of them. `family` is fitted on the scores of both.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from corpus.notation.melody import Melody
from fitting.family import draw_queries, fit_family
from fitting.norms import draw_cases, fit_norms
from fitting.notes import fit_notes
from fitting.samples import Pool
from similarity.alignment.network import Network
from testbed.meertens import numbered


def fit_search(
    melodies: Sequence[Melody], names: list[str], steps: int, collections: int
) -> dict[str, Network]:
    """What `weights.json` holds, from each melody's norm name."""
    norms = numbered(names)
    held = np.array([crc32(name.partition("_")[0].encode()) % 4 == 0 for name in names])
    seen, unseen = (([melodies[m] for m in np.flatnonzero(part)], norms[part]) for part in (~held, held))
    first = fit_notes(*seen, steps)
    notes, scoring = final = fit_notes(melodies, norms, steps * 3 // 2, first)
    queries = [
        draw_queries(Pool.of(*known, aligner), collections // 2, seed)
        for seed, (known, aligner) in enumerate([(seen, first), ((melodies, norms), final)])
    ]
    family = fit_family(*map(np.concatenate, zip(*queries, strict=True)), steps=8 * collections)
    cases = list(draw_cases(Pool.of(*unseen, first), family, collections))
    confidence = fit_norms(cases, steps=8 * collections)
    networks = {"notes": notes, "scoring": [np.array(scoring)], "family": family, "norms": confidence}
    return {name: [np.round(np.float64(layer), 4) for layer in network] for name, network in networks.items()}
