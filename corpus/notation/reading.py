"""From a file's name and bytes to its melodies.

A reader is a module of `corpus.notation.readers` with `read(content, voice=0) -> Melody`, which raises
`NotationError` for bad input. If its files can hold several tunes, it also has `tunes(content) -> list`.
The content is the file's text, or what the format's own `decode(data, encoding)` makes of its bytes.
A reader sets `lines_proposed` where the file marks no lines, and they are proposed here.
"""

import re
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple
from unicodedata import normalize

from corpus.notation.errors import NotationError
from corpus.notation.lines.marking import settle_lines
from corpus.notation.melody import MAX_EVENTS, Melody
from corpus.notation.readers.lookalike import refuse_mislabelled
from corpus.notation.readers.text_limits import check_texts, metadata_size
from groundwork.text import EncodingError, decode_file

MAX_FILE_BYTES = 20_000_000
TOO_LARGE = f"The file is larger than {MAX_FILE_BYTES // 10**6} MB."
MAX_ID_LENGTH = 255
TABLES = (".csv", ".tsv", ".xlsx")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_UNSEEN_ENDS = re.compile(r"^[\s\u200b-\u200f\u2060\ufeff]+|[\s\u200b-\u200f\u2060\ufeff]+$")


class Reader(NamedTuple):
    module: str
    decoder: str = ""  # the module with the format's own `decode`, if it has one
    one_line: int = 0  # up to this many notes, a melody is proposed as one line
    has_ids: bool = False  # each of its tunes has an `id`, and the file's name plays no part


READERS = {
    ".krn": Reader("kern"),
    ".kern": Reader("kern"),
    ".abc": Reader("abc", "abc"),
    ".musicxml": Reader("musicxml", "xml_tree"),
    ".mxl": Reader("musicxml", "mxl"),
    ".mei": Reader("mei", "xml_tree"),
    ".xml": Reader("xml_score", "xml_tree"),
    ".mid": Reader("midi", "midi"),
    ".midi": Reader("midi", "midi"),
    ".kar": Reader("midi", "midi"),
    ".pae": Reader("pae", one_line=32),  # an incipit is no more than a melody's opening
    ".esa": Reader("esac"),
    ".esac": Reader("esac"),
    ".sm": Reader("esac"),
    **dict.fromkeys(TABLES, Reader("note_table", "note_table", has_ids=True)),
}


class Reading(NamedTuple):
    """One tune of a file: its melody, or else the cause of its refusal."""

    id: str
    melody: Melody | None
    error: str = ""
    tune: int = 0  # its place in the file
    encoding: str = ""  # the one that was taken, if the file's text is not Unicode
    has_own_id: bool = False  # the file says the id, which does not follow from the file's name

    def where(self, file: str, tunes: int) -> str:
        """For a message, given the file's name and how many tunes it has."""
        if self.has_own_id:
            return f"{file}, melody {self.id[:MAX_ID_LENGTH]}"
        return f"{file}, tune {self.tune + 1}" if tunes > 1 else file


def tidy_id(stem: str) -> str:
    """Without what nobody can see or type in a labels file, such as a space at the end."""
    return _UNSEEN_ENDS.sub("", _CONTROL.sub(" ", normalize("NFC", stem)))


def stem_and_extension(path: str) -> tuple[str, str]:
    """As `pathlib` has them, which would take a tenth of the time for a folder of incipits."""
    name = path.rpartition("/")[2]
    dot = name.rfind(".")
    return (name[:dot], name[dot:]) if 0 < dot < len(name) - 1 else (name, "")


def read_file(
    name: str, data: bytes, *, voice: int = 0, tune: int | None = None, encoding: str = ""
) -> list[Reading]:
    """Every tune of a file, or only that one. Bad input gives readings with an error, and never raises.

    `encoding` is for a file that is not Unicode, and goes before what the file itself declares.
    """
    stem, extension = stem_and_extension(normalize("NFC", name))
    try:
        reader = _reader(extension.lower(), data)
        module, tunes, taken = split_tunes(reader, data, encoding)
        if not tunes:
            raise NotationError("The file has no tunes.")
    except NotationError as error:
        return [Reading(stem, None, str(error))]
    readings = []
    room = MAX_EVENTS + 2 * len(data)  # rests, repeats and a book's header let a few bytes ask for much
    for index, content in enumerate(tunes):
        if tune in (None, index):
            melody_id = f"{stem}-{index + 1}" if len(tunes) > 1 else stem
            melody_id = content.id if reader.has_ids else melody_id
            try:
                melody = module.read(content, voice).checked()
                check_texts(melody)
                if (room := room - len(melody.events) - metadata_size(melody) // 100) < 0:
                    return [Reading(stem, None, "The file's rests and repeats ask for too much music.")]
                melody, cause = settle_lines(melody, reader.one_line), ""
            except NotationError as error:
                melody, cause = None, str(error)
            readings.append(Reading(melody_id, melody, cause, index, taken, reader.has_ids))
    return readings


def split_tunes(reader: Reader, data: bytes, encoding: str = "") -> tuple[ModuleType, list[Any], str]:
    """The reader's module, the tunes for it to read, and the encoding that was taken."""
    module = _module(reader.module)
    decode = _module(reader.decoder).decode if reader.decoder else decode_file
    try:
        content, taken = decode(data, encoding)
    except EncodingError as error:
        raise NotationError(str(error)) from error
    return module, module.tunes(content) if hasattr(module, "tunes") else [content], taken


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"corpus.notation.readers.{name}")


def _reader(extension: str, data: bytes) -> Reader:
    if extension not in READERS:
        raise NotationError(f"The name does not end in a known extension ({', '.join(sorted(READERS))}).")
    if len(data) > MAX_FILE_BYTES:
        raise NotationError(TOO_LARGE)
    if not data or data.isspace():
        raise NotationError("The file is empty.")
    refuse_mislabelled(extension, data)
    return READERS[extension]
