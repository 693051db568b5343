from django.apps import AppConfig


class SimilarityConfig(AppConfig):
    name = "similarity"

    def ready(self) -> None:
        from corpus.melodies.hooks import merge_followers, reverters
        from corpus.models import HistoryStep
        from similarity.aligned.correcting import revert_corrections
        from similarity.discovery.reviewing import revert_reviews
        from similarity.motifs import found  # noqa: F401 (it declares derived data that an import stores)
        from similarity.search import index  # noqa: F401 (these two declare derived data that is made ahead)
        from similarity.site_features import values  # noqa: F401
        from similarity.sorting import decisions

        merge_followers.add(decisions.follow_merge)
        reverters[HistoryStep.Aspect.ALIGNMENT] = revert_corrections
        reverters[HistoryStep.Aspect.DECISION] = decisions.revert_decisions
        reverters[HistoryStep.Aspect.REVIEW] = revert_reviews
