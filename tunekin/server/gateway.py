"""Serves a WSGI application through granian's ASGI interface, which keeps the names of headers as sent.

WSGI spells `X_Forwarded_For` like the proxy's own `X-Forwarded-For`, and granian's WSGI interface lets the
later of the two win. A visitor could then claim any address.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Executor
from contextlib import suppress
from string import punctuation
from typing import Any
from urllib.parse import quote

from a2wsgi import WSGIMiddleware

from groundwork.files.serving import FileInPieces

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
_SENT_AT_ONCE = 1 << 16  # granian keeps several messages for each reader who is slow


def gateway(application: Any, threads: int) -> Callable[[Message, Receive, Send], Awaitable[None]]:
    def up_to_a_file(environ: Any, start_response: Any) -> Iterable[bytes]:
        """A thread that sent a long file would serve nobody else for as long as its reader takes."""
        if isinstance(response := application(environ, start_response), FileInPieces):
            environ["asgi.scope"]["files"].append(response)
            return []
        return response

    in_threads: Any = WSGIMiddleware(up_to_a_file, workers=threads)

    async def serve(scope: Message, receive: Receive, send: Send) -> None:
        files: list[FileInPieces] = []

        async def receive_whole() -> Message:
            """a2wsgi would pass off a body that was cut short as complete."""
            if (message := await receive())["type"] == "http.disconnect":
                raise ConnectionResetError("The client left before it had sent the whole request.")
            return message

        async def send_or_drop(message: Message) -> None:
            """After an error here, a2wsgi's thread would wait for ever to hand over the next part."""
            with suppress(RuntimeError, OSError):
                await send(message | {"more_body": True} if files and "body" in message else message)

        headers = [header for header in scope["headers"] if b"_" not in header[0]]
        query = quote(scope["query_string"], punctuation).encode()  # a2wsgi takes only ASCII
        scope = {**scope, "headers": headers, "query_string": query, "files": files}
        await in_threads(scope, receive_whole, send_or_drop)
        for file in files:
            await _send_file(file, in_threads.executor, receive, send)

    return serve


async def _send_file(file: FileInPieces, threads: Executor, receive: Receive, send: Send) -> None:
    """One piece at a time, until the reader leaves, as a player does whenever it seeks."""

    async def leaving() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    loop, left, pieces = asyncio.get_running_loop(), asyncio.create_task(leaving()), iter(file)
    try:
        while not left.done() and (piece := await loop.run_in_executor(threads, next, pieces, b"")):
            for start in range(0, len(piece), _SENT_AT_ONCE):
                await send(
                    {
                        "type": "http.response.body",
                        "body": piece[start : start + _SENT_AT_ONCE],
                        "more_body": True,
                    }
                )
        await send({"type": "http.response.body", "body": b""})
    finally:
        left.cancel()
        await loop.run_in_executor(threads, file.close)
