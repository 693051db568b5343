"""What an import reports."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from groundwork.tables.account import Account
from groundwork.tables.table import Cell, Table


class Result(StrEnum):
    ADDED = "added"
    REPLACED = "replaced"
    WITHDRAWN = "withdrawn"
    UNCHANGED = "unchanged"
    DIFFERS = "differs"  # in less than a conflict, such as a title
    ATTACHED = "attached"  # a recording or scan
    LABELLED = "labelled"
    DESCRIBED = "described"  # a catalogue gave the melody values of fields
    SAME = "same"  # as a catalogue says
    COLLECTED = "collected"  # a melody that the site had has joined the import's collection
    AGREES = "agrees"  # a label that says what is already so
    CONFLICT = "conflict"
    REFUSED = "refused"
    UNKNOWN = "unknown"  # a label or a catalogue's row for a melody that is not in the collection
    WARNING = "warning"
    SKIPPED = "skipped"  # a file, row or column that was not taken
    COLUMN = "column"  # what a column of a catalogue is taken as
    READ = "read"  # a table, whose rows have results of their own


CHANGES = (
    Result.ADDED,
    Result.ATTACHED,
    Result.REPLACED,
    Result.WITHDRAWN,
    Result.LABELLED,
    Result.COLLECTED,
    Result.DESCRIBED,
)
FAILURES = (Result.REFUSED, Result.CONFLICT)
WORDING = {
    **{result: result.value for result in Result},
    Result.DIFFERS: "differing in details",
    Result.LABELLED: "labels applied",
    Result.DESCRIBED: "given fields",
    Result.SAME: "with the same fields",
    Result.COLUMN: "columns taken",
    Result.COLLECTED: "put in the collection",
    Result.AGREES: "labels that already agree",
    Result.CONFLICT: "in conflict",
    Result.UNKNOWN: "rows of unknown melodies",
    Result.WARNING: "warnings",
    Result.READ: "tables read",
}
NOT_UNICODE = "The text is not Unicode"  # how a warning about an encoding starts
COLUMNS = ("result", "melody", "file", "detail", "items")


class Outcome(NamedTuple):
    """A row of the report."""

    result: Result
    melody: str = ""
    file: str = ""
    detail: str = ""
    items: int = 1  # how many things it stands for, such as the ratings of a round
    replaces: str = ""  # what Replace takes away here, in words that change whenever that thing does


def table_outcomes(name: str, account: Account) -> list[Outcome]:
    """What was read of a table, and what was not taken."""
    remarks = (Outcome(Result.WARNING, "", name, remark) for remark in account.remarks())
    return [Outcome(Result.READ, "", name, account.summary()), *remarks]


def report_table(rows: Iterable[Sequence[Cell]]) -> Table:
    return Table(COLUMNS, rows, "Import")


def tally(outcomes: Iterable[Outcome]) -> Counter[Result]:
    counts: Counter[Result] = Counter()
    for outcome in outcomes:
        counts[outcome.result] += outcome.items
    return counts


def summary(counts: Mapping[Result, int]) -> str:
    """As in "Added: 48. Unchanged: 2." """
    shown = [result for result in Result if counts.get(result) or result is Result.ADDED]
    return " ".join(f"{WORDING[result].capitalize()}: {counts.get(result, 0):,}." for result in shown)
