from rest_framework.routers import SimpleRouter

from annotations.api.rating import AssignmentViewSet

router = SimpleRouter(use_regex_path=False)
router.register("assignments", AssignmentViewSet)

urlpatterns = router.urls
