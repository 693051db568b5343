"""Everything is closed until a view opens it."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, JsonResponse


def is_from_script(request: HttpRequest) -> bool:
    fetched = request.headers.get("Sec-Fetch-Dest") == "empty"
    return fetched or request.path.startswith("/api/") or not request.accepts("text/html")


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Sends a person to the sign-in page. A script gets JSON, since it would follow a redirect blindly."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if is_from_script(request):
            return JsonResponse({"detail": "You are not signed in."}, status=401)
        return super().handle_no_permission(request, view_func)
