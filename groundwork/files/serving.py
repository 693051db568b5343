"""A stored file as the answer to a request, whole or in the range of bytes that is asked for."""

import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import PurePosixPath

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header

from groundwork.credits import zip_with_credits
from groundwork.errors import Refused
from groundwork.files.store import pieces_of
from groundwork.models import StoredFile

_ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.ASCII | re.IGNORECASE)


class FileInPieces(StreamingHttpResponse):
    """Any thread may fetch its next piece, so the gateway keeps none waiting for a slow or paused reader."""


def serve_file(
    request: HttpRequest, file: StoredFile, media_type: str, *, save_as: str = "", part: range | None = None
) -> HttpResponseBase:
    """With `part`, those bytes pass for the whole file. The only name that is sent is `save_as`."""
    part = range(file.size) if part is None else part
    tag = f'"{sha256(f"{file.key} {part}".encode()).hexdigest()[:32]}"'
    # A browser may keep the file, but has to ask each time whether this person may still have it.
    headers = {"ETag": tag, "Accept-Ranges": "bytes", "Cache-Control": "private, no-cache"}
    if unchanged := get_conditional_response(request, tag):
        return HttpResponse(status=unchanged.status_code, headers=headers)
    asked = _asked_for(request, len(part)) if request.headers.get("If-Range", tag) == tag else None
    if asked is not None and not asked:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{len(part)}"})
    if asked:
        headers["Content-Range"] = f"bytes {asked[0]}-{asked[-1]}/{len(part)}"
        part = part[asked.start : asked.stop]
    if disposition := content_disposition_header(bool(save_as), save_as):
        headers["Content-Disposition"] = disposition
    try:
        pieces = pieces_of(file, part)
    except Refused:
        return _missing()
    return FileInPieces(
        () if request.method == "HEAD" else pieces,
        media_type,
        status=206 if asked else 200,
        headers=headers | {"Content-Length": str(len(part))},
    )


def serve_with_credits(file: StoredFile, name: str, credits: Sequence[str]) -> HttpResponseBase:
    """In a zip that leaves as it is written. Sound and images would gain little by being compressed."""
    try:
        pieces = zip_with_credits(re.sub(r"[/\\]", "-", name), pieces_of(file), credits, level=0)
    except Refused:
        return _missing()
    disposition = content_disposition_header(True, f"{PurePosixPath(name).stem}.zip")
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return FileInPieces(pieces, "application/zip", headers=headers)


def _missing() -> HttpResponse:
    return HttpResponse("The file is missing from the site's store.", "text/plain", status=404)


def _asked_for(request: HttpRequest, size: int) -> range | None:
    """None is the whole file, which also answers several ranges, or one that makes no sense."""
    found = _ONE_RANGE.fullmatch(request.headers.get("Range", ""))
    first, last = found.groups() if found else ("", "")
    if not first:
        return range(max(0, size - int(last)), size) if last else None
    if last and int(last) < int(first):
        return None
    return range(size)[int(first) : int(last) + 1 if last else size]
