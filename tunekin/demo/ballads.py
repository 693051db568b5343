"""Real variants for the demo: German ballads of the Essen collection, read where music21 installed them.

Essen numbers its ballads by their text, and one text is often sung to unrelated tunes. So the
numbers only name the norms, which are found from the music alone.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path

from corpus.notation.melody import Melody
from corpus.notation.sources import Source
from corpus.tabular.labels import Label
from groundwork.tables.table import Table
from groundwork.text import decode_file
from similarity.clustering.labels import discover_among

BOOKS = ("ballad10.abc", "ballad20.abc", "ballad30.abc")
CREDIT = (
    "Essen Folksong Collection, encoded under Helmut Schaffrath, in ABC by Seymour Shlien. "
    "Read from music21's corpus, by permission of Ewa Dahlig-Turek to music21: non-commercial use only."
)
PREFIX = "essen-"
SURE = 0.8  # the confidence from which the demo accepts a proposal or a member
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


def sure_norms(ballads: Mapping[str, Melody]) -> dict[str, Label]:
    """The sure members of the surest proposals. The rest is left for the visitor to review."""
    ids = sorted(ballads)
    labels: dict[str, Label] = {}
    tunes: Counter[str] = Counter()
    for group in discover_among([ballads[melody] for melody in ids]).groups:
        sure = [
            m for m, confidence in zip(group.members, group.confidences, strict=True) if confidence >= SURE
        ]
        if group.confidence < SURE or len(sure) < SMALLEST_NORM:
            continue
        reference = ids[sure[0]]
        number = reference.removeprefix(PREFIX)[:5]
        tunes[number] += 1
        tune = f", tune {tunes[number]}" if tunes[number] > 1 else ""
        name = f"{ballads[reference].title} ({number}{tune}, machine-sorted)"
        labels |= {ids[member]: Label(name, reference=member == sure[0]) for member in sure}
    return labels
