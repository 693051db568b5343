from django.urls import include, path
from rest_framework.routers import SimpleRouter

from groundwork.pages.routing import pages_in
from similarity.aligned.api import Alignments
from similarity.discovery.api import Proposals
from similarity.map.api import Map
from similarity.search.api import Search
from similarity.site_features.api import Features
from similarity.site_measures.api import Measures, Scores
from similarity.sorting.api import Decisions

router = SimpleRouter(use_regex_path=False)
router.register("alignments", Alignments, "api-alignment")
router.register("features", Features, "api-feature")
router.register("search", Search, "api-search")
router.register("proposals", Proposals, "api-proposal")
router.register("map", Map, "api-map")
router.register("measures", Measures, "api-measure")
router.register("scores", Scores, "api-score")

urlpatterns = [
    path("api/", include(router.urls)),
    path("api/queue/decisions/", Decisions.as_view({"post": "create"}), name="queue-decisions"),
    path("api/queue/decisions/<int:pk>/", Decisions.as_view({"delete": "destroy"}), name="queue-decision"),
    *pages_in("similarity"),
]
