"""`show_table` and `show_chart`. `requested_download` answers their download links."""

from collections.abc import Mapping
from html import escape
from itertools import islice
from typing import Any

from django import template
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

from groundwork.credits import credits_for
from groundwork.tables.cells import display, heading, numeric_columns
from groundwork.tables.table import Table

register = template.Library()


def _download_address(request: HttpRequest, name: str) -> str:
    """The page's address with its filters, lacking only the extension."""
    query = request.GET.copy()
    query.pop("download", None)
    query["download"] = name
    return f"?{query.urlencode()}"


@register.filter
def breakable(name: object) -> SafeString:
    """Lets a name such as Daar_ging_een_heer wrap between its words. A short one, like an id, stays whole."""
    text = escape(str(name))
    return mark_safe(text.replace("_", "_<wbr>") if len(text) > 16 else text)


@register.inclusion_tag("groundwork/tables/downloads.html", takes_context=True)
def download_links(context: template.Context, name: str, title: str = "") -> dict[str, Any]:
    request = context["request"]
    if "has_credits" not in vars(request):
        vars(request)["has_credits"] = bool(credits_for())
    return {
        "address": _download_address(request, name),
        "title": title or name,
        "credits": request.has_credits,
    }


@register.inclusion_tag("groundwork/tables/table.html", takes_context=True)
def show_table(
    context: template.Context,
    table: Table,
    name: str,
    links: Mapping[tuple[int, str], str] | None = None,
    limit: int = 300,
    pictures: Mapping[Any, SafeString] | None = None,
    pictured: str = "",
) -> dict[str, Any]:
    """A table with its title, notes and downloads. `links` gives addresses by (row index, column name).

    `pictures` has what the page shows next to a cell, by its value, in the column `pictured` or the first.
    """
    place = (table.shown or table.columns).index(pictured) if pictures and pictured else 0
    table = table.for_people()
    rows = list(islice(table.rows, limit + 1))
    numeric = numeric_columns(table.columns, rows)

    # Written here because the template language takes ten times as long for each cell.
    def row_html(index: int) -> SafeString:
        cells = []
        for column, is_number, cell in zip(table.columns, numeric, rows[index], strict=True):
            text = display(cell, table.decimals)
            text = text if is_number else breakable(text)
            if links and (address := links.get((index, column))):
                text = f'<a href="{escape(address)}">{text}</a>'
            cells.append(f'<td class="number">{text}</td>' if is_number else f"<td>{text}</td>")
        if pictures:
            cells.insert(place + 1, f"<td>{pictures.get(rows[index][place], '')}</td>")
        return mark_safe(f"<tr>{''.join(cells)}</tr>")

    return {
        "request": context["request"],
        "table": table,
        "name": name,
        "headings": list(zip(map(heading, table.columns), numeric, strict=True)),
        "body": mark_safe("".join(map(row_html, range(min(len(rows), limit))))),
        "pictures_after": place if pictures else None,
        "cut_at": limit if len(rows) > limit else None,
    }


@register.inclusion_tag("groundwork/charts/chart.html", takes_context=True)
def show_chart(context: template.Context, svg: str, name: str) -> dict[str, Any]:
    """A chart from `groundwork.charts`, which escapes all text itself, with its download."""
    return {"svg": mark_safe(svg), "name": name, "address": _download_address(context["request"], name)}
