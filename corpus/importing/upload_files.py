"""An upload's files, which wait in the store for a worker."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import zip_longest
from pathlib import PurePosixPath

from django.core.files import File
from django.db.models import Sum

from corpus.models import Upload
from corpus.notation.errors import NotationError
from corpus.notation.sources import MAX_ZIP_BYTES, Source, file_sources, zip_sources
from groundwork.errors import Refused
from groundwork.files.scratch import scratch_folder
from groundwork.files.store import pieces_of, store
from groundwork.models import StoredFile
from groundwork.text import decode_file, storable

TEXT_BYTES = 2_000_000
SMALL_BYTES = 500_000
_PACKED = b"PK\x03\x04"  # how a zip starts, and so compressed MusicXML and a workbook too


def add_files(upload: Upload, files: Sequence[File], folders: Sequence[str]) -> None:
    """`folders` has for each file the path of the folder that it was dropped in, if any."""
    named = []
    for file, folder in zip_longest(files, folders[: len(files)]):
        name = storable(f"{folder}/{file.name}" if folder else file.name or "")
        if file.size > MAX_ZIP_BYTES:
            raise Refused(f"{name} is larger than {MAX_ZIP_BYTES // 10**9} GB.")
        named.append((name, file))
        upload.description = upload.description or name
    upload.stored_files.add(*store(named))
    upload.files += len(files)


def is_small(upload: Upload) -> bool:
    """Whether the files, unpacked, are so little work that they need not wait behind long jobs."""
    if upload.stored_files.aggregate(size=Sum("size"))["size"] > SMALL_BYTES:
        return False
    room = SMALL_BYTES
    waiting = [b"".join(pieces_of(file)) for file in upload.stored_files.all()]
    while waiting:
        content = waiting.pop()
        members = list(zip_sources("", BytesIO(content))) if content.startswith(_PACKED) else []
        room -= sum(member.size for member in members) or len(content)
        if room < 0:
            return False
        for member in members:
            with suppress(NotationError):  # the import will say what is wrong with it
                waiting += [member.data()] if member.head().startswith(_PACKED) else []
    return True


def as_text(upload: Upload) -> tuple[str, str] | None:
    """The id and the text of an upload that is one short ABC or kern file, as pasted text is."""
    path = PurePosixPath(upload.description)
    if upload.files != 1 or path.suffix not in (".abc", ".krn"):
        return None
    try:
        content = b"".join(pieces_of(upload.stored_files.get(size__lte=TEXT_BYTES)))
        return path.stem, storable(decode_file(content, upload.encoding).text)
    except (StoredFile.DoesNotExist, Refused, NotationError):
        return None


@contextmanager
def unpacked(upload: Upload) -> Iterator[list[Source]]:
    """The files, and all that is in their zips."""
    with scratch_folder() as folder:
        names = {}
        for stored in upload.stored_files.all():
            names[path := folder / str(stored.pk)] = stored.name
            with path.open("wb") as file:
                file.writelines(pieces_of(stored))
        yield [s for path, name in names.items() for s in file_sources(name, path, name.partition("/")[2])]
