"""Real variants for the demo: German ballads of the Essen collection, read where music21 installed them.

Essen numbers its ballads by their text, and one text is often sung to unrelated tunes. So a norm is
proposed only for melodies that share a number and are also close by the measure.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpus.notation.melody import Melody
from corpus.notation.sources import Source
from corpus.tabular.labels import Label
from groundwork.tables.table import Table
from groundwork.text import decode_file
from similarity.measures import MEASURES

BOOKS = ("ballad10.abc", "ballad20.abc", "ballad30.abc")
CREDIT = (
    "Essen Folksong Collection, encoded under Helmut Schaffrath, in ABC by Seymour Shlien. "
    "Read from music21's corpus, by permission of Ewa Dahlig-Turek to music21: non-commercial use only."
)
PREFIX = "essen-"
MEASURE = "align"
RARITY = 0.999  # close is closer than this share of the pairs from different ballads
SMALLEST_NORM = 3
_COUNTRIES = {
    "Daenemark": "Denmark",
    "Deutschland": "Germany",
    "Frankreich": "France",
    "Griechenland": "Greece",
    "Jugoslawien": "Yugoslavia",
    "Luxemburg": "Luxembourg",
    "Niederlande": "Netherlands",
    "Norwegen": "Norway",
    "Oesterreich": "Austria",
    "Polen": "Poland",
    "Rumaenien": "Romania",
    "Schweden": "Sweden",
    "Schweiz": "Switzerland",
    "Tschechoslowakei": "Czechoslovakia",
    "UdSSR": "Soviet Union",
    "Ungarn": "Hungary",
}


def ballad_sources() -> Iterator[Source]:
    """One file for each tune, named by its Essen number, and with the credit among its fields."""
    # Importing music21 to ask for its folder would take a second.
    folder = Path(str(distribution("music21").locate_file("music21/corpus/essenFolksong")))
    for book in BOOKS:
        for tune in re.split(r"(?m)^(?=X:)", decode_file((folder / book).read_bytes()).text):
            if number := re.search(r"(?m)^N: *(Q\d{4}\w*)", tune):
                credited = f"{tune[: number.start()]}S: {CREDIT}\n{tune[number.start() :]}"
                yield Source(f"{PREFIX}{number[1]}.abc", partial(BytesIO, credited.encode()))


def catalogue(ballads: Mapping[str, Melody]) -> Table:
    """Each ballad's number, and the countries that its origin names."""

    def region(melody: Melody) -> str:
        words = re.findall(r"\w+", dict(melody.metadata).get("Origin", ""))
        return " / ".join(dict.fromkeys(_COUNTRIES[word] for word in words if word in _COUNTRIES))

    rows = [(pk, region(melody), int(pk.removeprefix(PREFIX)[1:5])) for pk, melody in ballads.items()]
    return Table(("melody", "Region", "Ballad number"), rows)


def propose_norms(ballads: Mapping[str, Melody]) -> dict[str, Label]:
    ids = sorted(ballads)
    numbers = np.array([melody_id.removeprefix(PREFIX)[:5] for melody_id in ids])
    scores = MEASURES[MEASURE].prepare([ballads[melody_id] for melody_id in ids]).block(np.arange(len(ids)))
    same_ballad = numbers[:, None] == numbers
    close = same_ballad & (scores > np.quantile(scores[~same_ballad], RARITY))
    labels: dict[str, Label] = {}
    tunes: Counter[str] = Counter()
    for reference, members in _groups(close):
        number = numbers[reference]
        tunes[number] += 1
        tune = f", tune {tunes[number]}" if tunes[number] > 1 else ""
        name = f"{ballads[ids[reference]].title} ({number}{tune}, machine-sorted)"
        labels |= {ids[member]: Label(name, reference=member == reference) for member in members}
    return labels


def _groups(close: NDArray[np.bool_]) -> Iterator[tuple[int, list[int]]]:
    """Again and again, the melody that is close to most of those left, with all that it is close to."""
    close = close | np.eye(len(close), dtype=bool)
    while close.sum(axis=1).max() >= SMALLEST_NORM:
        reference = int(close.sum(axis=1).argmax())
        members = np.flatnonzero(close[reference])
        close[members, :] = close[:, members] = False
        yield reference, members.tolist()
