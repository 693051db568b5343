from rest_framework.routers import SimpleRouter

from similarity.api.features import Features
from similarity.api.scores import Measures, Scores

router = SimpleRouter(use_regex_path=False)
router.register("features", Features, "api-feature")
router.register("measures", Measures, "api-measure")
router.register("scores", Scores, "api-score")

urlpatterns = router.urls
