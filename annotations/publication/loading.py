"""Taking in a publication. It adds the melodies that the site lacks, and changes none that the site has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import PurePosixPath

from annotations.exchange.files import refusing_file
from annotations.publication.collections import load_collections
from corpus.importing.kinds import Run
from corpus.importing.labels_files import MAX_TABLE_BYTES, LabelsFile, read_labels_file
from corpus.importing.melodies import import_with_labels
from corpus.importing.outcomes import FAILURES, Outcome, Result
from corpus.melodies.preparing import Tune
from corpus.melodies.storing import (
    add_versions,
    changing_collection,
    locking_collection,
    prepare_one,
    store_versions,
)
from corpus.models import MelodyVersion, SourceFile
from corpus.notation import storage
from corpus.notation.errors import NotationError
from corpus.notation.sources import Source
from groundwork.errors import Refused
from groundwork.roles import CURATOR, roles_of
from groundwork.tables.reading import read_rows

_SIGNS = ("README.txt", "versions.csv", "ratings.csv")
_TABLES = (
    "ratings",
    "rounds",
    "forms-and-modes",
    "comments",
    "motif-links",
    "consensus",
    "design",
    "left-out",
    "questionnaire",
)
_DERIVED = ("tables/", "charts/", "motifs.csv")
_DESCRIBING = ("README.txt", "dictionary.csv")


def archive_folder(names: Sequence[str]) -> str | None:
    """What the names of a publication's files start with, if one is among them."""
    present = set(names)
    folders = (name.removesuffix(_SIGNS[0]) for name in names if name.endswith(_SIGNS[0]))
    return next((folder for folder in folders if all(folder + sign in present for sign in _SIGNS)), None)


def load_melodies(sources: Sequence[Source], run: Run) -> tuple[list[Source], list[Outcome]]:
    """The files that are left to be read as ratings and companions, and a row for each of the others."""
    folder = archive_folder([source.name for source in sources])
    if folder is None:
        return list(sources), []
    inside = {s.name.removeprefix(folder): s for s in sources if s.name.startswith(folder)}
    left = [source for source in sources if not source.name.startswith(folder)]
    if left and archive_folder([source.name for source in left]) is not None:
        raise Refused("Nothing was imported. Import one publication at a time.")
    left += [inside.pop(f"{name}.csv") for name in _TABLES if f"{name}.csv" in inside]

    listing = inside.pop("versions.csv")
    with refusing_file(listing.name):
        rows = [
            cells
            for _, cells in read_rows(
                listing.data(limit=MAX_TABLE_BYTES), ("melody", "file", "version"), ("collection",)
            )
        ]
    files = [(melody, digest, inside.pop(path)) for melody, path, digest, _ in rows if path in inside]
    files.sort(key=lambda file: len(str(PurePosixPath(file[2].name).parent)))  # melodies/ before melodies-2/
    report = [Outcome(Result.READ, "", listing.name, f"It lists {len(rows):,} melody files.")]
    labels = LabelsFile({})
    if source := inside.pop("labels.csv", None):
        with refusing_file(source.name):
            labels = read_labels_file(source.name, source.data(MAX_TABLE_BYTES), "")._replace(outcomes=())
    report += _store_missing(files, labels, run)
    if source := inside.pop("collections.csv", None):
        added = {row.melody for row in report if row.result is Result.ADDED}
        report += load_collections(source, {row[0]: row[3] for row in rows if row[0] in added}, run)
    return left, [
        *report,
        *(Outcome(Result.SKIPPED, "", s.name, _why_not(path)) for path, s in inside.items()),
    ]


def _why_not(path: str) -> str:
    if path.startswith(_DERIVED):
        return "The site makes this from the ratings and the linked motifs."
    return "It describes the archive." if path in _DESCRIBING else "It is no part of a publication."


def _store_missing(files: list[tuple[str, str, Source]], labels: LabelsFile, run: Run) -> Iterator[Outcome]:
    """Each file comes with its melody's id and its content hash."""
    versions = MelodyVersion.objects.filter(record__in={file[0] for file in files}, record__removed=False)
    stored = set(versions.values_list("record", "digest"))
    known = {melody for melody, _ in stored}
    others = versions.filter(
        record__in={melody for melody, digest, _ in files if (melody, digest) not in stored}
    )
    stored |= {(version.record_id, storage.format_1_digest(version.melody)) for version in others}
    missing = [(melody, source) for melody, digest, source in files if (melody, digest) not in stored]
    if missing and run.by and CURATOR not in roles_of(run.by):
        raise Refused(
            f"Nothing was imported. The site lacks {len(missing):,} of the archive’s melodies as they were "
            f"rated, such as {missing[0][0]}, and only a curator adds melodies. Ask one to import it."
        )
    yield from (
        Outcome(Result.UNCHANGED, m, source.name) for m, digest, source in files if (m, digest) in stored
    )
    first = {melody: source for melody, source in reversed(missing) if melody not in known}
    if first:
        own = {melody: label for melody, label in labels.labels.items() if melody in first}
        inner = replace(run, replace=False, dry_run=False, progress=lambda files, outcomes: None)
        for row in import_with_labels([*first.values()][::-1], labels._replace(labels=own), inner):
            if row.result is Result.REFUSED and row.file != labels.name:
                raise Refused(f"Nothing was imported. {row.file}: {row.detail}")
            yield row._replace(result=Result.WARNING if row.result in FAILURES else row.result, replaces="")
    if labels.name:
        yield Outcome(Result.READ, "", labels.name, "It gives norms to new melodies only.")
    for melody, source in missing:
        if source is not first.get(melody):
            yield _add_version(melody, source, melody in first, run)


def _add_version(melody_id: str, source: Source, is_new: bool, run: Run) -> Outcome:
    """A new melody ends in its latest version. One that the site had stays as it is."""
    with refusing_file(source.name):
        content, reading = source.data(), source.read()[0]
        if reading.melody is None:
            raise NotationError(reading.error)
    sha, name = sha256(content).hexdigest(), PurePosixPath(source.name).name
    SourceFile.objects.get_or_create(sha256=sha, defaults={"name": name, "content": content})
    versions = [prepare_one(Tune(melody_id, sha, 0, reading.melody))]
    if is_new:
        with changing_collection(run.by, run.entry):
            store_versions(versions, by=run.by)
        return Outcome(Result.ADDED, melody_id, source.name, "A later version of the melody.")
    with locking_collection(run.by):
        add_versions(versions, by=run.by)
    detail = (
        f"The site has other notes or lines under the id {melody_id}, and keeps showing those. "
        "The archive’s are stored as another version of it, for these ratings."
    )
    return Outcome(Result.WARNING, melody_id, source.name, detail)
