"""A file that is to be attached: measured, and known by its content, whatever its name says."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from corpus.attachments.formats import images, pdf, sound
from corpus.attachments.formats.facts import Facts
from corpus.notation.sources import Source
from groundwork.errors import Refused
from groundwork.files.scratch import scratch_folder
from groundwork.files.storages import PART_BYTES
from groundwork.text import storable

MOST_BYTES = 1 << 30
LONGEST_NAME = 255
# By these an import tells which files are meant to be attached.
EXTENSIONS = (
    *(".aac", ".aif", ".aifc", ".aiff", ".au", ".bwf", ".caf", ".flac", ".m4a", ".mka", ".mp2", ".mp3"),
    *(".mp4", ".oga", ".ogg", ".opus", ".rf64", ".w64", ".wav", ".wave", ".weba", ".webm", ".wma"),
    *(".gif", ".jfif", ".jpeg", ".jpg", ".pdf", ".png", ".tif", ".tiff", ".webp"),
)
_TOO_LARGE = "It is larger than 1 GB, which is the limit. Split it, or save it compressed, as FLAC or JPEG."
_UNKNOWN = (
    "Its content is not that of a recording or a scan. Tunekin takes WAV, AIFF, FLAC, MP3, AAC, Ogg, Opus "
    "and WMA, and JPEG, PNG, TIFF, GIF, WebP and PDF."
)


class CheckedFile(NamedTuple):
    name: str  # without its folder
    path: Path
    sha256: str
    facts: Facts


@contextmanager
def checked(source: Source) -> Iterator[CheckedFile]:
    """The file lies in a temporary folder during the block."""
    if source.size > MOST_BYTES:
        raise Refused(_TOO_LARGE)
    name = " ".join(storable(PurePosixPath(source.name).name).split())
    if len(name) > LONGEST_NAME:
        raise Refused(f"Its name has more than {LONGEST_NAME} characters.")
    with scratch_folder() as folder:
        path, digest = folder / "file", sha256()
        with path.open("wb") as file:
            for piece in source.pieces(PART_BYTES):
                if file.tell() + len(piece) > MOST_BYTES:
                    raise Refused(_TOO_LARGE)
                file.write(piece)
                digest.update(piece)
        yield CheckedFile(name, path, digest.hexdigest(), _facts(path))


def _facts(path: Path) -> Facts:
    if not path.stat().st_size:
        raise Refused("It is empty.")
    if facts := pdf.examine(path) or images.examine(path) or sound.examine(path):
        return facts
    raise Refused(_UNKNOWN)
