"""An S3 bucket as the storage. It is a module of its own, since loading boto takes a quarter of a second."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from posixpath import join
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from groundwork.files.storages import PART_BYTES, joined
from groundwork.outages import StoreUnavailable

_SMALLEST_PART = 5 << 20  # of an upload, as S3 allows it


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise StoreUnavailable(error) from error


class BucketStorage(S3Storage):
    """Files go both ways in pieces. `S3Storage` would fetch all of a file to read any of it."""

    def __init__(self, **options: Any) -> None:
        transfers = TransferConfig(_SMALLEST_PART, multipart_chunksize=_SMALLEST_PART, use_threads=False)
        client = Config(
            connect_timeout=5,
            retries={"mode": "standard"},
            # Many servers other than Amazon's refuse the checksums that boto adds by default.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(transfer_config=transfers, client_config=client, **options)

    @cached_property
    def connection(self) -> Any:
        """One for all threads, since each takes 23 MB. Only its client is used, which threads can share."""
        return super().connection

    def __str__(self) -> str:
        return f"s3://{self.bucket_name}/{self.location}"

    def pieces(self, name: str, start: int, stop: int) -> Iterator[bytes]:
        """Each by a request of its own, so that no connection waits for a slow reader."""
        for first in range(start, stop, PART_BYTES):
            wanted = f"bytes={first}-{min(first + PART_BYTES, stop) - 1}"
            with _reaching():
                piece = self.bucket.Object(join(self.location, name)).get(Range=wanted)["Body"].read()
            yield piece

    def _open(self, name: str, mode: str = "rb") -> File:
        return joined(self.pieces(name, 0, self.size(name)), name)

    def _save(self, name: str, content: File) -> str:
        with _reaching():
            return super()._save(name, joined(content.chunks(PART_BYTES), name))

    delete = _reaching()(S3Storage.delete)
    exists = _reaching()(S3Storage.exists)
    listdir = _reaching()(S3Storage.listdir)
    size = _reaching()(S3Storage.size)
