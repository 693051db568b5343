"""What data that is derived from the collection can depend on, and data of each melody version.

A trigger renews a stamp at every change, so nothing can go stale unnoticed.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from corpus.melodies.preparing import Compute
from corpus.melodies.records import melodies_of
from corpus.models import CollectionStamp
from groundwork.derived import DerivedRows
from groundwork.derived.editions import DECLARED
from groundwork.tables.table import batches


def stamp(aspect: str) -> str:
    return str(CollectionStamp.objects.filter(aspect=aspect).values_list("stamp", flat=True).first())


def music(*_: Any) -> str:
    return stamp(CollectionStamp.Aspect.MUSIC)


def sorting(*_: Any) -> str:
    return stamp(CollectionStamp.Aspect.SORTING)


@dataclass(eq=False, kw_only=True)
class PerVersion(DerivedRows):
    """`compute` gives the bytes for each of some melodies.

    With `at_import`, they are stored in the transaction that stores the version. `compute` may then run in
    a process that reads files, so it is a top-level function of a module that needs no Django.
    """

    compute: Compute
    at_import: bool = False

    def computed(self, versions: Iterable[int]) -> dict[int, bytes]:
        """For whoever cannot wait for a job. They are not stored."""
        values: dict[int, bytes] = {}
        for some in batches(versions):
            found = melodies_of(some)
            values.update(zip(found, self.compute(list(found.values())), strict=True))
        return values

    def fill(self, versions: Iterable[int]) -> Iterator[dict[int, bytes]]:
        """Compute and store these, and yield each batch when it is safe."""
        for some in batches(versions):
            self.write(values := self.computed(some))
            yield values


def made_at_import() -> list[PerVersion]:
    return [one for one in DECLARED.values() if isinstance(one, PerVersion) and one.at_import]
