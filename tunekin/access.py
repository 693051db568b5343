"""Everything is closed until a view opens it."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, JsonResponse


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Sends a person to the sign-in page. A script gets JSON, since it would follow a redirect blindly."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        from_script = request.headers.get("Sec-Fetch-Dest") == "empty" or not request.accepts("text/html")
        if from_script or request.path.startswith("/api/"):
            return JsonResponse({"detail": "You are not signed in."}, status=401)
        return super().handle_no_permission(request, view_func)
