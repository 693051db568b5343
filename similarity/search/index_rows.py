"""What the search index stores for each melody version: its written and encoded notes, and its neighbours."""

from collections.abc import Iterable, Sequence

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Exists, OuterRef

from corpus.melodies.derived import PerVersion, music
from corpus.melodies.records import unarchived
from corpus.models import MelodyRecord
from corpus.notation.melody import Melody
from groundwork.derived import DerivedRows, derived
from groundwork.tables.table import batches
from similarity.alignment.neighbours import ABSENT, NEAREST, Neighbours
from similarity.alignment.network import WEIGHTS
from similarity.models import EncodedMelody, NeighbourList, WrittenNotes

# In a stored list, a melody is named by its version's key.
_LIST = np.dtype([("melodies", "<i4", NEAREST), ("scores", "<f4", NEAREST)])


def _encode(melodies: Sequence[Melody]) -> list[bytes]:
    from similarity.alignment.tracks import encode_folded  # Numba is slow to import

    encoded = encode_folded(melodies)
    return [encoded[place].tobytes() for place in range(len(melodies))]


def _written(melodies: Sequence[Melody]) -> list[bytes]:
    from similarity.alignment.tracks import encode_plainly

    return [notes.tobytes() for notes in encode_plainly(melodies)]


WRITTEN = PerVersion("written notes", version=1, table=WrittenNotes, compute=_written)
ENCODED = PerVersion("encoded melodies", version=3, follows=[WEIGHTS], table=EncodedMelody, compute=_encode)
NEIGHBOURS = DerivedRows("neighbours", version=1, follows=[ENCODED], table=NeighbourList)


def records_of(versions: Iterable[int]) -> dict[int, MelodyRecord]:
    """The searchable records whose current version is one of these, with that version and their norm."""
    records = unarchived().filter(current_id__in=set(versions)).select_related("current", "norm")
    return {record.current_id: record for record in records}


@derived(music, keep=1)
def current_versions() -> np.ndarray:
    versions = unarchived().aggregate(ids=ArrayAgg("current_id", default=[]))["ids"]
    return np.sort(np.array(versions, np.int64))


def lacking(rows: DerivedRows) -> list[int]:
    """The versions to search that have no such row."""
    without = unarchived().filter(~Exists(rows.current().filter(pk=OuterRef("current_id"))))
    return list(without.values_list("current_id", flat=True))


def unpack_lists(packed: Iterable[bytes | memoryview]) -> Neighbours:
    rows = np.frombuffer(b"".join(packed), _LIST)
    return Neighbours(rows["melodies"], rows["scores"])


def read_lists(versions: np.ndarray) -> tuple[Neighbours, np.ndarray]:
    """The stored lists by place in the sorted `versions`, and which are there.

    A list that names any other version is left out.
    """
    neighbours, sound = Neighbours.empty(len(versions)), np.zeros(len(versions), bool)
    for chunk in batches(versions.tolist()):
        packed = NEIGHBOURS.read(chunk)
        stored, rows = unpack_lists(packed.values()), np.searchsorted(versions, list(packed))
        places = np.searchsorted(versions, stored.melodies).clip(max=len(versions) - 1)
        absent = stored.melodies == ABSENT
        whole = (absent | (versions[places] == stored.melodies)).all(1)
        neighbours.melodies[rows[whole]] = np.where(absent, ABSENT, places)[whole]
        neighbours.scores[rows[whole]], sound[rows[whole]] = stored.scores[whole], True
    return neighbours, sound


def store_lists(versions: Sequence[int], lists: Neighbours) -> None:
    rows = np.empty(len(versions), _LIST)
    rows["melodies"], rows["scores"] = lists.melodies, lists.scores
    NEIGHBOURS.write({pk: row.tobytes() for pk, row in zip(versions, rows, strict=True)})
