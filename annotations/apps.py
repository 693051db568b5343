from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "annotations"

    def ready(self) -> None:
        from annotations.exchange import importing as exchange_import
        from annotations.measures import scores  # noqa: F401 (it declares derived data that is made ahead)
        from annotations.motifs import importing as motif_import
        from annotations.results import ahead  # noqa: F401 (it follows the changes to closed rounds)
        from annotations.rounds import pairs_file
        from corpus.importing.kinds import register

        register(exchange_import.KIND)
        register(motif_import.KIND)
        register(pairs_file.KIND)
