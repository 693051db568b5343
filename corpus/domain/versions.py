"""Changing a melody. Each change makes a new version, and rounds that have opened keep the one they had.

Each function takes the version that the curator was looking at, and refuses if it is no longer current.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.contrib.auth.models import User

from corpus.domain.preparing import Tune
from corpus.domain.storing import announce_change, changing_collection, prepare_one, store_versions
from corpus.errors import Refused
from corpus.models import MelodyRecord, MelodyVersion, Norm
from corpus.notation import storage
from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.reading import read_file


def set_lines(version: MelodyVersion, first_notes: Iterable[int], *, by: User | None) -> MelodyVersion:
    """Begin a line at each of these sounding notes, counted from 0."""
    return _succeed(version, draft_lines(version, first_notes).melody, version, by)


def draft_lines(version: MelodyVersion, first_notes: Iterable[int]) -> MelodyVersion:
    """An unsaved version with these lines, which is enough to engrave."""
    try:
        melody = version.melody.with_lines(first_notes)
    except NotationError as error:
        raise Refused(str(error)) from error
    return MelodyVersion(music=storage.encode(melody), digest=storage.digest(melody))


def confirm_lines(version: MelodyVersion, *, by: User | None) -> MelodyVersion:
    return set_lines(version, first_notes_of(version.melody), by=by)


def first_notes_of(melody: Melody) -> list[int]:
    """The sounding note at which each line but the first begins."""
    lines = melody.notes.line
    return [note for note in range(1, len(lines)) if lines[note] != lines[note - 1]]


def choose_voice(version: MelodyVersion, voice: int, *, by: User | None) -> MelodyVersion:
    """Read another voice of the original file."""
    if not 0 <= voice < len(version.melody.voices):
        raise Refused("The file has no such voice.")
    if voice == version.melody.voice:
        return _succeed(version, version.melody, version, by)
    source = version.source
    (reading,) = read_file(source.name, bytes(source.content), voice=voice, tune=version.tune)
    if reading.melody is None:
        raise Refused(reading.error)
    return _succeed(version, reading.melody, version, by)


def restore_version(version: MelodyVersion, earlier: MelodyVersion, *, by: User | None) -> MelodyVersion:
    if earlier.record_id != version.record_id:
        raise Refused("That is a version of another melody.")
    return _succeed(version, earlier.melody, earlier, by)


def set_archived(record: MelodyRecord, archived: bool, *, by: User | None) -> None:
    """An archived melody is left out of lists, searches and new rounds, and is nobody's reference."""
    with changing_collection(by):
        record.archived = archived
        record.save(update_fields=["archived"])
        if archived:
            Norm.objects.filter(reference=record).update(reference=None)
        announce_change()


def rounds_keeping(record: MelodyRecord) -> dict[int, list[str]]:
    """The names of the open and closed rounds that hold each version, by the version's id."""
    names: defaultdict[int, set[str]] = defaultdict(set)
    for side in ("comparisons_as_reference", "comparisons_as_variant"):
        held = record.versions.filter(**{f"{side}__round__status__in": ["open", "closed"]})
        for version_id, name in held.values_list("pk", f"{side}__round__name").distinct():
            names[version_id].add(name)
    return {version_id: sorted(rounds) for version_id, rounds in names.items()}


def _succeed(version: MelodyVersion, melody: Melody, origin: MelodyVersion, by: User | None) -> MelodyVersion:
    """The version that follows `version`, with the file of `origin`; or `version`, if nothing differs."""
    with changing_collection(by):
        if not MelodyRecord.objects.filter(current=version).exists():
            raise Refused(f"{version.record_id} has been changed in the meantime. Look at it again first.")
        if melody == version.melody:
            return version
        prepared = prepare_one(Tune(version.record_id, origin.source_id, origin.tune, melody))
        announce_change()
        return store_versions([prepared], {version.record_id: version.number}, by=by)[0]
