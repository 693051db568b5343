"""Tables, charts and other files as downloads.

A page offers its own tables and charts: `?download=NAME.csv` on the page's address gives the table NAME,
with the page's filters and behind the page's permissions.
"""

import re
from collections.abc import Callable, Mapping

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from corpus.tabular.table import Table
from corpus.tabular.writing import WRITERS

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "tex": "application/x-tex; charset=utf-8",
    "svg": "image/svg+xml; charset=utf-8",
    "zip": "application/zip",
}

Offer = Table | str  # a table, or a chart's SVG


def safe_file_name(name: str) -> str:
    """A name that every file system takes. Letters of any alphabet stay."""
    return re.sub(r"[^\w.]+", "-", name)[:80].strip("-.") or "tunekin"


def file_response(content: bytes | str, name: str, extension: str, content_type: str = "") -> HttpResponse:
    disposition = content_disposition_header(True, f"{safe_file_name(name)}.{extension}")
    return HttpResponse(
        content,
        content_type=content_type or CONTENT_TYPES.get(extension, "application/octet-stream"),
        headers={"Content-Disposition": disposition},
    )


def table_response(table: Table, name: str, extension: str) -> HttpResponse:
    if extension not in WRITERS:
        raise Http404(f"A table downloads as {', '.join(WRITERS)}.")
    return file_response(WRITERS[extension](table), name, extension)


def requested_download(
    request: HttpRequest, offers: Mapping[str, Offer | Callable[[], Offer]], prefix: str = ""
) -> HttpResponse | None:
    """The file that is asked for, or None for the page itself. A function is called only if asked for."""
    if "download" not in request.GET:
        return None
    name, _, extension = request.GET["download"].rpartition(".")
    if name not in offers:
        raise Http404("This page has no such download.")
    offer = offers[name]
    content = offer() if callable(offer) else offer
    if isinstance(content, Table):
        return table_response(content, f"{prefix} {name}", extension)
    if extension != "svg":
        raise Http404("A chart downloads as svg.")
    return file_response(content, f"{prefix} {name}", extension)
