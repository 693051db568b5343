from typing import Any

from django.apps import AppConfig
from django.db.models.signals import pre_migrate


class TunekinConfig(AppConfig):
    name = "tunekin"

    def ready(self) -> None:
        pre_migrate.connect(back_up_before_migrating, sender=self)


def back_up_before_migrating(plan: list[Any], **_: Any) -> None:
    """Nobody else looks after the embedded database. This covers `manage.py migrate` too."""
    from tunekin.database.backups import back_up_before, has_tables
    from tunekin.database.site import embedded_database

    if plan and embedded_database() and has_tables():
        back_up_before("migration")
