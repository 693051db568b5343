from django.urls import include, path
from rest_framework.routers import SimpleRouter

from corpus.attachments.api import Attachments
from corpus.collections.api import Collections
from corpus.fields.api import Fields
from corpus.history.api import History
from corpus.importing.api import Uploads
from corpus.melodies.api.melodies import Melodies
from corpus.norms.api import Norms
from groundwork.pages.routing import pages_in

router = SimpleRouter(use_regex_path=False)
router.register("melodies", Melodies, "api-melody")
router.register("collections", Collections, "api-collection")
router.register("norms", Norms, "api-norm")
router.register("attachments", Attachments, "api-attachment")
router.register("fields", Fields, "api-field")
router.register("history", History, "api-history")
router.register("uploads", Uploads, "api-upload")

urlpatterns = [
    path("api/", include(router.urls)),
    *pages_in("corpus"),
]
