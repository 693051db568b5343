"""Every measure's scores for rated passages: the one computation behind the pages and `correlate`."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from annotations.statistics.ratings import Compared, Floats, Ratings
from annotations.statistics.scored import Scored, passage_key
from corpus.notation import storage
from corpus.notation.melody import Melody
from similarity.measures import MEASURES, Measure
from similarity.measures.pairs import score_pairs

Key = TypeVar("Key", bound=Hashable)
Progress = Callable[[int, int, str], None]


def score_passages(
    sides: Sequence[tuple[tuple[Key, int], tuple[Key, int]]],
    melodies: Mapping[Key, Melody],
    measures: Sequence[Measure] = (),
    progress: Progress = lambda done, total, name: None,
) -> dict[str, Floats]:
    """By measure, a score for each passage. A side is a melody's key and a line, where 0 is the whole.

    A measure that depends on its collection has the whole melodies as that, and scores no lines.
    """
    measures = measures or list(MEASURES.values())
    scores = {measure.name: np.full(len(sides), np.nan) for measure in measures}
    for step, whole in enumerate((True, False)):
        places = [place for place, (_, (_, line)) in enumerate(sides) if (line == 0) == whole]
        parts: dict[tuple[Key, int], int] = {}
        pairs = [
            (parts.setdefault(sides[place][0], len(parts)), parts.setdefault(sides[place][1], len(parts)))
            for place in places
        ]
        music = [melodies[key].line(line - 1) if line else melodies[key] for key, line in parts]
        for done, measure in enumerate(measures, step * len(measures)):
            progress(done, 2 * len(measures), measure.name)
            if pairs and (whole or not measure.contextual):
                scores[measure.name][places] = dict(score_pairs(music, pairs, [measure]))[measure.name]
    return scores


def score_ratings(
    ratings: Ratings, melodies: Mapping[str, Melody], measures: Sequence[Measure] = ()
) -> tuple[Scored, list[str]]:
    """For ratings from a file, with the melodies by id. Also gives the cause for each that has no score."""
    numbered = [compared._replace(pk=pk) for pk, compared in enumerate(ratings.comparisons)]
    items, sides, problems = ratings.items, {}, dict[str, None]()
    columns = (
        column[items.numeric > 0].tolist()
        for column in (items.comparison, items.reference_line, items.variant_line)
    )
    digests = {
        name: (storage.digest(melody), storage.format_1_digest(melody)) for name, melody in melodies.items()
    }
    for pk, *lines in dict.fromkeys(zip(*columns, strict=True)):
        compared = numbered[pk]
        if found := _problems(compared, lines, melodies, digests):
            problems |= dict.fromkeys(found)
        else:
            sides[passage_key(pk, *lines)] = (compared.reference, lines[0]), (compared.variant, lines[1])
    keys = sorted(sides)
    scores = score_passages([sides[key] for key in keys], melodies, measures)
    return Scored(replace(ratings, comparisons=numbered), np.array(keys, np.int64), scores), list(problems)


def _problems(
    compared: Compared,
    lines: Sequence[int],
    melodies: Mapping[str, Melody],
    digests: Mapping[str, Sequence[str]],
) -> list[str]:
    problems = []
    names, versions = (
        (compared.reference, compared.variant),
        (compared.reference_version, compared.variant_version),
    )
    for name, version, line in zip(names, versions, lines, strict=True):
        if name not in melodies:
            problems.append(f"There is no melody {name}.")
        elif version not in ("", *digests[name]):
            problems.append(
                f"{name} was rated with other notes or lines. A publication has it as it was rated."
            )
        elif line > len(melodies[name].line_starts):
            problems.append(f"{name} has no line {line}.")
    return problems
