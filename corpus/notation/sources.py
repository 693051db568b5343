"""Finding the files in folders and zips, and the music among them."""

import lzma
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO, FileIO
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from corpus.notation.errors import NotationError
from corpus.notation.listing import NOTE_TABLE_COLUMNS
from corpus.notation.readers.lookalike import looks_like
from corpus.notation.reading import (
    MAX_FILE_BYTES,
    READERS,
    TABLES,
    Reading,
    read_file,
    stem_and_extension,
    tidy_id,
)
from groundwork.text import storable

MAX_ZIP_BYTES = 2_000_000_000
MAX_ZIP_FILES = 500_000
HEAD_BYTES = 65536  # enough to tell what a file holds
UNTELLING = ("", ".txt", ".hmd", ".hum")  # under these extensions, the content tells the format
NO_MUSIC = "There are no music files in it."
_BATCH_FILES, _BATCH_BYTES = 50, 200_000
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DAMAGE = (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error, lzma.LZMAError)
_ZIP64_END = re.compile(rb"PK\x06\x06.{28}(.{8}).{16}PK\x06\x07.{16}PK\x05\x06", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Source:
    """A file that is still to be read. `name` is its path, through the zip if it lies in one."""

    name: str
    open: Callable[[], IO[bytes]]
    inner: str = ""  # its path in the folder or zip in which it was found; empty if it was named itself
    size: int = 0  # where that is known beforehand

    @property
    def folder(self) -> str:
        """The folder or zip in which it was found."""
        return (self.name.removesuffix(self.inner).rstrip("/") or ".") if self.inner else ""

    def data(self, limit: int = MAX_FILE_BYTES) -> bytes:
        if self.size > limit:
            raise _too_large(limit)
        pieces, room = [], limit
        for piece in self.pieces(HEAD_BYTES):  # asking for the whole limit at once would allocate it
            if (room := room - len(piece)) < 0:
                raise _too_large(limit)
            pieces.append(piece)
        return b"".join(pieces)

    def pieces(self, size: int) -> Iterator[bytes]:
        with self._opened() as file:
            while piece := file.read(size):
                yield piece

    def head(self) -> bytes:
        """The file's first bytes, or none if it cannot be opened."""
        with suppress(NotationError), self._opened() as file:
            return file.read(HEAD_BYTES)
        return b""

    def read(self, encoding: str = "") -> list[Reading]:
        """Each tune's melody or the cause of its refusal. Never raises."""
        return _readings(self.name, _fetch(self), encoding)

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        try:
            with self.open() as file:
                yield file
        except NotationError:
            raise
        except OSError as error:
            raise NotationError(_unopened(error)) from error
        except _DAMAGE as error:
            raise NotationError(f"The zip is damaged here: {error}.") from error


class LeftOut(NamedTuple):
    cause: str
    is_music: bool = False


def read_sources(sources: Iterable[Source], encoding: str = "") -> Iterator[tuple[Source, list[Reading]]]:
    """Each with what its `read` gives.

    Small files are fetched together and then read together. Changing tasks for each takes a sixth longer.
    """
    for batch in _fetched_batches(sources):
        yield from [(source, _readings(source.name, data, encoding)) for source, data in batch]


def _fetched_batches(sources: Iterable[Source]) -> Iterator[list[tuple[Source, bytes | NotationError]]]:
    batch, size = [], 0
    for source in sources:
        batch.append((source, data := _fetch(source)))
        size += len(data) if isinstance(data, bytes) else 0
        if len(batch) == _BATCH_FILES or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _fetch(source: Source) -> bytes | NotationError:
    try:
        return source.data()
    except NotationError as error:
        return error


def _readings(name: str, data: bytes | NotationError, encoding: str) -> list[Reading]:
    if isinstance(data, NotationError):
        return [Reading(stem_and_extension(name)[0], None, str(data))]
    return read_file(reading_name(name, data), data, encoding=encoding)


def reading_name(name: str, data: bytes) -> str:
    """The name under which a file is read: the melody's id, and the extension of its format."""
    stem, extension = stem_and_extension(name)
    if extension.lower() in UNTELLING and (music := _music_in(data)):
        extension = music[1]
    return tidy_id(stem) + extension


def left_out(source: Source) -> LeftOut | None:
    """Why a file of a folder or zip is not read as music. None if it is, as is any that was named itself."""
    extension = stem_and_extension(source.name)[1].lower()
    hidden = is_hidden(source.inner)
    if not source.inner:
        return None
    if extension in TABLES and not hidden:
        return (
            None if is_note_table(source) else LeftOut("It is a table, but has no columns melody and midi.")
        )
    if extension in READERS and not hidden:
        return None
    music = _music_in(source.head())
    if not music:
        return LeftOut(
            "It is hidden." if hidden else "Neither its name nor its start is that of a music file."
        )
    if hidden:
        return LeftOut(
            f"It looks like {music[0]}, but is hidden. To have it read, rename it or its folder.", True
        )
    if extension not in UNTELLING:
        return LeftOut(f"It looks like {music[0]}. To have it read, rename it to end in {music[1]}.", True)
    return None


def is_note_table(source: Source) -> bool:
    """Whether a file that is named as a table has the header of a note table."""
    if not source.name.lower().endswith(TABLES):
        return False
    from groundwork.tables.sheets import SIGNATURES

    head = source.head()
    if not head.startswith(SIGNATURES):
        return _has_note_header(head)
    with suppress(NotationError):
        return _has_note_columns(source.data())
    return False


def is_hidden(inner: str) -> bool:
    return any(p == "__MACOSX" or (p.startswith(".") and p not in (".", "..")) for p in inner.split("/"))


def find_sources(paths: Iterable[str | Path]) -> Iterator[Source]:
    """Every file that is named, and the music in each folder and zip, by name."""
    return (source for source in all_sources(paths) if not left_out(source))


def all_sources(paths: Iterable[str | Path]) -> Iterator[Source]:
    """Every file, music or not. A hidden folder on disk counts as one."""
    for path in map(Path, paths):
        if path.is_dir():
            yield from _folder_sources(path)
        else:
            yield from file_sources(_name(path), path)


def file_sources(name: str, path: Path, inner: str = "") -> Iterator[Source]:
    """The file or, if it is a zip, all the files in it."""
    if name.lower().endswith(".zip") and not is_hidden(inner):
        yield from zip_sources(name, path)
    else:
        yield Source(name, lambda: FileIO(path), inner)


def zip_sources(name: str, file: Path | IO[bytes]) -> Iterator[Source]:
    """The files in a zip. A zip that is damaged or past a limit gives one source, which says so when read."""
    too_many = _refused(name, f"The zip holds more than {MAX_ZIP_FILES:,} files.")
    try:
        if _declared_entries(file) > 2 * MAX_ZIP_FILES:  # folders are entries too
            yield too_many
            return
        archive = ZipFile(file)  # closes when the last of its sources is dropped
    except OSError as error:
        yield _refused(name, _unopened(error))
        return
    except _DAMAGE:
        yield _refused(name, "The file is damaged, or is not a zip.")
        return
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    if not members:
        yield _refused(name, NO_MUSIC)
    elif len(members) > MAX_ZIP_FILES:
        yield too_many
    elif sum(member.file_size for member in members) > MAX_ZIP_BYTES:
        yield _refused(name, f"The zip unpacks to more than {MAX_ZIP_BYTES // 10**9} GB.")
    else:
        for member in sorted(members, key=lambda member: member.filename):
            inner = _member_name(member)
            if inner.lower().endswith(".zip") and not is_hidden(inner):
                yield _refused(f"{name}/{inner}", "A zip inside a zip is not read. Unpack the outer one.")
            elif member.flag_bits & _ENCRYPTED:
                yield _refused(f"{name}/{inner}", "The file is protected by a password.")
            else:
                yield Source(f"{name}/{inner}", partial(archive.open, member), inner, member.file_size)


def _declared_entries(file: Path | IO[bytes]) -> int:
    """From the end of a large zip, since `ZipFile` would first load every entry."""
    with file.open("rb") if isinstance(file, Path) else nullcontext(file) as opened:
        opened.seek(max(opened.seek(0, os.SEEK_END) - 2 * HEAD_BYTES, 0))
        end = _ZIP64_END.search(opened.read())
    return int.from_bytes(end[1], "little") if end else 0


def _folder_sources(folder: Path) -> Iterator[Source]:
    visited = set()
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        here = Path(parent)
        within = "".join(f"{part}/" for part in here.relative_to(folder).parts)
        for name in sorted([*files, *filter(is_hidden, folders)]):
            path, inner = here / name, storable(within + name)
            if path.is_file() or not path.exists():
                yield from file_sources(_name(path), path, inner)
            else:  # opening a pipe would wait for ever
                yield Source(_name(path), BytesIO, inner)
        folders[:] = sorted(name for name in folders if not is_hidden(name))
    for error in unreadable:
        yield _refused(_name(Path(error.filename)), f"The folder cannot be opened: {error.strerror}.")


def _music_in(data: bytes) -> tuple[str, str] | None:
    """The format's name and extension. Not a zip's: a Word document would pass for compressed MusicXML."""
    if not (kind := looks_like(data)):
        return ("a note table", TABLES[0]) if _has_note_header(data[:HEAD_BYTES]) else None
    name, extensions = kind
    return (name, extensions[0]) if extensions and ".zip" not in extensions else None


def _has_note_header(head: bytes) -> bool:
    """Most files are ruled out without being read as a table. UTF-16 has a zero beside each letter."""
    return b"midi" in head.replace(b"\0", b"").lower() and _has_note_columns(head)


def _has_note_columns(table: bytes) -> bool:
    from groundwork.tables.reading import has_header  # slow to import, and most music is in no table

    return has_header(table, NOTE_TABLE_COLUMNS)


def _name(path: Path) -> str:
    return storable(path.as_posix())


def _member_name(member: ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    with suppress(UnicodeError):  # macOS writes names in UTF-8 without saying so
        return name if member.flag_bits & _UTF8_NAME else name.encode("cp437").decode()
    return name


def _too_large(limit: int) -> NotationError:
    return NotationError(f"The file is larger than {limit // 10**6:,} MB.")


def _unopened(error: OSError) -> str:
    return f"The file cannot be opened: {error.strerror or error}."


def _refused(name: str, cause: str) -> Source:
    def refuse() -> IO[bytes]:
        raise NotationError(cause)

    return Source(name, refuse)
