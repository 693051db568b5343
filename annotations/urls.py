from django.urls import include, path
from rest_framework.routers import SimpleRouter

from annotations.exchange.api import RatingRows
from annotations.measures.api import Correlations, ScoredItems
from annotations.motifs.api import CharacteristicMotifs, Motifs
from annotations.participants.api import RoundLinks
from annotations.rating.api import Assignments
from annotations.recordings.api import RoundRecordings
from annotations.results.api import Tables
from annotations.rounds.api.closed import ClosedRounds
from annotations.rounds.api.comparisons import Comparisons
from annotations.rounds.api.pairs import RoundPairs
from annotations.rounds.api.rounds import Rounds
from groundwork.pages.routing import pages_in

router = SimpleRouter(use_regex_path=False)
router.register("assignments", Assignments)
router.register("rounds", Rounds, "api-round")
router.register("round-links", RoundLinks, "api-round-link")
router.register("round-pairs", RoundPairs, "api-round-pairs")
router.register("closed-rounds", ClosedRounds, "api-closed-round")
router.register("comparisons", Comparisons, "api-comparison")
router.register("ratings", RatingRows, "api-rating")
router.register("motifs", Motifs, "api-motif")
router.register("characteristic-motifs", CharacteristicMotifs, "api-characteristic")
router.register("tables", Tables, "api-table")
router.register("scored-items", ScoredItems, "api-scored-item")
router.register("correlations", Correlations, "api-correlation")
router.register("round-recordings", RoundRecordings, "api-round-recordings")

urlpatterns = [
    path("api/", include(router.urls)),
    *pages_in("annotations"),
]
