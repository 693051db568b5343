"""Keep Numba's compiler out of the web processes.

They load compiled code from Numba's cache. If it is not there yet, another process compiles it, and
until then a request that needs it is asked to come back.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from filelock import FileLock

from tunekin.access import is_from_script


class NotCompiled(Exception):
    pass


@contextmanager
def compiling_refused() -> Iterator[None]:
    from numba.core import event

    class Refusal(event.Listener):
        def on_start(self, event: object) -> None:
            raise NotCompiled

        def on_end(self, event: object) -> None:
            pass

    with event.install_listener("numba:compile", Refusal()):
        yield


def load_kernels() -> None:
    with compiling_refused():
        from similarity.measures.warm_up import warm_up

        try:
            warm_up()
        except NotCompiled:
            # The lock has one web process compile while the others wait for its result.
            name = sha256(f"{__file__} {Path.home()}".encode()).hexdigest()[:16]
            with FileLock(Path(tempfile.gettempdir(), f"tunekin-{name}.lock")):
                code = f"from {warm_up.__module__} import warm_up; warm_up()"
                subprocess.run([sys.executable, "-P", "-c", code], check=False)
    warm_up()


class NotCompiledMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, NotCompiled):
            return None
        if is_from_script(request):
            detail = "The similarity measures are being prepared. Try again in a minute."
            return JsonResponse({"detail": detail}, status=503, headers={"Retry-After": "10"})
        response = render(request, "503.html", status=503)
        if request.method == "GET":
            response["Refresh"] = "5"
        return response
