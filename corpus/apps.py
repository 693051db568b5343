from django.apps import AppConfig


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        from corpus.attachments import history as attachments
        from corpus.attachments.media_files import forget_removed
        from corpus.importing import melodies as importing
        from corpus.importing import uploads
        from corpus.importing.kinds import register
        from corpus.melodies import engraving_ahead  # noqa: F401 (it declares derived data)
        from corpus.melodies.hooks import reverters
        from corpus.melodies.recovery import start_recovery
        from groundwork.jobs import hour_passed, worker_started

        worker_started.connect(uploads.drop_abandoned_files)
        worker_started.connect(start_recovery)
        hour_passed.connect(uploads.drop_abandoned_files)
        hour_passed.connect(forget_removed)
        reverters.update(attachment=attachments.revert_attachments, marks=attachments.revert_marks)
        register(importing.KIND)
