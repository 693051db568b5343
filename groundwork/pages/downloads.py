"""Tables, charts and other files as downloads.

A page offers its own tables and charts: `?download=NAME.csv` on the page's address gives the table NAME,
with the page's filters and behind the page's permissions.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse

from groundwork.credits import credited_svg, credited_table, zip_with_credits
from groundwork.files.downloads import JobRequest, with_progress
from groundwork.jobs.watching import can_watch_jobs
from groundwork.pages.large_downloads import left_to_a_job
from groundwork.pages.responses import file_headers, file_response, safe_file_name, table_response
from groundwork.tables.table import Table
from groundwork.tables.writing import WRITERS, csv_pieces

# Each takes about 30 ms to write.
MOST_CELLS_IN_A_REQUEST = {"csv": 30_000, "zip": 20_000, "tex": 15_000, "xlsx": 3_000}
_FORMATS = f"A table downloads as {', '.join(WRITERS)}, and a chart as svg."
Offer = Table | str  # a table, or a chart's SVG


class Costly(NamedTuple):
    """An offer that takes long to make, before any of it is written, if it has more than `most` rows."""

    make: Callable[[], Offer]
    rows: Callable[[], int]
    most: int


def requested_download(
    request: HttpRequest,
    offers: Mapping[str, Offer | Callable[[], Offer] | Costly],
    prefix: str = "",
    about: Collection[str] | None = None,
) -> Any:
    """The file that is asked for, or None for the page itself. A function is called only if asked for.

    A page that is about only a few melodies gives their ids as `about`, for the credits.
    """
    if "download" not in request.GET:
        return None
    name, _, extension = request.GET["download"].rpartition(".")
    if name not in offers:
        raise Http404("This page has no such download.")
    if extension not in (*MOST_CELLS_IN_A_REQUEST, "svg"):
        raise Http404(_FORMATS)
    offer, name, rows, is_large = offers[name], f"{prefix} {name}", 0, False
    if isinstance(offer, Costly):
        rows = offer.rows()
        is_large, offer = rows > offer.most, offer.make
    what = f"{safe_file_name(name)}.{extension}"
    if later := left_to_a_job(request, what, is_large=is_large):
        return later
    content = offer() if callable(offer) else offer
    if isinstance(content, Table) == (extension == "svg"):
        raise Http404(_FORMATS)
    if not isinstance(content, Table):
        return file_response(credited_svg(content, about), name, extension)
    if isinstance(request, JobRequest):
        content = replace(content, rows=with_progress(content.rows, rows))
    elif can_watch_jobs(request):
        rest, most = iter(content.rows), MOST_CELLS_IN_A_REQUEST[extension] // len(content.columns)
        first = list(islice(rest, most + 1))
        if later := left_to_a_job(request, what, is_large=len(first) > most):
            return later
        content = replace(content, rows=first)
    return _table_file(content, name, extension, about)


def _table_file(table: Table, name: str, extension: str, about: Collection[str] | None) -> HttpResponseBase:
    if extension != "csv":
        table = credited_table(table, about)
    if extension != "zip":
        return table_response(table, name, extension)
    pieces = zip_with_credits(f"{safe_file_name(name)}.csv", csv_pieces(table), table.notes)
    return StreamingHttpResponse(pieces, headers=file_headers(name, extension))
