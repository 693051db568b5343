"""The front door, and the health check."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from annotations.models import Assignment, Round
from corpus.models import MelodyRecord
from corpus.roles import CURATOR, RATER, RESEARCHER, SignedInRequest, roles_of


def home(request: SignedInRequest) -> HttpResponse:
    """Leads each person to their work, and first of all to comparisons that wait for them."""
    roles = roles_of(request.user)
    waiting = Assignment.objects.filter(
        rater=request.user, submitted_at=None, comparison__round__status=Round.Status.OPEN
    )
    if roles == {RATER} or (RATER in roles and waiting.exists()):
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
