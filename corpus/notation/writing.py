"""The formats that a melody can be saved in."""

from importlib import import_module
from typing import NamedTuple

from corpus.notation.melody import Melody


class Writer(NamedTuple):
    module: str  # of corpus.notation.writers
    label: str
    extension: str
    media_type: str

    def write(self, melody: Melody) -> bytes:
        return import_module(f"corpus.notation.writers.{self.module}").write(melody)


WRITERS = {
    writer.module: writer
    for writer in (
        Writer("kern", "kern", ".krn", "text/plain; charset=utf-8"),
        Writer("mei", "MEI", ".mei", "application/mei+xml"),
        Writer("musicxml", "MusicXML", ".musicxml", "application/vnd.recordare.musicxml+xml"),
        Writer("midi", "MIDI", ".mid", "audio/midi"),
        Writer("abc", "ABC", ".abc", "text/vnd.abc; charset=utf-8"),
    )
}
