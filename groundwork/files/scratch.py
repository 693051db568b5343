"""Room in the temporary folder that a killed process does not keep. An upload may take gigabytes there."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory, TemporaryFile, gettempdir
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.dispatch import receiver
from filelock import FileLock

from groundwork.jobs import hour_passed, worker_started

_PREFIX = "tunekin-scratch-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Its user holds a lock, which the system frees if that user is killed."""
    clear_abandoned()
    with TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as outer, _lock(Path(outer)):
        (folder := Path(outer, "files")).mkdir()
        yield folder


@receiver([worker_started, hour_passed])
def clear_abandoned(**signal: Any) -> None:
    # A folder without `files` may be about to be locked.
    for folder in Path(gettempdir()).glob(f"{_PREFIX}*/files"):
        with suppress(OSError):  # it is in use, or is another user's
            with _lock(folder.parent).acquire(blocking=False):
                pass
            rmtree(folder.parent)


def _lock(outer: Path) -> FileLock:
    return FileLock(outer / "lock")


class NamelessUploads(FileUploadHandler):
    """For a large file in a request. Django's own handler gives it a name, and so it outlasts a kill."""

    def new_file(self, *arguments: Any, **named: Any) -> None:
        super().new_file(*arguments, **named)
        self.file = UploadedFile(TemporaryFile(), self.file_name, self.content_type)  # noqa: SIM115

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile:
        self.file.seek(0)
        self.file.size = file_size
        return self.file

    def upload_interrupted(self) -> None:
        if hasattr(self, "file"):
            self.file.close()
