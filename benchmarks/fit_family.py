"""Fits the weights of `align`, `family` and the norm suggestions on the `fit` split of mtc-fs-inst.

The norms are those of the Meertens Institute's specialists (Meertens Tune Collections, CC BY-NC-SA 3.0).
A quarter of the tune families is held out from `align` and `family`, and the confidence is fitted on these.
It takes a few minutes, and replaces `similarity/alignment/weights.json`.
"""

import argparse
import json
from zlib import crc32

import numpy as np

from benchmarks.fitting.family import draw_queries, fit_family
from benchmarks.fitting.norms import draw_cases, fit_norms
from benchmarks.fitting.notes import fit_notes
from benchmarks.meertens import numbered, read_labelled
from similarity.alignment.network import WEIGHTS, Network, fitted
from similarity.measures import MEASURES
from similarity.measures.blocks import score_matrix


def save(name: str, network: Network) -> None:
    weights = json.loads(WEIGHTS.read_text("utf-8"))
    weights[name] = [np.round(np.asarray(layer, float), 4).tolist() for layer in network]
    WEIGHTS.write_text(json.dumps(weights, separators=(",", ":")) + "\n", "utf-8")
    fitted.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2000, help="for `align`; with 0 its weights are kept")
    parser.add_argument("--collections", type=int, default=400, help="drawn for each of the other two")
    options = parser.parse_args()
    melodies, names = read_labelled("fit")
    norms, lengths = numbered(names), np.array([len(melody) for melody in melodies])
    held = np.array([crc32(name.partition("_")[0].encode()) % 4 == 0 for name in names])
    if options.steps:
        network, scoring = fit_notes(
            [melodies[m] for m in np.flatnonzero(~held)], norms[~held], options.steps
        )
        save("notes", network)
        save("scoring", [np.array(scoring)])
    scores = score_matrix(MEASURES["align"].prepare(melodies), symmetric=True)
    queries = draw_queries(scores[~held][:, ~held], norms[~held], lengths[~held], options.collections)
    save("family", fit_family(*queries))
    cases = draw_cases(
        scores[held][:, held], norms[held], lengths[held], fitted("family"), options.collections
    )
    save("norms", fit_norms(list(cases)))


if __name__ == "__main__":
    main()
