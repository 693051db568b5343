"""The length of a request's body: measured where no header gives it, and refused as soon as it is too great.

Django reads as much of a body as Content-Length says, and a chunked request has no such header.
"""

import json
from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

BLOCK = 1 << 20
GIGABYTE = 1024 * BLOCK
# Each limit leaves room for the form around its file.
_ANY_BODY = 2 * GIGABYTE + BLOCK, "A request can hold at most 2 GB."
_ONE_ATTACHMENT = GIGABYTE + BLOCK, "The file is larger than 1 GB, which is the limit."


def with_chunked_bodies(application: WSGIApplication) -> WSGIApplication:
    def measured(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_attachment = environ["PATH_INFO"] == "/api/attachments/"
        most, cause = _ONE_ATTACHMENT if is_attachment else _ANY_BODY
        stated = environ.get("CONTENT_LENGTH")
        if is_attachment and int(stated or 0) > most:
            return _too_large(start_response, cause)
        if stated or environ["REQUEST_METHOD"] in ("GET", "HEAD"):
            return application(environ, start_response)
        with SpooledTemporaryFile(BLOCK) as body:
            while block := environ["wsgi.input"].read(BLOCK):
                if body.tell() + len(block) > most:
                    return _too_large(start_response, cause)
                body.write(block)
            measures = {"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body}
            body.seek(0)
            return application(environ | measures, start_response)

    return measured


def _too_large(start_response: StartResponse, cause: str) -> list[bytes]:
    start_response("413 Content Too Large", [("Content-Type", "application/json")])
    return [json.dumps({"detail": cause}).encode()]
