"""How well lines are proposed: pooled exact-match boundary F1 on the `test` split of mtc-fs-inst.

The files lose their braces and comments, and are then read as any other. A melody's end is not counted.
"""

import argparse
import csv
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from corpus.notation.melody import Melody
from corpus.notation.reading import read_file
from corpus.notation.sources import find_sources
from tests.shared_data import shared_data


def split_files(split: str) -> Iterator[tuple[str, bytes, str]]:
    """Each file's name, bytes and type (vocal or instrumental)."""
    folder = shared_data("mtc-fs-inst")
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        types = {row["melody"]: row["type"] for row in csv.DictReader(file) if row["split"] == split}
    for source in find_sources([folder / "krn.zip"]):
        if kind := types.get(Path(source.name).stem):
            yield source.name, source.data(), kind


def read(name: str, data: bytes) -> Melody:
    (reading,) = read_file(name, data)
    assert reading.melody, reading.error
    return reading.melody


def unmarked(kern: bytes) -> bytes:
    return re.sub(rb"(?m)^!.*\n?|[{}]", b"", kern)


def without_lyrics(kern: bytes) -> bytes:
    return re.sub(rb"\t.*", b"", kern)


def boundaries(melody: Melody) -> set[int]:
    lines = melody.notes.line
    return {note for note in range(1, len(lines)) if lines[note] != lines[note - 1]}


def accuracy(pairs: Iterable[tuple[set[int], set[int]]]) -> tuple[float, float, float]:
    """Precision, recall and F1, from each melody's marked and proposed boundaries."""
    hits, marked, proposed = map(sum, zip(*[(len(a & b), len(a), len(b)) for a, b in pairs], strict=True))
    return hits / max(proposed, 1), hits / marked, 2 * hits / (marked + proposed)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    files = list(split_files("test"))
    marked = [boundaries(read(name, data)) for name, data, _ in files]
    start = time.process_time()
    proposed = [boundaries(read(name, unmarked(data))) for name, data, _ in files]
    print(f"{(time.process_time() - start) / len(files) * 1000:.2f} ms to read a file and propose its lines")
    bare = [boundaries(read(name, without_lyrics(unmarked(data)))) for name, data, _ in files]
    for label, found, kinds in (
        ("all", proposed, ("vocal", "instrumental")),
        ("vocal", proposed, ("vocal",)),
        ("instrumental", proposed, ("instrumental",)),
        ("all, lyrics removed", bare, ("vocal", "instrumental")),
    ):
        pairs = [(a, b) for a, b, (_, _, kind) in zip(marked, found, files, strict=True) if kind in kinds]
        print("{}: precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(label, *accuracy(pairs)))


if __name__ == "__main__":
    main()
