"""Melodies as files, and the collection as tables."""

import re
from collections.abc import Iterable
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from corpus.collections.credits import credited
from corpus.melodies.listing import melodies_table
from corpus.models import BY_ID, MelodyVersion, Norm
from corpus.notation.errors import NotationError
from corpus.notation.writing import WRITERS, Writer
from groundwork.credits import CREDITS_FILE, credits_for, credits_text, zip_with_credits
from groundwork.errors import refusing
from groundwork.tables.table import Table
from groundwork.tables.writing import to_csv

ORIGINAL = "original"
WITH_CREDITS = "original-with-credits"
FORMATS = (ORIGINAL, *WRITERS, WITH_CREDITS)


class VersionFile(NamedTuple):
    content: bytes
    name: str
    extension: str
    media_type: str = ""


def write_version(version: MelodyVersion, writer: Writer) -> bytes:
    with refusing(NotationError, f"{version.record_id} cannot be written as {writer.label}: "):
        return writer.write(credited(version.melody, version.record.collection))


def version_file(version: MelodyVersion, format: str) -> VersionFile:
    """In one of `FORMATS`."""
    if format == WITH_CREDITS:
        content, name, extension, _ = version_file(version, ORIGINAL)
        member = re.sub(r"[/\\]", "-", f"{name}.{extension}")
        return VersionFile(
            b"".join(zip_with_credits(member, [content], credits_for([version.record_id]))), name, "zip"
        )
    if format == ORIGINAL:
        extension = PurePosixPath(version.source.name).suffix[1:]
        return VersionFile(bytes(version.source.content), _original_name(version), extension)
    writer = WRITERS[format]
    return VersionFile(
        write_version(version, writer), version.record_id, writer.extension[1:], writer.media_type
    )


def _original_name(version: MelodyVersion) -> str:
    """Files with the same bytes are stored once, under the first name, which may be another melody's."""
    stem, own = PurePosixPath(version.source.name).stem, version.record_id
    book, _, number = own.rpartition("-")
    if stem in (own, book):
        return stem
    return (
        book if book and number.isdecimal() and version.source.versions.filter(tune__gt=0).exists() else own
    )


def write_norm(norm: Norm, writer: Writer) -> bytes:
    """A zip of the norm's melodies with their labels file, which imports as it is."""
    members = norm.melodies.filter(archived=False).order_by(*BY_ID)
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for record in members.select_related("current", "collection").iterator():
            record.current.record = record
            archive.writestr(record.pk + writer.extension, write_version(record.current, writer))
        archive.writestr("labels.csv", to_csv(melodies_table(members.values_list("pk", flat=True))))
        if credits := credits_for(list(members.values_list("pk", flat=True))):
            archive.writestr(CREDITS_FILE, credits_text(credits))
    return content.getvalue()


def versions_table(versions: Iterable[MelodyVersion], rounds: dict[int, list[str]]) -> Table:
    rows = [
        (
            version.number,
            f"{version.created_at:%Y-%m-%d}",
            version.created_by.get_username() if version.created_by else None,
            version.line_count,
            version.digest,
            "; ".join(rounds.get(version.pk, [])),
        )
        for version in versions
    ]
    return Table(("version", "made", "by", "lines", "hash", "rounds"), rows, "Versions")
