"""The front door, the health check, and the answer to an error."""

import sys

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views import defaults
from django.views.decorators.cache import never_cache

from annotations.domain.rating import unfinished
from corpus.models import MelodyRecord
from corpus.outages import is_outage
from corpus.roles import CURATOR, RATER, RESEARCHER, SignedInRequest, roles_of
from tunekin.access import is_from_script


def home(request: SignedInRequest) -> HttpResponse:
    """Leads each person to their work, and first of all to comparisons that wait for them."""
    roles = roles_of(request.user)
    if roles == {RATER} or (RATER in roles and unfinished(request.user).exists()):
        return redirect("rating-home")
    if CURATOR in roles:
        return redirect("norms" if MelodyRecord.objects.exists() else "upload")
    return redirect("results" if RESEARCHER in roles else "account")


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})


def server_error(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = defaults.server_error(request)
    if is_outage(sys.exception()):
        if is_from_script(request):
            response = JsonResponse({"detail": "The database does not answer. Try again in a moment."})
        response.status_code, response["Retry-After"] = 503, "3"
    return response
