"""What a web process loads while it is already answering, so that nobody's first request has to."""

import gc
import threading
from contextlib import suppress
from importlib import import_module

from django.conf import settings
from django.db import Error, connection
from django.template.loader import get_template
from django.urls import reverse

from corpus.notation.engraving import engrave_lines
from corpus.notation.typed import read_typed
from tunekin.api import description
from tunekin.server.kernels import load_kernels


def get_ready_in_background() -> None:
    threading.Thread(target=get_ready, daemon=True).start()


def get_ready() -> None:
    """What raters need comes first, since the kernels may have to be compiled."""
    reverse("login")
    engrave_lines(read_typed("C D E").melody)
    folder = settings.BASE_DIR / "templates"
    for template in folder.rglob("*.html"):
        get_template(template.relative_to(folder).as_posix())
    load_kernels()
    import_module("similarity.search.tables")
    _load_notes()
    description()
    # A full collection would go through all of this again and again, each time in somebody's request.
    gc.collect()
    gc.freeze()


def _load_notes() -> None:
    from similarity.search.held import held_written_notes

    # If the database is away, the first search loads them.
    with suppress(Error):
        held_written_notes()
    connection.close()
