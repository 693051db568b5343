"""From files to versions that are ready to store. This runs in worker processes, and so needs no Django."""

import logging
import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from corpus.fields.header_names import header_values
from corpus.melodies.words import words_of
from corpus.notation import storage
from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.reading import MAX_ID_LENGTH, read_file, tidy_id
from corpus.notation.sources import Source, reading_name
from groundwork.errors import CutOff
from groundwork.processes import end_with_parent, usable_cores
from groundwork.text import storable

BATCH_FILES = 200
BATCH_BYTES = 2_000_000
MAX_WORKERS = 8  # more would only wait for the one process that stores
_WORKER_LOST = "A process that reads files was ended, perhaps for lack of memory. Import again to go on."

Compute = Callable[[Sequence[Melody]], Sequence[Any]]


class File(NamedTuple):
    name: str
    data: bytes
    error: str = ""


class Tune(NamedTuple):
    """A melody, and where it comes from."""

    id: str
    sha256: str  # of its file
    place: int  # in that file
    melody: Melody
    encoding: str = ""  # in which the file was read, if that is not Unicode


class Prepared(NamedTuple):
    id: str
    sha256: str
    place: int
    title: str
    words: str
    music: bytes
    digest: str
    fingerprint: str
    note_count: int
    line_count: int
    lines_proposed: bool
    barring_guessed: bool
    remarks: str
    derived: tuple[Any, ...]  # a result of each derivation
    encoding: str
    fields: dict[str, str]  # from its header


class TuneResult(NamedTuple):
    """One tune of a file: its version, or else the cause of its refusal."""

    file: int  # in its batch
    where: str
    version: Prepared | None
    error: str = ""
    has_own_id: bool = False  # as in a note table


def prepare(tunes: Sequence[Tune], computes: Sequence[Compute]) -> list[Prepared]:
    melodies = [tune.melody for tune in tunes]
    derived = [compute(melodies) for compute in computes] if tunes else []
    return [
        Prepared(
            melody_id,
            sha,
            place,
            storable(melody.title),
            words_of(melody_id, melody),
            storage.encode(melody),
            storage.digest(melody),
            storage.fingerprint(melody),
            len(melody),
            len(melody.line_starts),
            melody.lines_proposed,
            melody.barring_guessed,
            _remarks(melody),
            tuple(results),
            encoding,
            header_values(melody),
        )
        for (melody_id, sha, place, melody, encoding), *results in zip(tunes, *derived, strict=True)
    ]


def _remarks(melody: Melody) -> str:
    """What a curator should check, because the file left it open."""
    remarks = [value for name, value in melody.metadata if name == "Remark"]
    if len(melody.voices) > 1:
        remarks.append(f"Of {len(melody.voices)} voices, “{melody.voices[melody.voice]}” was taken.")
    if melody.lines_proposed:
        remarks.append("The lines are proposed, and not confirmed.")
    if melody.barring_guessed:
        remarks.append("The barring is guessed, and not confirmed.")
    return storable(" ".join(remarks))


def prepare_sources(
    sources: Sequence[Source], computes: Sequence[Compute], encoding: str = "", workers: int | None = None
) -> Generator[tuple[list[File], list[TuneResult]]]:
    """Batches of files with their entries, in order. Only a few batches are in memory at a time."""
    if workers is None:
        workers = min(usable_cores(), MAX_WORKERS, len(sources) // (2 * BATCH_FILES))
    if workers < 2:
        yield from ((files, _prepare_batch(files, computes, encoding)) for files in _batches(sources))
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_follow_parent)
    pending: deque[tuple[list[File], Future[list[TuneResult]]]] = deque()
    try:
        for files in _batches(sources):
            pending.append((files, pool.submit(_prepare_batch, files, computes, encoding)))
            if len(pending) > 2 * workers:
                files, future = pending.popleft()
                yield files, future.result()
        yield from ((files, future.result()) for files, future in pending)
    except BrokenProcessPool as error:
        raise CutOff(_WORKER_LOST) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()


def _batches(sources: Iterable[Source]) -> Iterator[list[File]]:
    batch: list[File] = []
    size = 0
    for source in sources:
        try:
            batch.append(File(storable(source.name), source.data()))
        except NotationError as error:
            batch.append(File(storable(source.name), b"", str(error)))
        size += len(batch[-1].data)
        if len(batch) == BATCH_FILES or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _prepare_batch(files: Sequence[File], computes: Sequence[Compute], encoding: str) -> list[TuneResult]:
    try:
        return _prepare_files(files, computes, encoding)
    except Exception as error:
        # A fault of ours that one file brings out must not cost the others.
        if len(files) > 1:
            alone = [_prepare_batch([file], computes, encoding) for file in files]
            return [entry._replace(file=index) for index, entries in enumerate(alone) for entry in entries]
        logging.getLogger(__name__).exception("Could not prepare %s", files[0].name)
        return [TuneResult(0, files[0].name, None, f"Tunekin failed on this file ({error!r}).")]


def _prepare_files(files: Sequence[File], computes: Sequence[Compute], encoding: str) -> list[TuneResult]:
    entries, tunes = [], []
    for index, (name, data, error) in enumerate(files):
        if error := error or _fault_in_name(name):
            entries.append(TuneResult(index, name, None, error))
            continue
        readings, sha = read_file(reading_name(name, data), data, encoding=encoding), sha256(data).hexdigest()
        for reading in readings:
            where = storable(reading.where(name, len(readings)))
            entries.append(TuneResult(index, where, None, storable(reading.error), reading.has_own_id))
            if reading.melody is not None:
                tunes.append(Tune(reading.id, sha, reading.tune, reading.melody, reading.encoding))
    versions = iter(prepare(tunes, computes))
    return [entry if entry.error else entry._replace(version=next(versions)) for entry in entries]


def _fault_in_name(name: str) -> str:
    stem = tidy_id(PurePosixPath(name).stem)
    if not stem.strip(". "):
        return "The file needs a name: it becomes the melody's id."
    return f"The file's name is longer than {MAX_ID_LENGTH} characters." if len(stem) > MAX_ID_LENGTH else ""
