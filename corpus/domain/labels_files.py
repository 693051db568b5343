"""Telling the labels file from the other tables that come with a collection."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from corpus.domain.outcomes import Outcome, Result
from corpus.domain.preparing import storable
from corpus.notation.errors import NotationError
from corpus.notation.sources import Source
from corpus.tabular.errors import TableError
from corpus.tabular.labels import Label, read_labels
from corpus.tabular.reading import read_rows

TABLES = (".csv", ".tsv", ".xlsx")
_NOT_LABELS = "Not taken for labels: it has no columns “melody” and “norm”, and no “label” in its name."


def is_table(source: Source) -> bool:
    return source.name.lower().endswith(TABLES)


def find_labels(tables: Sequence[Source]) -> tuple[dict[str, Label], list[Outcome]]:
    """The labels, and what became of the tables that were not used."""
    found, outcomes = {}, []
    for table in tables:
        name, path = storable(table.name), PurePosixPath(table.name)
        sent_as_such = len(tables) == 1 and len(path.parts) == 1
        try:
            data = table.data()
            if sent_as_such or "label" in path.name.lower() or _has_header(data):
                found[name] = read_labels(data)
            else:
                outcomes.append(Outcome(Result.SKIPPED, "", name, _NOT_LABELS))
        except (NotationError, TableError) as error:
            outcomes.append(Outcome(Result.REFUSED, "", name, storable(str(error))))
    labels = next(iter(found.values()), {})
    if any(other != labels for other in found.values()):
        cause = "There are several labels files, so none was applied. Upload one of them on its own."
        return {}, [*outcomes, *(Outcome(Result.REFUSED, "", name, cause) for name in found)]
    return labels, outcomes


def _has_header(data: bytes) -> bool:
    try:
        return any(read_rows(data, ["melody", "norm"]))
    except TableError:
        return False
