"""The health check, and the answer to an error."""

import sys

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseServerError, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache

from groundwork.outages import cause_in_words, is_disk_full
from tunekin.access import is_from_script


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            # These rows do not fit in that memory, so the database has to write them to its disk.
            cursor.execute("SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 5000)")
    except Error as error:
        return JsonResponse({"status": "disk full" if is_disk_full(error) else "no database"}, status=503)
    return JsonResponse({"status": "ok"})


def server_error(request: HttpRequest) -> HttpResponse:
    """The page is made without the request, whose user may be in a database that is away."""
    cause = cause_in_words(sys.exception())
    response: HttpResponse
    if cause and is_from_script(request):
        response = JsonResponse({"detail": f"{cause} Try again in a moment."})
    else:
        page = render_to_string("500.html", {"cause": cause, "request": {"method": request.method}})
        response = HttpResponseServerError(page)
    if cause:
        response.status_code, response["Retry-After"] = 503, "3"
    return response
