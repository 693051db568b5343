from django.apps import AppConfig


class SimilarityConfig(AppConfig):
    name = "similarity"

    def ready(self) -> None:
        from corpus.domain.hooks import collection_changed, derive_from_versions
        from corpus.jobs import worker_started
        from similarity.domain import features, index
        from similarity.features.storage import packed_features

        derive_from_versions(packed_features, features.store_features)
        collection_changed.connect(features.on_collection_changed)
        worker_started.connect(features.on_worker_started)
        collection_changed.connect(index.on_collection_changed)
        worker_started.connect(index.on_worker_started)
