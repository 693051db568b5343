"""The collection's encoded melodies, in the memory of each process that searches them.

A version never changes, so what a process holds is never wrong. It only has to ask which versions count now.
"""

from collections.abc import Callable, Iterable
from threading import Lock
from typing import NamedTuple

import numpy as np

from corpus.melodies.derived import PerVersion, music
from groundwork.derived import derived
from similarity.alignment.fragments import COLUMNS
from similarity.alignment.kernel import WIDTH
from similarity.alignment.tracks import EncodedMelodies
from similarity.search.index_rows import ENCODED, WRITTEN, current_versions

MOST_IN_A_REQUEST = 2000  # the melodies that a search encodes for itself when the job has not reached them
_loading = Lock()


class HeldMelodies(NamedTuple):
    encoded: EncodedMelodies
    versions: np.ndarray  # the version of each encoded melody
    current: np.ndarray  # the places of those to search, in the order of their versions


def unpack_encoded(values: Iterable[bytes], columns: int = WIDTH) -> EncodedMelodies:
    values = list(values)
    notes = np.frombuffer(bytearray().join(values), np.int8).reshape(-1, columns)
    return EncodedMelodies(notes, np.cumsum([0, *map(len, values)], dtype=np.int64) // columns)


def _holding(rows: PerVersion, columns: int) -> Callable[[], HeldMelodies]:
    """In the first seconds after a large import, melodies that the job has not read are left out."""

    @derived(music, keep=1)
    def grown(held: int) -> HeldMelodies:
        """The previous value, with what it lacks. `held` is its size, so this runs until nothing is added."""
        encoded, versions, _ = grown.last or (unpack_encoded([], columns), np.empty(0, np.int64), None)
        current = current_versions()
        if missing := current[~np.isin(current, versions)].tolist():
            found = rows.read(missing)
            found |= rows.computed([pk for pk in missing if pk not in found][:MOST_IN_A_REQUEST])
            more = unpack_encoded(found.values(), columns)
            encoded = EncodedMelodies(
                np.concatenate([encoded.notes, more.notes]),
                np.concatenate([encoded.starts, encoded.starts[-1] + more.starts[1:]]),
            )
            versions = np.concatenate([versions, np.fromiter(found, np.int64)])
        places = np.flatnonzero(np.isin(versions, current))
        return HeldMelodies(encoded, versions, places[np.argsort(versions[places], kind="stable")])

    def latest() -> HeldMelodies:
        with _loading:
            return grown(len(grown.last.versions) if grown.last else 0)

    return latest


held_melodies = _holding(ENCODED, WIDTH)
held_written_notes = _holding(WRITTEN, COLUMNS)
