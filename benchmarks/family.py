"""How well `align` and `family` rank relatives, and how true the confidence in a suggested norm is.

Nothing here was fitted on `mtc-ann` or on the `test` split. Name the parts to run; each takes a few minutes.
"""

import argparse
from collections.abc import Callable, Sequence

import numpy as np

from corpus.notation.lines.proposal import propose_lines
from corpus.notation.melody import Melody
from corpus.notation.repeats import played
from corpus.notation.sources import find_sources
from fitting.norms import draw_cases
from fitting.notes import Aligner
from fitting.samples import Pool, draw_with_strangers
from groundwork.processes import usable_cores
from similarity.alignment.family import Candidates, family_row, rank_relatives
from similarity.alignment.linking import find_neighbours
from similarity.alignment.network import fitted
from similarity.alignment.norms import likeliest_norms
from similarity.alignment.scores import align_scores, fitted_scoring
from similarity.alignment.tracks import encode_folded, encode_swapped
from similarity.evaluation.retrieval import evaluate, mean_metrics, truth_from_norms
from similarity.measures import MEASURES
from testbed.meertens import numbered, read_labelled
from testbed.rewriting import REWRITINGS, pitches_only, without_meter
from testbed.shared_data import shared_data

LIBMUSICAL = {"mtc-ann": (0.864, 0.978), "test": (0.793, 0.913)}  # measured once, apart from this script
ROUNDS = 7  # so that about 15% of the melodies are rewritten at a time


def _rank(name: str, melodies: Sequence[Melody], norms: list[str]) -> None:
    for measure in ("align", "family"):
        result = evaluate(MEASURES[measure].prepare(melodies), truth_from_norms(norms))
        print(f"{name}, {measure}: MAP {result['map']:.4f}, top hit {result['p@1']:.4f}", flush=True)


def _test_pool() -> Pool:
    melodies, norms = read_labelled("test")
    return Pool.of(melodies, numbered(norms), Aligner(fitted("notes"), fitted_scoring()))


def ranking() -> None:
    """Each collection on its own."""
    for name, (mean, top) in LIBMUSICAL.items():
        print(f"{name}, libmusical: MAP {mean}, top hit {top}")
        _rank(name, *read_labelled(name))


def sources() -> None:
    """MTC-ANN as poorer sources would have it."""
    melodies, norms = read_labelled("mtc-ann")
    _rank("half without a meter", [without_meter(m) if n % 2 else m for n, m in enumerate(melodies)], norms)
    _rank("lines proposed", [propose_lines(m.with_lines([])) for m in melodies], norms)
    _rank("all pitches only", [pitches_only(m) for m in melodies], norms)


def _map_when_rewritten(pool: Pool, rewrite: Callable[[Melody], Melody]) -> float:
    order, precisions = np.random.default_rng(0).permutation(len(pool.norms)), []
    for some in np.array_split(order, ROUNDS):
        chosen = np.concatenate([some, np.setdiff1d(order, some)])
        collection = pool.collection(chosen, [rewrite(pool.melodies[m]) for m in some])
        truth, encoded = truth_from_norms(collection.norms.tolist()), collection.encoded
        queries = np.array([query for query in truth if query < len(some)])
        aligned = align_scores(encoded, queries, encoded, np.arange(len(encoded)))
        rows = (
            (q, family_row(collection.candidates(q), row)) for q, row in zip(queries, aligned, strict=True)
        )
        precisions += [mean_metrics(rows, truth)["map"]] * len(queries)
    return np.mean(precisions)


def rewritten() -> None:
    """A seventh of the `test` split at a time is rewritten, and those melodies are the queries."""
    pool = _test_pool()
    plain = _map_when_rewritten(pool, lambda melody: melody)
    print(f"as it is: MAP {plain:.4f}")
    for name, rewrite in REWRITINGS.items():
        found = _map_when_rewritten(pool, rewrite)
        print(f"{name}: MAP {found:.4f}, loses {plain - found:.4f}", flush=True)


def twins() -> None:
    """The Nottingham jigs against their MIDI files, in which the repeats are played out."""
    book, midi = (
        {r.id: r.melody for source in find_sources([shared_data(name)]) for r in source.read() if r.melody}
        for name in ("nottingham/jigs.abc", "nottingham/played.zip")
    )
    pairs = [
        (melody, midi[other]) for name, melody in book.items() if (other := name.replace("-", "")) in midi
    ]

    def heard(melody: Melody) -> tuple:
        return melody.notes.midi, (np.diff(melody.notes.onset) / melody.ticks).tolist()

    same = np.array([heard(played(ours)) == heard(theirs) for ours, theirs in pairs])
    for measure in ("align", "family"):
        scorer = MEASURES[measure].prepare([melody for pair in pairs for melody in pair])
        scores = scorer.pairs(np.arange(0, 2 * len(pairs), 2), np.arange(1, 2 * len(pairs), 2))
        print(f"{measure}: {np.sum(scores[same] == 1)} of {same.sum()} pairs with the same notes score 1")
        print(f"{measure}: the {np.sum(~same)} other pairs have a median of {np.median(scores[~same]):.3f}")


def calibration() -> None:
    """The confidence in the first suggested norm, against how often it is right."""
    answers = []
    for found, labels, norm in draw_cases(_test_pool(), fitted("family"), 100):
        candidates = likeliest_norms(found, labels)
        choices = [(1 - sum(one.confidence for one in candidates), None)]
        confidence, answer = max(choices + [(c.confidence, c.norm) for c in candidates], key=lambda c: c[0])
        answers.append((confidence, answer == norm, answer is None))
    confidence, right, none = np.array(answers).T
    print(
        f"{len(answers):,} simulated unclassified melodies: the first answer is right for {right.mean():.1%}"
    )
    for kind, chosen in (("a norm", none == 0), ("no norm fits", none == 1)):
        band, error = np.digitize(confidence, [0.7, 0.9, 0.97]), 0.0
        for within in (chosen & (band == one) for one in np.unique(band[chosen])):
            said, found = confidence[within].mean(), right[within].mean()
            error += abs(said - found) * within.sum() / chosen.sum()
            print(f"  {kind}: confidence {said:.1%}, right {found:.1%}, of {within.sum():,}")
        print(f"  {kind}: expected calibration error {error:.3f}")


def strangers() -> None:
    """A melody's best score in small collections where all but a few melodies have close relatives."""
    best: dict[bool, list[float]] = {True: [], False: []}
    for collection in draw_with_strangers(_test_pool(), 200, np.random.default_rng(0)):
        alone = collection.alone
        for query in [*np.flatnonzero(alone), np.flatnonzero(~alone)[-1]]:
            best[alone[query]].append(rank_relatives(collection.candidates(query)).family_scores[0])
    for kind, scores in ("without a relative", best[True]), ("with one", best[False]):
        print(f"{len(scores)} melodies {kind}: {np.mean(np.array(scores) > 0.6):.1%} score over 0.6")


def _among_all(**options: int) -> None:
    (melodies, norms), wanted = read_labelled("all"), set(read_labelled("test")[1])
    encoded, truth = encode_folded(melodies), truth_from_norms([n if n in wanted else "" for n in norms])
    neighbours = find_neighbours(encoded, threads=usable_cores(), **options)
    found = (
        Candidates.of(query, neighbours, encoded, encode_swapped([melodies[query]])[0]) for query in truth
    )
    result = mean_metrics(((one.nodes[0], family_row(one, np.zeros(len(encoded)))) for one in found), truth)
    print(f"MAP {result['map']:.4f}, top hit {result['p@1']:.4f}")


def everything() -> None:
    """The `test` melodies as queries among all 15,493, with only their candidates ranked."""
    _among_all()


def shortlist() -> None:
    """The same from a shortlist of one melody in a hundred, as a very large collection has."""
    _among_all(exhaustive=400, shortlist=155)


PARTS = {
    part.__name__: part
    for part in (ranking, everything, shortlist, rewritten, sources, twins, calibration, strangers)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=[*PARTS, "all"])
    chosen = parser.parse_args().parts
    for part in PARTS.values() if "all" in chosen else map(PARTS.get, chosen):
        print(part.__doc__, flush=True)
        part()


if __name__ == "__main__":
    main()
