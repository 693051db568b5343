from django.urls import include, path

from groundwork.pages.routing import pages_in
from tunekin import pages

handler404 = "tunekin.access.not_found"
handler500 = "tunekin.pages.server_error"

urlpatterns = [
    path("health/", pages.health, name="health"),
    *pages_in("tunekin"),
    path("", include("tunekin.api")),
    path("", include("annotations.urls")),
    path("", include("similarity.urls")),
    path("", include("corpus.urls")),
    path("", include("groundwork.urls")),
]
