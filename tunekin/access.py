"""What is turned away before it reaches a view. Everything is closed until a view opens it."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.views.defaults import page_not_found


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def is_from_script(request: HttpRequest) -> bool:
    fetched = request.headers.get("Sec-Fetch-Dest") == "empty"
    return fetched or is_api(request) or not request.accepts("text/html")


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Sends a person to the sign-in page. A script gets JSON, since it would follow a redirect blindly."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if is_from_script(request):
            return JsonResponse({"detail": "You are not signed in."}, status=401)
        return super().handle_no_permission(request, view_func)


class RefuseNulMiddleware(MiddlewareMixin):
    """PostgreSQL can neither store a NUL character nor look for one, so no view is given any."""

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        # The API reads a body only once it knows the caller, and its serializers refuse NUL.
        forms = [request.GET] if is_api(request) else [request.GET, request.POST]
        values = (value for form in forms for _, given in form.lists() for value in given)
        if "\0" in request.path:
            raise Http404
        if not any("\0" in str(value) for value in values):
            return None
        detail = "The text contains a NUL character. Type it again without."
        if is_from_script(request):
            return JsonResponse({"detail": detail}, status=400)
        return render(request, "400.html", {"detail": detail}, status=400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": "There is no such address. /api/schema/ lists them."}, status=404)
    return page_not_found(request, exception)
