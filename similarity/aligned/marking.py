"""How other subjects point out notes in a norm's alignment."""

from collections.abc import Callable, Iterable

from django.http import HttpRequest

from corpus.models import Norm
from similarity.synopsis.marks import Mark

# Each decides from the request what is asked for, and what this person may see.
markers: set[Callable[[HttpRequest, Norm], Iterable[Mark]]] = set()


def marks_for(request: HttpRequest, norm: Norm) -> list[Mark]:
    return sorted(mark for marker in markers for mark in marker(request, norm))
