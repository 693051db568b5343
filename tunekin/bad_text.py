from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from tunekin.access import is_from_script

REASON = "Text cannot contain the character NUL."


class BadTextMiddleware(MiddlewareMixin):
    """PostgreSQL cannot hold NUL. Wherever in a request it came from, that is the sender's fault."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not (isinstance(exception, ValueError) and "cannot contain NUL" in str(exception)):
            return None
        if is_from_script(request):
            return JsonResponse({"detail": REASON}, status=400)
        return render(request, "400.html", {"reason": REASON}, status=400)
