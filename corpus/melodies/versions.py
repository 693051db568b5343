"""Changing a melody. Each change makes a new version, and rounds that have opened keep the one they had.

Each function takes the version that the curator was looking at, and refuses to overrule a later one.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User
from msgspec.structs import replace

from corpus.fields.headers import store_header_fields
from corpus.history.entries import Aspect, causes, cited, melody_is_gone, report
from corpus.melodies.preparing import Tune
from corpus.melodies.storing import announce_change, changing_collection, prepare_one, store_versions
from corpus.models import MelodyRecord, MelodyVersion, Norm
from corpus.notation import storage
from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.reading import read_file
from groundwork.effects import Effects
from groundwork.errors import Refused, refusing
from groundwork.wording import listed, quoted


def set_lines(version: MelodyVersion, first_notes: Iterable[int], *, by: User | None) -> Effects:
    """Begin a line at each of these sounding notes, counted from 0."""
    melody = draft_lines(version, first_notes).melody
    verb = "confirmed" if melody.line_starts == version.melody.line_starts else "saved"
    return store_change(version, melody, version, f"The lines of {version.record_id} are {verb}", by)


def draft_lines(version: MelodyVersion, first_notes: Iterable[int]) -> MelodyVersion:
    """An unsaved version with these lines."""
    with refusing(NotationError):
        return unsaved_version(version.melody.with_lines(first_notes))


def unsaved_version(melody: Melody) -> MelodyVersion:
    """It has just enough to be engraved."""
    return MelodyVersion(music=storage.encode(melody), digest=storage.digest(melody))


def confirm_lines(version: MelodyVersion, *, by: User | None) -> Effects:
    return set_lines(version, first_notes_of(version.melody), by=by)


def confirm_barring(version: MelodyVersion, *, by: User | None) -> Effects:
    melody = replace(version.melody, barring_guessed=False)
    return store_change(version, melody, version, f"The barring of {version.record_id} is confirmed", by)


def first_notes_of(melody: Melody) -> list[int]:
    """The sounding note at which each line but the first begins."""
    lines = melody.notes.line
    return [note for note in range(1, len(lines)) if lines[note] != lines[note - 1]]


def choose_voice(version: MelodyVersion, voice: int, *, by: User | None) -> Effects:
    """Read another voice of the original file."""
    if not 0 <= voice < len(version.melody.voices):
        raise Refused("The file has no such voice.")
    done = f"The voice “{version.melody.voices[voice]}” of {version.record_id} is taken"
    if voice == version.melody.voice:
        return store_change(version, version.melody, version, done, by)
    source = version.source
    (reading,) = read_file(
        source.name, bytes(source.content), voice=voice, tune=version.tune, encoding=version.encoding
    )
    if reading.melody is None:
        raise Refused(reading.error)
    lines = ["The notes and lines are those that the file gives this voice."]
    return store_change(version, reading.melody, version, done, by, lines)


def restore_version(version: MelodyVersion, earlier: MelodyVersion, *, by: User | None) -> Effects:
    if earlier.record_id != version.record_id:
        raise Refused("That is a version of another melody.")
    done = f"Version {earlier.number} of {version.record_id} is brought back"
    return store_change(version, earlier.melody, earlier, done, by)


def set_archived(record: MelodyRecord, archived: bool, *, by: User | None) -> Effects:
    """An archived melody is left out of lists, searches and new rounds, and is nobody's reference."""
    with changing_collection(by) as entry:
        now = _as_it_is(record.pk)
        if now.archived == archived:
            return Effects(f"{record} is {'already' if archived else 'not'} archived.")
        also = [] if archived else _restore_reference(now)
        record.archived = archived
        record.save(update_fields=["archived"])
        if archived:
            Norm.objects.filter(reference=record).update(reference=None)
        announce_change()
        return report(entry, f"{record} is {'archived' if archived else 'taken out of the archive'}.", also)


def _restore_reference(record: MelodyRecord) -> list[str]:
    """A melody archived as a reference leads its norm again, or the one that this was merged into."""
    archiving = causes(Aspect.ARCHIVED, [record.pk]).get(record.pk)
    led = archiving and archiving.steps.filter(aspect=Aspect.REFERENCE, before=record.pk).first()
    norm = record.norm
    if not led or not norm or Norm.objects.filter(pk=int(led.subject)).exclude(pk=norm.pk).exists():
        return []
    if norm.reference_id:
        return [f"“{norm}” keeps its present reference, {norm.reference_id}."]
    norm.reference = record
    norm.save(update_fields=["reference"])
    return [f"It is again the reference of “{norm}”."]


def rounds_keeping(record: MelodyRecord) -> dict[int, list[str]]:
    """The names of the open and closed rounds that hold each version, by the version's id."""
    names: defaultdict[int, set[str]] = defaultdict(set)
    for side in ("comparisons_as_reference", "comparisons_as_variant"):
        held = record.versions.filter(**{f"{side}__round__status__in": ["open", "closed"]})
        for version_id, name in held.values_list("pk", f"{side}__round__name").distinct():
            names[version_id].add(name)
    return {version_id: sorted(rounds) for version_id, rounds in names.items()}


def _as_it_is(melody_id: str) -> MelodyRecord:
    if record := MelodyRecord.objects.select_related("current", "norm").filter(pk=melody_id).first():
        return record
    raise Refused(melody_is_gone(melody_id))


def store_change(
    seen: MelodyVersion,
    melody: Melody,
    origin: MelodyVersion,
    done: str,
    by: User | None,
    also: Sequence[str] = (),
) -> Effects:
    """Store the melody as a new version, with the file of `origin`."""
    with changing_collection(by) as entry:
        record = _as_it_is(seen.record_id)
        current = record.current
        if melody == current.melody:
            return Effects(f"Version {current.number} of {record} is already like this. Nothing was changed.")
        if current.melody != seen.melody:
            raise Refused(f"{record} has been changed in the meantime.{cited(Aspect.VERSION, record.pk)}")
        tune = Tune(record.pk, origin.source_id, origin.tune, melody, origin.encoding)
        [new] = store_versions([prepared := prepare_one(tune)], by=by)
        if melody.metadata != current.melody.metadata:
            store_header_fields({record.pk: prepared.fields})
        announce_change()
        if rounds := rounds_keeping(record).get(current.pk):
            also = [*also, f"Version {current.number} stays in {listed(quoted(rounds), 'rounds')}."]
        return report(entry, f"{done}, as version {new.number}.", also)
