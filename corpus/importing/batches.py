"""Deciding what becomes of each tune in a batch of files. Nothing is written here."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from corpus.importing.differences import Comparer
from corpus.importing.kinds import Run
from corpus.importing.outcomes import NOT_UNICODE, Outcome, Result
from corpus.importing.stored_melodies import Stored, numbered_ids, stored_melodies
from corpus.importing.tune_books import earlier_tunes, identify
from corpus.melodies.preparing import File, Prepared, TuneResult
from corpus.melodies.storing import prepare_one
from corpus.melodies.words import words_of
from corpus.models import MelodyRecord, SourceFile
from corpus.notation import storage
from corpus.notation.reading import tidy_id
from corpus.notation.sources import reading_name
from groundwork.text import storable


class Plan(NamedTuple):
    outcomes: list[Outcome]
    versions: list[Prepared]
    originals: dict[str, SourceFile]


class Planner:
    """For one import. The first file with an id, or the first book with a name, is the one that counts."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.taken: dict[str, tuple[str, str]] = {}  # the digest and the file of each id that was met
        self._files: defaultdict[tuple[str, str], list[str]] = defaultdict(list)  # their ids, by file name
        met = {o.melody: o.file for o in reversed(run.earlier) if o.melody and o.result != Result.WARNING}
        for melody_id, digest in MelodyRecord.objects.filter(pk__in=met).values_list("pk", "current__digest"):
            self.taken[melody_id] = digest, met[melody_id]
            self._files[_file_key(re.sub(r", tune \d+$", "", met[melody_id]))].append(melody_id)

    def is_first(self, row: Outcome) -> bool:
        """Whether the row is that of the tune that counts under its id."""
        return self.taken.get(row.melody, ("", None))[1] == row.file

    def plan(self, files: Sequence[File], entries: Sequence[TuneResult]) -> Plan:
        id_of = self._run.id_of
        names = {id_of(name) for file in files for name in _names(file)}
        numbered = numbered_ids(names)
        names |= {id_of(entry.version.id) for entry in entries if entry.version and entry.has_own_id}
        stored = stored_melodies([*names, *(melody_id for ids in numbered.values() for melody_id in ids)])
        plan, comparer = Plan([], [], {}), Comparer(self._run.encoding)
        for index, group in groupby(entries, lambda entry: entry.file):
            file, tunes = files[index], list(group)
            ids, missing = self._identify(file, tunes, numbered, stored)
            first, name = len(plan.outcomes), reading_name(*file[:2])
            for entry in tunes:
                if entry.version is None:
                    plan.outcomes.append(Outcome(Result.REFUSED, "", entry.where, entry.error))
                    continue
                version = _under_id(entry.version, ids[entry.version.place])
                outcome, new = self._judge(version, file, entry.where, stored.get(version.id), comparer)
                plan.outcomes.append(outcome)
                if new:
                    plan.versions.append(new)
                    plan.originals[new.sha256] = SourceFile(new.sha256, name, file.data)
            if any(outcome.result is not Result.UNCHANGED for outcome in plan.outcomes[first:]):
                plan.outcomes.extend(_encoding_taken(file, tunes))
            plan.outcomes.extend(missing)
        return plan

    def _identify(
        self,
        file: File,
        entries: Sequence[TuneResult],
        numbered: Mapping[str, list[str]],
        stored: Mapping[str, Stored],
    ) -> tuple[dict[int, str], list[Outcome]]:
        """The id of each tune by its place, and a warning for each tune that the file no longer has."""
        tunes = [entry.version for entry in entries if entry.version]
        if not tunes or entries[0].has_own_id:
            return {tune.place: self._run.id_of(tune.id) for tune in tunes}, []
        if met := self._files.get(_file_key(file.name)):
            same = {self.taken[melody_id][0]: melody_id for melody_id in met}
            return {t.place: same.get(t.digest, met[min(t.place, len(met) - 1)]) for t in tunes}, []
        as_written, tidy = map(self._run.id_of, _names(file))
        name = as_written if as_written in stored or as_written in numbered else tidy
        namesakes = [stored[one] for one in (name, *numbered.get(name, ())) if one in stored]
        extension = PurePosixPath(reading_name(*file[:2])).suffix if namesakes else ""
        earlier = earlier_tunes(name, extension, namesakes, self._run.id_of)
        ids = identify(name, tunes, len(entries) > 1, earlier, lambda one: one in stored or one in self.taken)
        self._files[_file_key(file.name)] = ids
        gone = (
            "is no longer in this file" if len(tunes) == len(entries) else "is not among the tunes read here"
        )
        found = set(ids)
        missing = [
            Outcome(Result.WARNING, one.id, file.name, f"{_titled(one)} {gone}. It stays in the collection.")
            for one in earlier
            if one.id not in found and not one.archived
        ]
        return {tune.place: melody_id for tune, melody_id in zip(tunes, ids, strict=True)}, missing

    def _judge(
        self, version: Prepared, file: File, where: str, stored: Stored | None, comparer: Comparer
    ) -> tuple[Outcome, Prepared | None]:
        """The tune's row, and the version to store, if any."""
        row = Outcome(Result.ADDED, version.id, where, version.remarks)
        if version.id in self.taken:
            digest, first = self.taken[version.id]
            if digest == version.digest:
                return row._replace(result=Result.UNCHANGED, detail=f"The same as {first}."), None
            cause = f"The id {version.id} is already taken by {first}."
            return row._replace(result=Result.REFUSED, detail=cause), None
        self.taken[version.id] = version.digest, where
        if stored is None:
            return row, version
        result, detail, tune = comparer.compare(stored, version, file)
        detail = storable(f"{detail} It is archived." if stored.archived else detail).strip()
        row = row._replace(result=result, detail=detail)
        if tune is None:
            return row, None
        row = row._replace(replaces=f"version {stored.current.pk}")
        if not self._run.may_replace(row.replaces):
            return self._run.conflict(row), None
        is_as_read = (storage.encode(tune.melody), tune.encoding) == (version.music, version.encoding)
        new = version if is_as_read else prepare_one(tune)
        return row._replace(result=Result.REPLACED, detail=f"{detail} {new.remarks}".strip()), new


def _names(file: File) -> tuple[str, str]:
    """The id as release 0.1.0 made it, and as it is made now."""
    stem = normalize("NFC", PurePosixPath(file.name).stem)
    return stem, tidy_id(stem)


def _file_key(name: str) -> tuple[str, str]:
    path = PurePosixPath(name)
    return normalize("NFC", path.stem), path.suffix.lower()


def _under_id(version: Prepared, melody_id: str) -> Prepared:
    if melody_id == version.id:
        return version
    return version._replace(id=melody_id, words=words_of(melody_id, storage.decode(version.music)))


def _titled(stored: Stored) -> str:
    return f"{stored.id}, “{stored.title}”," if stored.title else stored.id


def _encoding_taken(file: File, entries: Sequence[TuneResult]) -> list[Outcome]:
    tunes = [entry.version for entry in entries if entry.version and entry.version.encoding]
    if not tunes:
        return []
    sample = next((f", as in “{tune.title}”" for tune in tunes if not tune.title.isascii()), "")
    detail = f"{NOT_UNICODE}, and was read as {tunes[0].encoding}{sample}."
    return [Outcome(Result.WARNING, "", file.name, detail)]
