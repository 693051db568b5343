"""Fit the shipped weights on the `fit` split of mtc-fs-inst, in the folder that TUNEKIN_TEST_DATA names.

The norms and lines are those of the Meertens Institute's specialists (Meertens Tune Collections,
CC BY-NC-SA 3.0). Each fit takes a few minutes, and then replaces its file of weights.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from corpus.notation.lines import proposal
from fitting.discovery import all_link_scores, as_json, fit_discovery
from fitting.lines import fit_lines, versions
from fitting.matches import fit_matches, prepare_norms
from fitting.search import fit_search
from similarity.alignment import network
from similarity.clustering import merging
from similarity.matching import chances
from testbed.lines import split_files
from testbed.meertens import numbered, read_labelled


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fitting", description=__doc__)
    fits = parser.add_subparsers(dest="fit", required=True)
    search = fits.add_parser("search", help="`align`, `family` and the confidence in a suggested norm")
    search.add_argument("--steps", type=int, default=2200, help="for `align`")
    search.add_argument("--collections", type=int, default=310, help="drawn for each of the other two")
    search.add_argument("--out", type=Path, default=network.WEIGHTS)
    lines = fits.add_parser("lines", help="the proposal of lines")
    lines.add_argument("--epochs", type=int, default=5)
    lines.add_argument("--out", type=Path, default=proposal.WEIGHTS)
    discovery = fits.add_parser("discovery", help="the clustering that proposes norms; run it after `search`")
    discovery.add_argument("--collections", type=int, default=60, help="drawn for each of four passes")
    discovery.add_argument("--out", type=Path, default=merging.WEIGHTS)
    matches = fits.add_parser("matches", help="matched notes and the multiple alignment")
    matches.add_argument("--rounds", type=int, default=2, help="of aligning the norms and learning from that")
    matches.add_argument("--steps", type=int, default=600, help="for each model in a round")
    matches.add_argument("--out", type=Path, default=chances.WEIGHTS)
    options = parser.parse_args()
    if options.fit == "search":
        networks = fit_search(*read_labelled("fit"), options.steps, options.collections)
        text = json.dumps(networks, separators=(",", ":"), default=np.ndarray.tolist)
        options.out.write_text(text + "\n", "utf-8")
    elif options.fit == "discovery":
        melodies, names = read_labelled("fit")
        model = fit_discovery(*all_link_scores(melodies), numbered(names), options.collections)
        options.out.write_text(as_json(model), "utf-8")
    elif options.fit == "matches":
        models = fit_matches(prepare_norms(*read_labelled("fit")), options.rounds, options.steps)
        options.out.write_text(json.dumps(models, separators=(",", ":"), default=np.ndarray.tolist) + "\n")
    else:
        weights = fit_lines([versions(name, data) for name, data, _ in split_files("fit")], options.epochs)
        halved = {name: values.astype(np.float16) for name, values in weights.items()}
        np.savez_compressed(options.out, allow_pickle=False, **halved)


if __name__ == "__main__":
    main()
