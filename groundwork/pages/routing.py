"""A page's address, name and roles stand above its view."""

import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from inspect import getfile
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path
from django.views.decorators.http import require_http_methods

from groundwork.roles import require

View = Callable[..., HttpResponseBase]

_METHODS = {"GET": ["GET", "HEAD"], "POST": ["POST"], "": ["GET", "HEAD", "POST"]}


def route(address: str, name: str, *roles: str, method: str = "") -> Callable[[View], View]:
    """Add the view to its module's `urlpatterns`. With no roles, it is for anyone who is signed in."""

    def decorate(view: View) -> View:
        answer = require_http_methods(_METHODS[method])(view)

        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if roles:
                require(request.user, *roles)
            return answer(request, **arguments)

        vars(guarded)["roles"] = roles
        patterns = vars(sys.modules[view.__module__]).setdefault("urlpatterns", [])
        patterns.append(path(address, guarded, name=name))
        return view

    return decorate


def pages_in(package: str) -> list[URLPattern]:
    """The routes of all its subjects, each of which has a module or a folder named `pages`."""
    folder = Path(getfile(import_module(package))).parent
    files = sorted({*folder.glob("*/pages.py"), *folder.glob("*/pages/[a-z]*.py")})
    names = [".".join(file.relative_to(folder.parent).with_suffix("").parts) for file in files]
    return [pattern for name in names for pattern in getattr(import_module(name), "urlpatterns", ())]
