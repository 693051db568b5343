from django.urls import path
from rest_framework.routers import SimpleRouter

from similarity.api.features import Features
from similarity.api.queue import Decisions
from similarity.api.scores import Measures, Scores
from similarity.api.search import Search

router = SimpleRouter(use_regex_path=False)
router.register("features", Features, "api-feature")
router.register("search", Search, "api-search")
router.register("measures", Measures, "api-measure")
router.register("scores", Scores, "api-score")

urlpatterns = [
    *router.urls,
    path("queue/decisions/", Decisions.as_view({"post": "create"}), name="queue-decisions"),
    path("queue/decisions/<int:pk>/", Decisions.as_view({"delete": "destroy"}), name="queue-decision"),
]
