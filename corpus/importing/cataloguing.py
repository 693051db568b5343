"""Applying catalogues, and the further columns of a labels file.

A catalogue's value takes the place of a header's. Against another catalogue's, or an edit, it is a conflict.
A cell that says what a value was before an edit never undoes that edit.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from corpus.fields.names import field_key
from corpus.fields.storing import Origin, Value, refresh_spans, stored_values, write_values
from corpus.fields.values import tidy_value
from corpus.history.entries import Aspect
from corpus.importing.catalogue_columns import (
    ID,
    SKIP,
    USES,
    Column,
    FieldChooser,
    doubts,
    examples_of,
    read_choices,
)
from corpus.importing.kinds import Run
from corpus.importing.labels_files import CatalogueFile, LabelsFile
from corpus.importing.outcomes import Outcome, Result, table_outcomes
from corpus.models import Field, HistoryEntry, MelodyRecord
from corpus.notation.melody import MAX_TEXT_LENGTH
from corpus.tabular.catalogue import Catalogue, IdFinder, id_column, read_catalogue
from groundwork.sql import execute
from groundwork.tables.account import Account
from groundwork.tables.errors import NoHeader, TableError
from groundwork.tables.table import batches
from groundwork.text import storable, tidy_name
from groundwork.wording import quoted, shortened, some_of

_NO_IDS = (
    "No column holds ids of melodies in the collection. A melody's id is its file's name. "
    "Import the melodies first, or together with the catalogue."
)
_LABELS = ("norm", "reference", "split")
_NOTHING = Value("", Origin.HEADER.value)
_BATCH = 5000


class _Filled(NamedTuple):
    """A column that fills a field."""

    field: Field
    texts: list[str]
    planned: dict[str, Value]  # for that field, by melody, from all the tables of the import


class Cataloguing:
    """Plans what the tables do. `added` are the melodies that a dry run has not stored."""

    def __init__(
        self, file: LabelsFile, added: Collection[str], run: Run, entry: HistoryEntry | None
    ) -> None:
        self.run, self.labels = run, file.labels
        self.outcomes: list[Outcome] = []
        self.columns: list[Column] = []
        self._planned: dict[str, dict[str, Value]] = {}  # by the field's name
        if not file.catalogues:
            return
        made = entry.steps.filter(aspect=Aspect.FIELD, before__isnull=True) if entry else ()
        choices = read_choices(run.columns)
        self.chooser = FieldChooser(choices, [int(step.subject) for step in made])
        self.find = IdFinder({*added, *MelodyRecord.objects.values_list("pk", flat=True)}, run.id_of)
        self._met: set[str] = set()
        for table in file.catalogues:
            try:
                self.outcomes += self._plan(table)
            except TableError as error:
                result = Result.SKIPPED if isinstance(error, NoHeader) else Result.WARNING
                self.outcomes.append(table.not_taken(storable(str(error)), result))
        if unknown := [heading for heading in choices if field_key(heading) not in self._met]:
            cause = f"No field was stored: no table has a column {some_of(quoted(unknown))}."
            self.outcomes, self._planned = [Outcome(Result.REFUSED, detail=cause)], {}

    def store(self) -> None:
        """Call it inside the `changing_collection` in which the plan was made."""
        if not self._planned:
            return
        fields = [field for field in self.chooser.fields if field.name in self._planned]
        for field in [*self.chooser.retyped, *self.chooser.settled]:
            field.save()
            refresh_spans(field)
        Field.objects.bulk_create(field for field in fields if not field.pk)
        for field in fields:
            write_values(((pk, field.pk), value) for pk, value in self._planned[field.name].items())
        melodies = {pk for planned in self._planned.values() for pk in planned}
        if len(melodies) > _BATCH:
            execute("ANALYZE (SKIP_LOCKED) corpus_fieldvalue (record_id, field_id, key, low, high)")

    def _plan(self, file: CatalogueFile) -> list[Outcome]:
        account = Account()
        table = read_catalogue(file.data, self.find, self.run.encoding, account)
        table = table._replace(headings=list(map(tidy_name, table.headings)))
        self._met.update(map(field_key, table.headings))
        ids = self._id_column(table, file)
        if ids is None:
            return [] if file.is_labels else [file.not_taken(_NO_IDS)]
        cells = table.columns[ids]
        melodies = [self.find(cell) if not file.is_labels or cell in self.labels else None for cell in cells]
        if not file.is_named and len(set(melodies) - {None}) < len(melodies) / 2:
            return [file.not_taken("Most of its rows name no melody, or one that an earlier row has.")]
        _refuse_long_cells(table)
        filled, outcomes = self._choose_fields(table, ids, file)
        rows: dict[str, int] = {}
        for row, melody_id in enumerate(melodies):
            if melody_id and (first := rows.setdefault(melody_id, row)) != row:
                outcomes += _merge(filled, first, row, table, Outcome(Result.WARNING, melody_id, file.name))
            elif not melody_id and not file.is_labels and cells[row]:
                outcomes.append(Outcome(Result.UNKNOWN, cells[row], file.name, "No melody has this id."))
            elif not cells[row]:
                account.leave_out(table.places[row], "without an id")
        account.columns = table.headings
        read = [] if file.is_labels else table_outcomes(file.name, account)
        return [*read, *outcomes, *self._compare(filled, rows, file)]

    def _id_column(self, table: Catalogue, file: CatalogueFile) -> int | None:
        keys = list(map(field_key, table.headings))
        chosen = [index for index, key in enumerate(keys) if self.chooser.uses.get(key) == ID]
        if file.is_labels:
            return keys.index("melody") if "melody" in keys else None
        if len(chosen) > 1:
            raise TableError("Only one column can hold the melody's id.")
        free = [index for index, key in enumerate(keys) if key not in self.chooser.uses]
        return chosen[0] if chosen else id_column(table, self.find, free)

    def _choose_fields(
        self, table: Catalogue, ids: int, file: CatalogueFile
    ) -> tuple[list[_Filled], list[Outcome]]:
        filled: list[_Filled] = []
        outcomes = []
        has_melodies = any(map(self.find, table.columns[ids]))
        for index, (heading, cells) in enumerate(zip(table.headings, table.columns, strict=True)):
            if file.is_labels and (index == ids or field_key(heading) in _LABELS):
                continue
            if index == ids:
                found = f"{sum(map(bool, map(self.find, cells))):,} of {len(cells):,} rows name a melody."
                column = Column(heading, ID, found, examples_of(cells))
            else:
                tidied = {cell: tidy_value(cell) for cell in dict.fromkeys(cells)}
                texts = list(filter(None, dict.fromkeys(tidied.values())))
                field, column = self.chooser.choose(heading, texts, table.headings, [f.field for f in filled])
                if field and has_melodies:
                    planned = self._planned.setdefault(field.name, {})
                    filled.append(_Filled(field, [tidied[cell] for cell in cells], planned))
                    outcomes += [Outcome(Result.WARNING, "", file.name, one) for one in doubts(field, texts)]
            self.columns.append(column)
            is_retyped = index != ids and field in self.chooser.retyped
            result = (
                Result.SKIPPED if column.use == SKIP else Result.REPLACED if is_retyped else Result.COLUMN
            )
            detail = f"The column “{heading}”: {USES[column.use]}. {column.note}"
            outcomes.append(Outcome(result, "", file.name, detail))
        return filled, outcomes

    def _compare(
        self, filled: Sequence[_Filled], rows: Mapping[str, int], file: CatalogueFile
    ) -> Iterator[Outcome]:
        same = 0
        for batch in batches(rows if filled else (), _BATCH):
            stored = stored_values(batch, [column.field.pk for column in filled if column.field.pk])
            for melody_id in batch:
                row, given, others = Outcome(Result.DESCRIBED, melody_id, file.name), [], []
                for field, texts, planned in filled:
                    text = texts[rows[melody_id]]
                    now = planned.get(melody_id) or stored.get((melody_id, field.pk), _NOTHING)
                    if text == now.text or (not text and now.origin != Origin.CATALOGUE):
                        continue
                    if now.origin == Origin.HEADER or (now.origin == Origin.CATALOGUE and not now.text):
                        given.append(f"{field}: {shortened(text, 30)}")
                    else:
                        others.append(self._contradiction(row, field, text, now))
                        if others[-1].result is not Result.REPLACED:
                            continue
                    planned[melody_id] = Value(text, Origin.CATALOGUE.value)
                if given:
                    yield row._replace(detail=some_of(given, 4))
                yield from others
                same += not given and not others
        if same:
            yield Outcome(Result.SAME, "", file.name, "These melodies have the table's values already.", same)

    def _contradiction(self, row: Outcome, field: Field, text: str, now: Value) -> Outcome:
        says, has = (f"“{shortened(one)}”" if one else "nothing" for one in (text, now.text))
        who = "a curator" if now.origin == Origin.EDIT else "an earlier table"
        detail = f"Under “{field}” the table has {says}"
        if text and text in now.catalogued.split("\n"):
            detail += f", which a curator has changed to {has}. The edit stays."
            return row._replace(result=Result.SKIPPED, detail=detail)
        row = row._replace(replaces=f"{field} of {row.melody}: {now.text}")
        if self.run.may_replace(row.replaces):
            return row._replace(result=Result.REPLACED, detail=f"{detail}, in place of {has} from {who}.")
        result = Result.CONFLICT if text else Result.DIFFERS
        return self.run.conflict(row._replace(result=result, detail=f"{detail}, but {who} gave it {has}."))


def _refuse_long_cells(table: Catalogue) -> None:
    problems = [
        f"Row {place}: “{heading}” is longer than {MAX_TEXT_LENGTH:,} characters."
        for heading, cells in zip(table.headings, table.columns, strict=True)
        if max(map(len, cells), default=0) > MAX_TEXT_LENGTH
        for place, cell in zip(table.places, cells, strict=True)
        if len(cell) > MAX_TEXT_LENGTH
    ]
    if problems:
        raise TableError.listing(problems)


def _merge(
    filled: Sequence[_Filled], first: int, row: int, table: Catalogue, warning: Outcome
) -> list[Outcome]:
    """A melody's second row counts where its first is empty."""
    lost = []
    for field, texts, _ in filled:
        texts[first] = texts[first] or texts[row]
        if texts[row] not in ("", texts[first]):
            lost.append(f"{field}: {shortened(texts[row], 30)}")
    both = f"Rows {table.places[first]} and {table.places[row]} both name {warning.melody}."
    detail = f"{both} Where they differ the first counts, so this was not taken: {some_of(lost, 10)}."
    return [warning._replace(detail=detail)] if lost else []
