"""Reading the labels file, and telling it from catalogues and the other tables of a collection."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from corpus.importing.outcomes import Outcome, Result, table_outcomes
from corpus.models import MelodyRecord, Norm
from corpus.notation.errors import NotationError
from corpus.notation.reading import TABLES
from corpus.notation.sources import HEAD_BYTES, Source, is_hidden, is_note_table, left_out
from corpus.tabular.catalogue import IdFinder, has_headings
from corpus.tabular.labels import Label, read_labels
from groundwork.tables.account import Account
from groundwork.tables.errors import NoHeader, TableError
from groundwork.tables.reading import has_header, read_rows
from groundwork.tables.sheets import SIGNATURES
from groundwork.text import storable

MAX_TABLE_BYTES = 500_000_000  # leaves room for as many rows as a table may have
_NOT_LABELS = "Not taken for labels: it has no columns “melody” and “norm”, and no “label” in its name."
_RATINGS = "It holds ratings. Import it under Results, once its melodies are here."
_COLUMNS = ("melody", "norm")
_CATALOGUE = re.compile("[ck]atalog")
_NOR_LABELS = "A labels file needs the columns melody and norm."
_NOR_NOTES = "To be read as music, a table needs the columns melody and midi."
_SEVERAL = "There are several labels files, so none was applied. Upload one of them on its own."


class CatalogueFile(NamedTuple):
    """A table that may give fields. Whether it does shows once the ids of the melodies are known."""

    name: str
    data: bytes
    is_named: bool = True  # as a catalogue, and not just found among other files
    is_labels: bool = False
    advice: str = ""  # in case it was meant as another kind of table

    def not_taken(self, cause: str, result: Result = Result.SKIPPED) -> Outcome:
        """`result` is for a table that was only found."""
        if self.is_labels:
            return Outcome(Result.WARNING, "", self.name, f"Its further columns were not taken. {cause}")
        if self.is_named:
            return Outcome(Result.REFUSED, "", self.name, f"No field was stored. {cause}{self.advice}")
        return Outcome(result, "", self.name, f"{_NOT_LABELS} Nor for a catalogue: {cause}")


class LabelsFile(NamedTuple):
    labels: Mapping[str, Label]
    name: str = ""
    outcomes: Sequence[Outcome] = ()  # of the file as a whole, and of the other tables
    files: int = 0  # how many tables there were
    catalogues: Sequence[CatalogueFile] = ()


def is_table(source: Source) -> bool:
    """Whether it is a table of something other than notes."""
    return source.name.lower().endswith(TABLES) and not is_hidden(source.inner) and not is_note_table(source)


def read_labels_file(name: str, data: bytes, encoding: str) -> LabelsFile:
    """Raises `TableError`. Ids and norms that the site has are taken as written, even if they look alike."""
    known = {*MelodyRecord.objects.values_list("pk", flat=True), *Norm.objects.values_list("name", flat=True)}
    account = Account()
    labels = read_labels(data, encoding=encoding, account=account, known=known)
    has_more = any(heading.startswith("“") for heading in account.other_columns)
    if has_more:
        account.other_columns = [heading for heading in account.other_columns if not heading.startswith("“")]
    outcomes = table_outcomes(name, account)
    if any(label.split for label in labels.values()):
        outcomes.append(
            Outcome(Result.WARNING, "", name, "Not taken: the column split is only for evaluating.")
        )
    return LabelsFile(labels, name, outcomes, 1, [CatalogueFile(name, data, is_labels=True)] * has_more)


def find_labels(tables: Sequence[Source], encoding: str, music: Sequence[Source] = ()) -> LabelsFile:
    """Every other table that holds no ratings may be a catalogue."""
    found: list[LabelsFile] = []
    others, catalogues = [], []
    for table in tables:
        name = storable(table.name)
        own_name = PurePosixPath(name).name.lower()
        is_catalogue = _CATALOGUE.search(own_name) is not None
        sent_alone = len(tables) == 1 and not table.inner and not is_catalogue
        try:
            data = table.data(MAX_TABLE_BYTES)
            if (
                "label" in own_name
                or has_header(data, _COLUMNS)
                or (sent_alone and _is_bare(data, encoding, music))
            ):
                found.append(read_labels_file(name, data, encoding))
            elif _is_ratings(data):
                others.append(Outcome(Result.SKIPPED, "", name, _RATINGS))
            else:
                advice = f" {_NOR_LABELS} {_NOR_NOTES}" * sent_alone
                catalogues.append(CatalogueFile(name, data, sent_alone or is_catalogue, advice=advice))
        except TableError as error:
            others.append(_not_applied(name, data, error))
        except NotationError as error:
            others.append(Outcome(Result.REFUSED, "", name, str(error)))
    first = found[0] if found else LabelsFile({})
    if any(other.labels != first.labels for other in found):
        first = LabelsFile({})
        others += [Outcome(Result.REFUSED, "", file.name, _SEVERAL) for file in found]
    else:
        others += [
            Outcome(Result.SKIPPED, "", f.name, f"The same labels as {first.name}.") for f in found[1:]
        ]
    return first._replace(
        outcomes=[*others, *first.outcomes], files=len(tables), catalogues=[*first.catalogues, *catalogues]
    )


def labels_in_note_table(music: Sequence[Source], encoding: str) -> LabelsFile | None:
    """The labels of the one note table that has a column `norm`."""
    tables = []
    for source in music:
        with suppress(NotationError):
            if is_note_table(source) and not left_out(source) and has_header(source.data(), ["norm"]):
                tables.append(source)
    if len(tables) != 1:
        return None
    labels = find_labels(tables, encoding)
    refusals = [outcome for outcome in labels.outcomes if outcome.result is Result.REFUSED]
    return labels._replace(outcomes=refusals, files=0, catalogues=())


def _is_bare(data: bytes, encoding: str, music: Sequence[Source]) -> bool:
    """Whether it has a melody and a norm in each row, and no header."""
    ids = {*MelodyRecord.objects.values_list("pk", flat=True), *(PurePosixPath(s.name).stem for s in music)}
    with suppress(TableError):
        if not has_headings(data, encoding, IdFinder(ids)):
            return any(read_rows(data, _COLUMNS, headerless=True, encoding=encoding))
    return False


def _is_ratings(data: bytes) -> bool:
    return has_header(
        data if data.startswith(SIGNATURES) else data[:HEAD_BYTES], ["variant", "rater", "value"]
    )


def _not_applied(name: str, data: bytes, error: TableError) -> Outcome:
    if isinstance(error, NoHeader) and _is_ratings(data):
        return Outcome(Result.SKIPPED, "", name, _RATINGS)
    advice = f" {_NOR_NOTES}" if isinstance(error, NoHeader) else ""
    return Outcome(Result.REFUSED, "", name, storable(f"No label was applied. {error}{advice}"))
