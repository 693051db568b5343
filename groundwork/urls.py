from django.urls import path

from groundwork.jobs.api import Jobs
from groundwork.pages.routing import pages_in

urlpatterns = [
    path("api/jobs/<int:pk>/", Jobs.as_view({"get": "retrieve"}), name="api-job-detail"),
    *pages_in("groundwork"),
]
