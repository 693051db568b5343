import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from corpus.attachments.checking import MOST_BYTES
from groundwork.files.serving import FileInPieces
from tunekin.server.chunked import with_chunked_bodies
from tunekin.server.gateway import gateway

SCOPE = {"type": "http", "method": "POST", "path": "/", "http_version": "1.1", "headers": []}


def serve(application, messages, send, query=b""):
    async def receive():
        return messages.pop(0)

    request = gateway(application, 1)(SCOPE | {"query_string": query}, receive, send)
    # Playwright may keep an event loop in this thread.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, asyncio.wait_for(request, 20)).result()


def test_a_body_that_was_cut_short_is_not_taken_for_complete():
    messages = [{"type": "http.request", "body": b"name=Ber", "more_body": True}, {"type": "http.disconnect"}]
    with pytest.raises(ConnectionResetError):
        serve(lambda environ, _: [environ["wsgi.input"].read(100)], messages, send=None)


def test_a_client_that_leaves_during_a_download_frees_the_thread():
    served = []

    def application(environ, start_response):
        start_response("200 OK", [])
        yield from [b"row"] * 100
        served.append(environ["QUERY_STRING"])

    async def send(message):
        raise ConnectionResetError

    serve(application, [], send, query="q=é%20a+b".encode())
    assert served == ["q=%C3%A9%20a+b"]


def test_a_paused_player_holds_no_thread_and_one_that_leaves_ends_the_reading(db):
    read, sent = [], []

    def application(environ, start_response):
        start_response("200 OK", [])
        pieces = (read.append(number) or b"sound" for number in range(1000))
        return FileInPieces(pieces) if environ["QUERY_STRING"] else [b"page"]

    async def visit():
        site, paused, gone = gateway(application, 1), asyncio.Event(), asyncio.Event()

        async def receive():
            await gone.wait()
            return {"type": "http.disconnect"}

        async def send(message):
            sent.append(message.get("body"))
            if sent[-1] == b"sound":
                paused.set()
                await gone.wait()

        player = asyncio.create_task(site(SCOPE | {"query_string": b"file"}, receive, send))
        await paused.wait()
        await site(SCOPE | {"query_string": b""}, receive, send)
        gone.set()
        await player

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, asyncio.wait_for(visit(), 20)).result()
    assert b"page" in sent
    assert 1 <= len(read) <= 2


@pytest.mark.parametrize(("size", "status"), [(MOST_BYTES + 1000, "201"), (MOST_BYTES + 2_000_000, "413")])
def test_too_large_an_attachment_is_refused_before_it_is_read(size, status):
    said = []
    application = with_chunked_bodies(lambda _, start_response: start_response("201", []))
    environ = {"PATH_INFO": "/api/attachments/", "REQUEST_METHOD": "POST", "CONTENT_LENGTH": str(size)}
    application(environ, lambda status, _: said.append(status[:3]))
    assert said == [status]
