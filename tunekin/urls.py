from django.urls import include, path

urlpatterns = [
    path("", include("tunekin.accounts.urls")),
    path("", include("annotations.urls")),
    path("", include("similarity.urls")),
    path("", include("corpus.urls")),
]
