"""Every Meertens melody is saved as ABC and read again, and opened in the editor and saved unchanged."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus.notation import storage
from corpus.notation.editing.changes import corrected
from corpus.notation.editing.text import as_text, read_text
from corpus.notation.melody import Melody
from corpus.notation.reading import read_file
from corpus.notation.sources import find_sources
from corpus.notation.writing import WRITERS
from testbed import oracles
from testbed.shared_data import shared_data

_BOOK = 200  # tunes for one run of abc2midi


def _heard(melody: Melody) -> object:
    lyrics = [event.lyric for event in melody.events]
    return oracles.ours(melody), melody.notes.fifths, melody.notes.line, melody.bars, lyrics


def _say(what: str, failing: list[str], total: int) -> None:
    print(f"{what:48}{total - len(failing):7,} of {total:,}", *failing[:10])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--step", type=int, default=1, help="take only every so-manieth melody")
    sources = list(find_sources([shared_data("mtc-fs-inst/krn.zip")]))[:: parser.parse_args().step]
    melodies = {reading.id: reading.melody for source in sources for reading in source.read()}
    total, start = len(melodies), time.process_time()
    files = {name: WRITERS["abc"].write(melody) for name, melody in melodies.items()}
    print(f"Writing takes {1000 * (time.process_time() - start) / total:.1f} ms a melody.")

    back = {name: read_file("a.abc", data)[0].melody for name, data in files.items()}
    for what, part in (
        ("The same notes, spelling, lines, bars and lyrics", _heard),
        ("The same title, tempo and metadata", lambda melody: (melody.title, melody.tempo, melody.metadata)),
        ("The same content hash", storage.digest),
    ):
        _say(
            what, [n for n, melody in melodies.items() if not back[n] or part(back[n]) != part(melody)], total
        )
    changed = [n for n, one in melodies.items() if corrected(one, read_text(as_text(one)).melody) != one]
    _say("Unchanged by saving in the editor", changed, total)

    names, differing = list(melodies), []
    for book in (names[first : first + _BOOK] for first in range(0, total, _BOOK)):
        with TemporaryDirectory() as scratch:
            played = oracles.abc2midi([files[name].decode() for name in book], Path(scratch))
        for name, notes in zip(book, played, strict=True):
            if oracles.from_first_note(notes) != oracles.from_first_note(oracles.ours(melodies[name])):
                differing.append(name)
    _say("The same notes from abc2midi", differing, total)


if __name__ == "__main__":
    main()
