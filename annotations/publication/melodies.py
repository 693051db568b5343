"""The melodies as they were rated, as files that another site reads as the same music."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from django.db.models import Q
from msgspec import structs

from annotations.models import Comparison, Description, Round
from corpus.collections.credits import credited
from corpus.melodies.recovery import as_recovered
from corpus.models import MelodyCollection, MelodyVersion, SourceFile
from corpus.notation import storage
from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.reading import READERS, TABLES, read_file
from corpus.notation.writing import WRITERS
from groundwork.errors import Refused
from groundwork.jobs import report_progress
from groundwork.tables.table import Table

FORMATS = ("kern", "mei", "musicxml")


class MelodyFile(NamedTuple):
    melody: str
    path: str
    content: bytes
    rated_hash: str
    hash: str  # of the file as it is read again: another one if no format can spell all that was rated
    title: str
    notes: int
    lines: int
    collection: MelodyCollection | None


def melody_files(rounds: Sequence[Round]) -> Iterator[MelodyFile]:
    """A melody that was rated in several versions has its second in `melodies-2`, and so on."""
    compared = Comparison.objects.filter(round__in=rounds)
    versions = MelodyVersion.objects.filter(
        Q(pk__in=compared.values("reference"))
        | Q(pk__in=compared.values("variant"))
        | Q(pk__in=Description.objects.filter(round__in=rounds).values("version"))
    )
    total, seen, written = versions.count(), set(), Counter[str]()
    for done, version in enumerate(
        versions.select_related("record__collection").order_by("record", "number").iterator()
    ):
        report_progress(done, total, "melodies")
        melody_id = version.record_id
        if (melody_id, version.digest) in seen:
            continue
        seen.add((melody_id, version.digest))
        written[melody_id] += 1
        folder = "melodies" if written[melody_id] == 1 else f"melodies-{written[melody_id]}"
        extension, content, digest = _write(version)
        about = version.melody.title, version.note_count, version.line_count, version.record.collection
        yield MelodyFile(
            melody_id, f"{folder}/{melody_id}{extension}", content, version.digest, digest, *about
        )


def versions_table(files: Sequence[MelodyFile]) -> Table:
    columns = ("melody", "file", "version", "title", "notes", "lines", "collection")
    rows = sorted(
        (f.melody, f.path, f.hash, f.title, f.notes, f.lines, str(f.collection or "")) for f in files
    )
    width = len(columns) - (not any(file.collection for file in files))
    return Table(columns[:width], [row[:width] for row in rows])


def labels_table(rounds: Sequence[Round]) -> Table:
    """The norms as they were in the rounds. Where those differ, the latest holds."""
    norms, references = {}, dict[str, str | None]()
    compared = Comparison.objects.filter(round__in=rounds, purpose=Comparison.Purpose.RATED).exclude(
        norm_name=""
    )
    compared = compared.order_by("round", "norm_name", "reference__record")
    first_sides: dict[tuple[int, str], set[str]] = {}
    for round_, norm, reference, variant in compared.values_list(
        "round", "norm_name", "reference__record", "variant__record"
    ):
        norms[reference] = norms[variant] = norm
        references[norm] = reference
        first_sides.setdefault((round_, norm), set()).add(reference)
        if len(first_sides[round_, norm]) > 1:  # as with all pairs of a norm, which name no reference
            references[norm] = None
    rows = [
        (melody, norm, "yes" if references[norm] == melody else None)
        for melody, norm in sorted(norms.items())
    ]
    return Table(("melody", "norm", "reference"), rows)


def _write(version: MelodyVersion) -> tuple[str, bytes, str]:
    """The imported file itself, with all its credits, if it holds just what was rated."""
    name, original = SourceFile.objects.values_list("name", "content").get(pk=version.source_id)
    original, melody = bytes(original), as_recovered(version)
    extension = PurePosixPath(name).suffix.lower()
    if extension in TABLES:  # it holds other melodies too, and nothing that the version lacks
        return _written(version, melody)
    readings = read_file(name, original, tune=version.tune, encoding=version.encoding)
    source = readings[0].melody if readings else None
    if source is None:
        return _written(version, melody)
    is_alone = readings[0].id == normalize("NFC", PurePosixPath(name).stem)
    as_rated = (storage.digest(source), source.title) == (version.digest, melody.title)
    # Another site must read it alike, and cannot know its encoding or that its lines were confirmed.
    is_plain = not readings[0].encoding and source.lines_proposed <= version.lines_proposed
    is_plain = is_plain and source.barring_guessed <= melody.barring_guessed and not melody.corrected
    if extension in READERS and is_alone and as_rated and is_plain:
        return extension, original, version.digest
    # The version holds only what the reader took from the file when it was imported.
    metadata = tuple(dict.fromkeys((*source.metadata, *melody.metadata)))
    return _written(version, structs.replace(melody, metadata=metadata))


def _written(version: MelodyVersion, melody: Melody) -> tuple[str, bytes, str]:
    """In the first format that keeps everything, or else the first that keeps the notes and lines."""
    near, unread = [], []
    for writer in map(WRITERS.__getitem__, FORMATS):
        try:
            content = writer.write(credited(melody, version.record.collection))
        except NotationError:
            continue
        again = read_file(f"melody{writer.extension}", content)[0].melody
        if again is None:
            unread.append((writer.extension, content, version.digest))
        elif _sounding(again) == _sounding(melody):
            near.append((writer.extension, content, storage.digest(again)))
            if near[-1][2] == version.digest:
                return near[-1]
    # A melody that was stored before there were limits on lines and titles is not read back.
    if not near and not unread:
        raise Refused(f"{version} cannot be written as a file that gives the same notes and lines.")
    return [*near, *unread][0]


def _sounding(melody: Melody) -> tuple[object, ...]:
    notes = melody.notes
    return notes.midi, notes.line, [ticks / melody.ticks for ticks in (*notes.onset, *notes.duration)]
