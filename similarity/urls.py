from django.urls import include, path

urlpatterns = [
    path("api/", include("similarity.api.urls")),
    path("", include("similarity.views.features")),
    path("", include("similarity.views.features_of_norms")),
]
