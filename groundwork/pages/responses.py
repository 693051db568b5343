"""Files and tables as the answer to a request."""

import re
from dataclasses import replace
from itertools import chain, islice

from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from groundwork.files.store import pieces_of
from groundwork.models import StoredFile
from groundwork.tables.table import Table
from groundwork.tables.writing import WRITERS

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "tex": "application/x-tex; charset=utf-8",
    "svg": "image/svg+xml; charset=utf-8",
    "pdf": "application/pdf",
    "zip": "application/zip",
}

MOST_ROWS_AT_ONCE = 1000


def safe_file_name(name: str) -> str:
    """A name that every file system takes. Letters of any alphabet stay."""
    return re.sub(r"[^\w.]+", "-", name)[:80].strip("-.") or "tunekin"


def file_response(content: bytes | str, name: str, extension: str, content_type: str = "") -> HttpResponse:
    return HttpResponse(content, headers=file_headers(name, extension, content_type))


def stored_response(file: StoredFile, name: str, extension: str) -> HttpResponseBase:
    headers = file_headers(name, extension) | {"Content-Length": str(file.size), "Cache-Control": "no-store"}
    return StreamingHttpResponse(pieces_of(file), headers=headers)


def file_headers(name: str, extension: str, content_type: str = "") -> dict[str, str | None]:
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
    return respond(pieces, headers=file_headers(name, extension))
