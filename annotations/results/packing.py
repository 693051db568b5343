"""`Ratings` in a form that is small in the database, and quick to load."""

import zlib
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from annotations.statistics.ratings import COLUMNS, Compared, Ratings


class PackedColumn(NamedTuple):
    """Each different entry once, and for each rating which of them it has."""

    entries: np.ndarray
    places: bytes
    place_type: str

    @classmethod
    def of(cls, column: np.ndarray) -> "PackedColumn":
        entries, places = np.unique(column, return_inverse=True)
        small = places.astype(np.min_scalar_type(len(entries)))
        return cls(entries, zlib.compress(small.tobytes()) if len(entries) > 1 else b"", small.dtype.str)

    def unpacked(self, size: int) -> np.ndarray:
        if not self.places:
            return np.broadcast_to(self.entries, size)
        return self.entries.take(np.frombuffer(zlib.decompress(self.places), self.place_type))


class PackedRatings:
    """It pickles as columns, and holds `ratings` again once it is read back."""

    def __init__(self, ratings: Ratings) -> None:
        self.ratings = ratings

    def __getstate__(self) -> tuple[Any, ...]:
        raw, texts = self.ratings.raw, dict[Any, Any]()
        # A pickle holds the same object only once.
        fields = [
            [texts.setdefault(one, one) if isinstance(one, str) else one for one in field]
            for field in zip(*raw.comparisons, strict=True)
        ]
        columns = {name: PackedColumn.of(getattr(raw, name)) for name in COLUMNS}
        return replace(raw.take(np.arange(0)), comparisons=[]), fields, columns, len(raw), raw.names

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        empty, fields, columns, size, names = state
        arrays = {name: column.unpacked(size) for name, column in columns.items()}
        raw = replace(empty, comparisons=list(map(Compared, *fields)) if fields else [], **arrays)
        self.ratings = raw.for_results()
        vars(self.ratings)["names"] = names
