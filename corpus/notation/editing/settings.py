"""What a curator can set in a melody's text without typing."""

from fractions import Fraction
from typing import NamedTuple

from corpus.notation.editing.barring import in_free_meter, rebarred
from corpus.notation.editing.keys import RENAME, with_key
from corpus.notation.editing.text import NoNotes, as_text, read_text
from corpus.notation.melody import Melody
from corpus.notation.readers.abc import FIELD
from corpus.notation.readers.abc_fields import parse_meter

FREE = "free"
METERS = (
    *("2/2", "3/2", "4/2", "2/4", "3/4", "4/4", "5/4", "6/4", "3/8", "5/8", "6/8", "7/8", "9/8", "12/8"),
    *("2+3/8", "3+2/8", "2+2+3/8", "3+2+2/8", "2+2+2+3/8", FREE),
)
_STAND_IN = "\nC"  # a melody needs a note, and the meter and key are often chosen before there is one


class Settings(NamedTuple):
    """What is not given stays as it is."""

    meter: str = ""
    upbeat: Fraction | None = None  # in quarter notes
    tonic: int | None = None  # on the line of fifths
    mode: str = ""
    key_change: str = RENAME

    def applied_to(self, text: str) -> str:
        if self._replace(key_change=RENAME) == Settings():
            return text
        try:
            return as_text(self._changed(read_text(text).melody))
        except NoNotes:
            header = self._replace(upbeat=None)._changed(without_notes(text))
            rows = as_text(header).splitlines(keepends=True)
            return "".join(row for row in rows if FIELD.match(row) or row.startswith("%%"))

    def _changed(self, melody: Melody) -> Melody:
        meter = parse_meter(self.meter)
        if self.meter and meter is None:
            melody = in_free_meter(melody)
        melody = rebarred(melody, meter, self.upbeat)
        if self.mode or self.tonic is not None:
            melody = with_key(melody, self.tonic, self.mode, self.key_change)
        return melody


def without_notes(text: str) -> Melody:
    """The title, meter and key of a text that has no notes yet."""
    return read_text(text + _STAND_IN).melody
