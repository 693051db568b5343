"""How the apps above `corpus` keep up with the collection. They connect in `AppConfig.ready`."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.dispatch import Signal

from corpus.domain.preparing import Compute

Store = Callable[[Sequence[int], Sequence[Any]], None]


class Derivation(NamedTuple):
    compute: Compute
    store: Store


derivations: list[Derivation] = []

# Sent after the commit of whatever added, replaced, archived or restored melodies: once for a whole import.
collection_changed = Signal()


def derive_from_versions(compute: Compute, store: Store) -> None:
    """Have something computed from every new version, and stored in the transaction that stores it.

    `compute(melodies)` gives one picklable result for each melody of a batch. It may run in a worker process,
    so it is a top-level function of a module that needs no Django. `store(version_ids, results)` saves them.
    """
    if (compute, store) not in derivations:
        derivations.append(Derivation(compute, store))
