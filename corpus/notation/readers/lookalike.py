"""What a file looks like, to tell the user when its name says something else."""

import re

from corpus.notation.errors import NotationError

_HEAD = 50_000
_XML = rb"\W{0,99}<"
# Each kind with its extensions, how it starts and what it holds. The first that matches counts, so the
# formats that can quote another come first.
_KINDS = [
    ("MIDI", (".mid", ".midi", ".kar"), rb"MThd|RIFF....RMID", b""),
    ("a zip or compressed MusicXML", (".mxl", ".zip", ".xlsx"), rb"PK\x03\x04", b""),
    ("a PDF", (), rb"%PDF-", b""),
    ("a picture", (), rb"\x89PNG|\xff\xd8\xff|GIF8", b""),
    ("a recording", (), rb"ID3[\x02-\x04]|OggS|fLaC|RIFF....WAVE", b""),
    ("a word processor's document", (), rb"\{\\rtf|\xd0\xcf\x11\xe0", b""),
    ("a web page", (), rb"(?i)\W{0,9}<(?:!doctype html|html)", b""),
    ("MusicXML", (".musicxml", ".xml"), _XML, rb"<score-(?:part|time)wise"),
    ("MEI", (".mei", ".xml"), _XML, rb"<mei(?:Corpus)?[\s>]"),
    ("kern", (".krn", ".kern"), b"", rb"(?:^|\t)\*\*kern\s"),
    ("ABC", (".abc",), b"", rb"^X: ?\d+\s"),
    ("Plaine & Easie", (".pae",), b"", rb"^@data:|^;pe2"),
    ("EsAC", (".esa", ".esac", ".sm"), b"", rb"^MEL\["),
]
_PATTERNS = [
    (name, extensions, re.compile(start, re.DOTALL), re.compile(content, re.MULTILINE))
    for name, extensions, start, content in _KINDS
]


def looks_like(data: bytes) -> tuple[str, tuple[str, ...]] | None:
    """The kind of file, with the extensions under which it is read."""
    head = data[:_HEAD]
    for name, extensions, start, content in _PATTERNS:
        if start.match(head) and content.search(head):
            return name, extensions
    return None


def refuse_mislabelled(extension: str, data: bytes) -> None:
    name, extensions = looks_like(data) or ("", (extension,))
    if extension not in extensions:
        advice = f"Rename it to end in {extensions[0]}." if extensions else "That is not a music format."
        raise NotationError(f"The name ends in {extension}, but the file looks like {name}. {advice}")
