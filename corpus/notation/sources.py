"""Finding the music files among files, folders and zips. Nothing is read until it is asked for."""

import lzma
import os
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from corpus.notation.errors import NotationError
from corpus.notation.reading import MAX_FILE_BYTES, READERS, TOO_LARGE, Reading, read_file

MAX_ZIP_BYTES = 2_000_000_000
MAX_ZIP_FILES = 500_000
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DAMAGE = (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error, lzma.LZMAError)


@dataclass(frozen=True, slots=True)
class Source:
    """A file that is still to be read. `name` is its path, through the zip if it lies in one."""

    name: str
    open: Callable[[], IO[bytes]]

    def data(self) -> bytes:
        try:
            with self.open() as file:
                data = file.read(65536)  # asking for the whole limit at once would allocate it
                data += file.read(MAX_FILE_BYTES) if len(data) == 65536 else b""
        except NotationError:
            raise
        except OSError as error:
            raise NotationError(_unopened(error)) from error
        except _DAMAGE as error:
            raise NotationError(f"The zip is damaged here: {error}.") from error
        if len(data) > MAX_FILE_BYTES:
            raise NotationError(TOO_LARGE)
        return data

    def read(self) -> list[Reading]:
        """Each tune's melody or the cause of its refusal. Never raises."""
        try:
            return read_file(self.name, self.data())
        except NotationError as error:
            return [Reading(PurePosixPath(self.name).stem, None, str(error))]


def find_sources(paths: Iterable[str | Path], extensions: Collection[str] = READERS) -> Iterator[Source]:
    """Every file that is named, and the files with these extensions in each folder and zip, by name."""
    for path in map(Path, paths):
        if path.is_dir():
            yield from find_sources(_folder_files(path, {*extensions, ".zip"}), extensions)
        elif path.suffix.lower() == ".zip":
            yield from zip_sources(path.as_posix(), path, extensions)
        else:
            yield Source(path.as_posix().encode(errors="replace").decode(), partial(_open, path))


def zip_sources(name: str, file: Path | IO[bytes], extensions: Collection[str] = READERS) -> Iterator[Source]:
    """The files in a zip. A zip that is damaged or past a limit gives one source, which says so when read."""
    try:
        archive = ZipFile(file)  # closes when the last of its sources is dropped
    except OSError as error:
        yield _refused(name, _unopened(error))
        return
    except _DAMAGE:
        yield _refused(name, "The file is damaged, or is not a zip.")
        return
    members = archive.infolist()
    if len(members) > MAX_ZIP_FILES:
        yield _refused(name, f"The zip holds more than {MAX_ZIP_FILES:,} files.")
    elif sum(member.file_size for member in members) > MAX_ZIP_BYTES:
        yield _refused(name, f"The zip unpacks to more than {MAX_ZIP_BYTES // 10**9} GB.")
    else:
        for member in sorted(members, key=lambda member: member.filename):
            inner = _member_name(member)
            if any(map(_hidden, inner.split("/"))) or _extension(inner) not in (*extensions, ".zip"):
                continue
            if _extension(inner) == ".zip":
                yield _refused(f"{name}/{inner}", "A zip inside a zip is not read. Unpack the outer one.")
            elif member.flag_bits & _ENCRYPTED:
                yield _refused(f"{name}/{inner}", "The file is protected by a password.")
            else:
                yield Source(f"{name}/{inner}", partial(archive.open, member))


def _folder_files(folder: Path, extensions: Collection[str]) -> Iterator[Path]:
    visited = set()
    for parent, folders, files in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not _hidden(name))
        paths = (Path(parent, f) for f in sorted(files) if not _hidden(f) and _extension(f) in extensions)
        yield from (path for path in paths if path.is_file() or not path.exists())


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _member_name(member: ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    with suppress(UnicodeError):  # macOS writes names in UTF-8 without saying so
        return name if member.flag_bits & _UTF8_NAME else name.encode("cp437").decode()
    return name


def _hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _extension(name: str) -> str:
    return name[name.rfind(".") :].lower()


def _unopened(error: OSError) -> str:
    return f"The file cannot be opened: {error.strerror or error}."


def _refused(name: str, cause: str) -> Source:
    def refuse() -> IO[bytes]:
        raise NotationError(cause)

    return Source(name, refuse)
