from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "annotations"

    def ready(self) -> None:
        from annotations.domain import research_scores
        from corpus.jobs import worker_started

        worker_started.connect(research_scores.on_worker_started)
