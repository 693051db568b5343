from rest_framework.routers import SimpleRouter

from similarity.api.features import Features
from similarity.api.scores import Measures, Scores
from similarity.api.search import Search

router = SimpleRouter(use_regex_path=False)
router.register("features", Features, "api-feature")
router.register("search", Search, "api-search")
router.register("measures", Measures, "api-measure")
router.register("scores", Scores, "api-score")

urlpatterns = router.urls
