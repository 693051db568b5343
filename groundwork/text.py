"""From bytes to text, for music files and tables alike."""

import codecs
import re
from contextlib import suppress
from json import detect_encoding
from typing import NamedTuple
from unicodedata import normalize

_WORD = re.compile(rb"[A-Za-z\x80-\xff]{2,}|[\x80-\xff]")


class EncodingError(ValueError):
    """The message gives the cause, in words for the user."""


class Decoded(NamedTuple):
    text: str
    encoding: str = ""  # empty if the file is Unicode


def decode_file(data: bytes, encoding: str = "", *, declared: str = "") -> Decoded:
    """A file that is not Unicode is read in `encoding`, else as it has `declared`, else as chardet finds."""
    try:
        return Decoded(data.decode(detect_encoding(data)))
    except UnicodeDecodeError as error:
        around = data[max(error.start - 10_000, 0) : error.start + 200_000]
    if encoding:
        return _decode_as(data, encoding)
    with suppress(EncodingError):  # a declaration can be missing, or left over from before an edit
        return _decode_as(data, declared)
    from chardet import EncodingEra, detect  # slow to import, and most files are Unicode

    # chardet knows languages, so it is shown each word once, without the notes and numbers.
    words = b" ".join(dict.fromkeys(_WORD.findall(around)))
    eras = EncodingEra.ALL & ~EncodingEra.MAINFRAME & ~EncodingEra.LEGACY_REGIONAL
    found = detect(words, encoding_era=eras, prefer_superset=True, compat_names=False)
    encoding = encoding_named(found["encoding"] or "utf-8")
    return Decoded(data.decode(encoding, errors="replace"), encoding)


def _decode_as(data: bytes, name: str) -> Decoded:
    encoding = encoding_named(name)
    try:
        return Decoded(data.decode(encoding), encoding)
    except UnicodeError:
        raise EncodingError(f"The file's text is not in the encoding {encoding}.") from None


def encoding_named(name: str) -> str:
    """The standard name of an encoding that a person or a file names."""
    try:
        b"\xe9".decode(name, errors="replace")  # Python's codecs include some that are not for text
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise EncodingError(
            f"“{name[:40]}” is not a known encoding. Examples are cp1250, iso8859-2, cp850 and mac-roman."
        ) from None


def storable(text: str) -> str:
    """Text that PostgreSQL takes. A file's name need not be Unicode, and a title can hold anything."""
    return text.encode(errors="replace").decode().replace("\0", "")


def tidy_name(name: str) -> str:
    """On one line, with single spaces, and with its accents spelled in one way."""
    return " ".join(normalize("NFC", storable(name)).split())


def query_words(query: str) -> list[str]:
    """The words of a search, and its phrases in quotation marks."""
    found = re.findall(r'["“„]([^"“”]*)["“”]|(\S+)', query[:200])
    return [phrase or word for phrase, word in found if phrase or word]
