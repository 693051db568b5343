"""Tables, charts and other files as downloads.

A page offers its own tables and charts: `?download=NAME.csv` on the page's address gives the table NAME,
with the page's filters and behind the page's permissions.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models.functions import Now
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.encoding import escape_uri_path
from django.utils.http import content_disposition_header, urlencode

from groundwork.credits import credited_svg, credited_table, zip_with_credits
from groundwork.errors import Refused
from groundwork.files.downloads import JobRequest, make_download
from groundwork.files.store import pieces_of
from groundwork.jobs import enqueue, latest_job
from groundwork.models import StoredFile
from groundwork.pages.refusals import shown_as_message
from groundwork.roles import CURATOR, RESEARCHER, roles_of
from groundwork.tables.table import Table
from groundwork.tables.writing import WRITERS, csv_pieces

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "tex": "application/x-tex; charset=utf-8",
    "svg": "image/svg+xml; charset=utf-8",
    "zip": "application/zip",
}

MOST_ROWS_AT_ONCE = 1000
MOST_CELLS_IN_A_REQUEST = 1_000_000  # of a workbook, which takes about five seconds
Offer = Table | str  # a table, or a chart's SVG


def safe_file_name(name: str) -> str:
    """A name that every file system takes. Letters of any alphabet stay."""
    return re.sub(r"[^\w.]+", "-", name)[:80].strip("-.") or "tunekin"


def file_response(content: bytes | str, name: str, extension: str, content_type: str = "") -> HttpResponse:
    return HttpResponse(content, headers=_headers(name, extension, content_type))


def stored_response(file: StoredFile, name: str, extension: str) -> HttpResponseBase:
    headers = _headers(name, extension) | {"Content-Length": str(file.size), "Cache-Control": "no-store"}
    return StreamingHttpResponse(pieces_of(file), headers=headers)


def _headers(name: str, extension: str, content_type: str = "") -> dict[str, str | None]:
    return {
        "Content-Type": content_type or CONTENT_TYPES.get(extension, "application/octet-stream"),
        "Content-Disposition": content_disposition_header(True, f"{safe_file_name(name)}.{extension}"),
    }


def table_response(table: Table, name: str, extension: str) -> HttpResponseBase:
    """A long table takes little memory and, except as a workbook, leaves as it is written."""
    if extension not in WRITERS:
        raise Http404(f"A table downloads as {', '.join(WRITERS)}.")
    rows = iter(table.rows)
    first = list(islice(rows, MOST_ROWS_AT_ONCE + 1))
    pieces = WRITERS[extension](replace(table, rows=chain(first, rows)))
    respond = StreamingHttpResponse if len(first) > MOST_ROWS_AT_ONCE else HttpResponse
    return respond(pieces, headers=_headers(name, extension))


def requested_download(
    request: HttpRequest,
    offers: Mapping[str, Offer | Callable[[], Offer]],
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
    if "made" in request.GET:
        return _made_by_job(request, f"{prefix} {name}")
    offer = offers[name]
    content = offer() if callable(offer) else offer
    if isinstance(content, Table) and extension != "csv":
        content = credited_table(content, about)
    if isinstance(content, Table) and extension == "zip":
        member = f"{safe_file_name(f'{prefix} {name}')}.csv"
        pieces = zip_with_credits(member, csv_pieces(content), content.notes)
        return StreamingHttpResponse(pieces, headers=_headers(f"{prefix} {name}", extension))
    if isinstance(content, Table) and extension == "xlsx":
        return _workbook(request, content, f"{prefix} {name}")
    if isinstance(content, Table):
        return table_response(content, f"{prefix} {name}", extension)
    if extension != "svg":
        raise Http404("A chart downloads as svg.")
    return file_response(credited_svg(content, about), f"{prefix} {name}", extension)


def _workbook(request: HttpRequest, table: Table, name: str) -> HttpResponseBase:
    """Nothing of a workbook can be sent before all of it is written, so a large one is left to a job."""
    if isinstance(request, JobRequest):
        return StreamingHttpResponse(WRITERS["xlsx"](table))
    rows, most = iter(table.rows), MOST_CELLS_IN_A_REQUEST // len(table.columns)
    first = list(islice(rows, most + 1))
    # Only these roles can follow a job.
    if len(first) <= most or roles_of(request.user).isdisjoint([CURATOR, RESEARCHER]):
        return table_response(replace(table, rows=chain(first, rows)), name, "xlsx")
    address, person = _address(request), cast(User, request.user)
    ready = f"{address}&made=1"
    enqueue(
        make_download, address, person.pk, title="Making a workbook", by=person, long=True, next_url=ready
    )
    return redirect(ready)


def _made_by_job(request: HttpRequest, name: str) -> HttpResponseBase:
    """The page has checked the person's rights again, and they can only find a job of their own."""
    job = latest_job(make_download, _address(request), request.user.pk)
    page_url = _address(request, "download")
    if job and not job.succeeded:
        context = {"job": job, "page_url": page_url}
        return render(request, "groundwork/jobs/download.html", context, status=503)
    with shown_as_message(request):
        if not (file := job and StoredFile.objects.filter(pk=job.result, kept_until__gt=Now()).first()):
            raise Refused("That download is not here. It is kept for a day, for the person who asked for it.")
        return stored_response(file, name, "xlsx")
    return redirect(page_url)


def _address(request: HttpRequest, *without: str) -> str:
    query = {key: values for key, values in request.GET.lists() if key not in ("made", *without)}
    return f"{escape_uri_path(request.path)}?{urlencode(query, doseq=True)}"
