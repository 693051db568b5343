"""The site's addresses, and first among them the yardstick: a signed-in request that does nothing."""

from django.http import HttpResponse
from django.urls import path

from tunekin import urls

urlpatterns = [path("nothing/", lambda request: HttpResponse()), *urls.urlpatterns]
