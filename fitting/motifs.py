"""Tries other settings of the search for motifs beside the shipped ones, on the `fit` split of mtc-fs-inst.

No marked motifs take part. Motifs are found in half of each norm of ten or more melodies, and judged by the
other half in two ways, each an average precision:

finding  Ranking unseen melodies by the motifs that they hold, with the best motifs up to 6, 12 and 24 notes
         in all, so that a longer motif has to earn its notes. The mean over those three and over the norms.
keeping  Ranking notes by the best motif that covers them, against the notes whose pitch three in four of the
         unseen melodies keep in an alignment.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from corpus.notation.melody import Melody
from similarity.characteristic.finding import SETTINGS, choose_motifs, describe_all, same_pitch
from similarity.characteristic.matching import BitPlanes
from similarity.features.subsets import average_precision
from testbed.meertens import read_labelled
from testbed.motifs import best_cover

BUDGETS = (6, 12, 24)
OTHERS = 1024  # by which rarity is judged, and as many again among which the unseen melodies are sought
TRIED = {
    "length_power": (0.0, 1.0),
    "stability_power": (0.0, 1.0, 4.0),
    "longest": (5, 10),
    "overlap": (0.5,),
    "fewest_notes": ((3, 99, 99), (3, 4, 99), (3, 5, 8)),
}


def trials(melodies: Mapping[str, Melody], norms: Mapping[str, str]) -> Iterator[tuple[str, float, float]]:
    by_norm = defaultdict(list)
    for melody in np.random.default_rng(0).permutation(sorted(melodies)).tolist():
        by_norm[norms[melody]].append(melody)
    halves = [
        (own[: min(12, len(own) // 2 + 1)], own[::-1][:4]) for own in by_norm.values() if len(own) >= 10
    ]
    rest = [melody for own in by_norm.values() if len(own) < 10 for melody in own][: 2 * OTHERS]
    unseen = [melody for _, own in halves for melody in own] + rest[OTHERS:]
    described = describe_all(
        {m: melodies[m] for m in (*rest, *(m for two in halves for m in two[0] + two[1]))}
    )
    sample, sought = (BitPlanes({m: described[m] for m in some}) for some in (rest[:OTHERS], unseen))
    stability, kept = {}, {}
    for seen, hidden in halves:
        for melody, same in zip(seen, same_pitch([melodies[m] for m in seen]), strict=True):
            stability[melody] = (same.sum(axis=0) - 1) / (len(seen) - 1)
        for melody, same in zip(seen, same_pitch([melodies[m] for m in seen + hidden]), strict=False):
            kept[melody] = same[len(seen) :].mean(axis=0) >= 0.75
    for change in [{}, *({name: value} for name, values in TRIED.items() for value in values)]:
        settings, finding, everywhere = SETTINGS._replace(**change), [], []
        for seen, hidden in halves:
            members = {melody: described[melody] for melody in seen}
            motifs = choose_motifs(members, {m: stability[m] for m in seen}, sample, settings)
            everywhere += motifs
            scores, precisions = dict.fromkeys(unseen, 0.0), [0.0]
            for motif in motifs[:8]:
                for melody in {one.melody for one in sought.locate(motif.figure)}:
                    scores[melody] += motif.score
                precisions.append(_precision(scores, hidden))
            spent = np.cumsum([0, *(motif.figure.notes for motif in motifs[:8])])
            finding.append(np.interp(BUDGETS, spent, precisions))
        cover = best_cover(everywhere, {melody: len(own) for melody, own in kept.items()})
        truth = np.concatenate(list(kept.values()))
        yield (
            str(change or "as shipped"),
            float(np.mean(finding)),
            average_precision(cover[truth], cover[~truth]),
        )


def _precision(scores: Mapping[str, float], members: Sequence[str]) -> float:
    values, is_member = np.array(list(scores.values())), np.array([melody in members for melody in scores])
    return average_precision(values[is_member], values[~is_member])


def main() -> None:
    melodies, norms = read_labelled("fit")
    ids = [f"{number:05}" for number in range(len(melodies))]
    print("finding keeping    sum")
    for name, finding, keeping in trials(
        dict(zip(ids, melodies, strict=True)), dict(zip(ids, norms, strict=True))
    ):
        print(f"{finding:7.3f} {keeping:7.3f} {finding + keeping:6.3f}  {name}", flush=True)


if __name__ == "__main__":
    main()
