"""Where the bytes of stored files are. These have as much of Django's storage API as the store uses.

Each also has `pieces`, which gives a range of a file's bytes without reading the rest.
"""

import os
from collections.abc import Iterable, Iterator
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage
from django.db.models import Sum
from django.db.models.functions import Length

from groundwork.models import FilePart

PART_BYTES = 1 << 20
_READ_AT_ONCE = 1 << 18  # each paused player keeps this much in memory


class FolderStorage(FileSystemStorage):
    """Private, and a file is whole and on the disk before the database can refer to it."""

    def __str__(self) -> str:
        return str(self.location)

    def pieces(self, name: str, start: int, stop: int) -> Iterator[bytes]:
        with self.open(name) as file:
            file.seek(start)
            for first in range(start, stop, _READ_AT_ONCE):
                yield file.read(min(_READ_AT_ONCE, stop - first))

    def is_name_available(self, name: str, max_length: int | None = None) -> bool:
        """A name always stands for the same bytes, so a restore may write them again."""
        return True

    def _save(self, name: str, content: File) -> str:
        Path(self.location).mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = Path(self.path(f"{name}.draft"))
        draft.touch(mode=0o600)
        try:
            with draft.open("wb") as file:
                file.writelines(content.chunks(PART_BYTES))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path(name))
        finally:
            draft.unlink(missing_ok=True)
        if os.name == "posix":
            folder = os.open(self.location, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)
        return name

    def listdir(self, path: Any) -> tuple[list[str], list[str]]:
        return super().listdir(path) if self.exists(path) else ([], [])


class DatabaseStorage(Storage):
    """For machines that share nothing but the database."""

    def __str__(self) -> str:
        return "the database"

    def pieces(self, name: str, start: int, stop: int) -> Iterator[bytes]:
        while start < stop:
            part = FilePart.objects.filter(key=name, start__lte=start).latest("start")
            if not (piece := bytes(part.content[start - part.start : stop - part.start])):
                return
            start += len(piece)
            yield piece

    def _save(self, name: str, content: File) -> str:
        start = 0
        for part in filter(len, content.chunks(PART_BYTES)):
            FilePart.objects.create(key=name, start=start, content=part)
            start += len(part)
        if not start:
            FilePart.objects.create(key=name, start=0, content=b"")
        return name

    def _open(self, name: str, mode: str = "rb") -> File:
        if not self.exists(name):
            raise FileNotFoundError(name)
        return joined(self.pieces(name, 0, self.size(name)), name)

    def exists(self, name: str) -> bool:
        return FilePart.objects.filter(key=name).exists()

    def size(self, name: str) -> int:
        return FilePart.objects.filter(key=name).aggregate(size=Sum(Length("content")))["size"]

    def delete(self, name: str) -> None:
        FilePart.objects.filter(key=name).delete()

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        return [], list(FilePart.objects.filter(start=0).values_list("key", flat=True))


def joined(pieces: Iterable[bytes | memoryview], name: str) -> File:
    """The pieces as a file that can be read once. Each is fetched when its turn comes."""
    return File(BufferedReader(_Pieces(pieces)), name)


class _Pieces(RawIOBase):
    def __init__(self, pieces: Iterable[bytes | memoryview]) -> None:
        self.pieces, self.rest = filter(len, pieces), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.rest = self.rest or memoryview(next(self.pieces, b"")).cast("B")
        size = min(len(buffer), len(self.rest))
        buffer[:size], self.rest = self.rest[:size], self.rest[size:]
        return size
