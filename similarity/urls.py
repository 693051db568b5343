from django.urls import include, path

urlpatterns = [
    path("api/", include("similarity.api.urls")),
    path("", include("similarity.views.features")),
    path("", include("similarity.views.features_of_norms")),
    path("", include("similarity.views.fragments")),
    path("", include("similarity.views.norm_fit")),
    path("", include("similarity.views.queue")),
    path("", include("similarity.views.relatives")),
]
