"""The columns of the list of melodies: which of them a person has chosen, and how each sorts it."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from corpus.fields.queries import field_named
from corpus.fields.values import Type
from corpus.melodies.listing import ListedMelody, Sort
from corpus.models import Field, MelodyCollection

FIELDS_AT_FIRST = 2
LONGEST_CELL = 80
_KEPT = "melody columns"


class Column(NamedTuple):
    shows: str | Field
    is_shown: bool
    order: str  # "ascending" or "descending", if the list is sorted by it
    address: str  # of the list sorted by it, or the other way round

    @property
    def name(self) -> str:
        return str(self.shows)

    @property
    def heading(self) -> str:
        return self.name if isinstance(self.shows, Field) else self.name.capitalize()

    @property
    def is_number(self) -> bool:
        return self.shows in ("lines", "notes") or getattr(self.shows, "type", "") == Type.NUMBER


class Columns(NamedTuple):
    melody: Column
    title: Column
    optional: list[Column]
    has_fields: bool

    @property
    def shown(self) -> list[Column]:
        return [column for column in self.optional if column.is_shown]


def list_columns(request: HttpRequest, filters: Mapping[str, Any], sort: Sort | None) -> Columns:
    """A choice in the address is kept for the rest of the sign-in."""
    fields = list(Field.objects.all())
    places = ["norm", *["collection"] * MelodyCollection.objects.exists()]
    if "column" in request.GET and request.session.get(_KEPT) != request.GET.getlist("column"):
        request.session[_KEPT] = request.GET.getlist("column")
    sort = sort or Sort("melody")
    needed = {sort.column, *(condition.field for condition in filters.get("where", ()))}
    first = sorted(fields, key=lambda field: field not in needed)[:FIELDS_AT_FIRST]
    usual = [*places, *(field.name for field in first), "lines", "notes"]
    chosen = {field_named(name, fields) or name for name in request.session.get(_KEPT, usual)}

    def column(shows: str | Field) -> Column:
        query = request.GET.copy()
        query.pop("page", None)
        query["sort"] = str(Sort(shows, sort == Sort(shows)))
        order = ("descending" if sort.descending else "ascending") * (shows == sort.column)
        address = "" if filters["duplicates"] else f"?{query.urlencode()}"
        return Column(shows, shows in chosen | needed, order if address else "", address)

    optional: list[str | Field] = [*places, *fields, "lines", "notes"]
    return Columns(column("melody"), column("title"), list(map(column, optional)), bool(fields))


def field_cells(row: ListedMelody, fields: Sequence[Field]) -> SafeString:
    """Written here because the template language takes ten times as long for each cell."""
    cells = []
    for field in fields:
        text = row.fields.get(field.name, "")
        cut = Truncator(text).chars(LONGEST_CELL) if len(text) > LONGEST_CELL else text
        whole = f' title="{escape(text)}"' * (cut != text)
        cells.append(f'<td class="{_cell_class(field, text)}"{whole}>{escape(cut)}</td>')
    return SafeString("".join(cells))


def _cell_class(field: Field, text: str) -> str:
    if field.type == Type.NUMBER:
        return "number"
    return "long" if len(text) > 40 else "short" if len(text) < 14 else ""
