"""The site, with what not every driver offers: a record of script errors, and a network that fails."""

from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.servers.basehttp import ThreadedWSGIServer
from django.http import HttpResponse
from django.test import override_settings
from django.test.testcases import QuietWSGIRequestHandler

BLANK = "/blank"  # a page of the site's origin that asks nothing of it


def watching(get_response):
    def middleware(request):
        if request.path == BLANK:
            return HttpResponse('<!DOCTYPE html><link rel="icon" href="data:,">')
        if request.path == "/watch.js":
            return HttpResponse(Path(__file__).with_name("watch.js").read_bytes(), "text/javascript")
        response = get_response(request)
        if not response.streaming:
            response.content = response.content.replace(b"<head>", b'<head><script src="/watch.js"></script>')
            response["Content-Length"] = len(response.content)
        return response

    return middleware


class Handler(QuietWSGIRequestHandler):
    disable_nagle_algorithm = True

    def parse_request(self):
        if not super().parse_request():
            return False
        is_lost = self.server.loses_posts and self.command == "POST"
        self.close_connection |= is_lost
        return not is_lost


class Server(ThreadedWSGIServer):
    request_queue_size = 100
    loses_posts = False  # it hangs up on them without an answer

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"


@contextmanager
def serving():
    with Server(("127.0.0.1", 0), Handler) as server:
        with override_settings(MIDDLEWARE=[f"{__name__}.watching", *settings.MIDDLEWARE]):
            server.set_app(WSGIHandler())
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()
