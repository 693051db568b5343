"""What an import reports."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple


class Result(StrEnum):
    ADDED = "added"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    LABELLED = "labelled"
    CONFLICT = "conflict"
    REFUSED = "refused"
    UNKNOWN = "unknown"  # a label for a melody that is not in the collection
    SKIPPED = "skipped"  # a table that is not a labels file


FAILURES = (Result.REFUSED, Result.CONFLICT)
RETITLED = "Only the title or metadata differ. Replace applies them."
WORDING = {
    **{result: result.value for result in Result},
    Result.LABELLED: "labels applied",
    Result.CONFLICT: "in conflict",
    Result.UNKNOWN: "labels of unknown melodies",
}


class Outcome(NamedTuple):
    result: Result
    melody: str = ""
    file: str = ""
    detail: str = ""


def tally(outcomes: Iterable[Outcome]) -> Counter[Result]:
    return Counter(outcome.result for outcome in outcomes)


def summary(counts: Mapping[Result, int]) -> str:
    """As in "Added: 48. Unchanged: 2." """
    shown = [result for result in Result if counts.get(result) or result is Result.ADDED]
    return " ".join(f"{WORDING[result].capitalize()}: {counts.get(result, 0):,}." for result in shown)
