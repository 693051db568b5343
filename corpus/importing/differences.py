"""How a file's melody differs from the one that the collection has under its id."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import structs

from corpus.collections.credits import without_credits
from corpus.importing.outcomes import Result
from corpus.importing.stored_melodies import Stored
from corpus.melodies.preparing import File, Prepared, Tune
from corpus.models import MelodyVersion, SourceFile
from corpus.notation import storage
from corpus.notation.completing import with_lines_of
from corpus.notation.melody import Melody
from corpus.notation.reading import Reading, read_file
from corpus.notation.sources import reading_name

_FULLER = (
    "The file has quarter tones, an additive meter, a count of repeats or a jump such as a da capo, "
    "which the version in the collection lacks."
)


class Difference(NamedTuple):
    result: Result  # without Replace
    detail: str = ""
    tune: Tune | None = None  # what Replace would store


class Comparer:
    """For one batch. It reads a file again at most once for all the tunes in it."""

    def __init__(self, encoding: str) -> None:
        self._named = encoding
        self._read = lru_cache(maxsize=8)(_read)
        self._original = lru_cache(maxsize=8)(_original)

    def compare(self, stored: Stored, version: Prepared, file: File) -> Difference:
        current = stored.current
        is_same_file = (version.sha256, version.place) == (current.sha256, current.place)
        is_recoded = bool(self._named) and version.encoding != current.encoding
        is_read_again = is_same_file and not is_recoded
        if is_read_again and version.digest == current.digest:
            return Difference(Result.UNCHANGED)
        now = storage.decode(MelodyVersion.objects.values_list("music", flat=True).get(pk=current.pk))
        new, encoding = storage.decode(version.music), version.encoding
        if is_read_again:
            encoding = current.encoding or encoding
        voice = now.voice if now.voices == new.voices else 0
        if voice or encoding != version.encoding:
            new = _tune(self._read(file, voice, encoding), version.place) or new
        if now.corrected:
            old = new if is_read_again else self._forerunner(stored, now)
            if (new := _beside_corrections(now, old, new)) is now:
                return Difference(Result.UNCHANGED, "The corrections that a curator has made stay.")
        if is_read_again:
            return _read_anew(stored, now, Tune(stored.id, version.sha256, version.place, new, encoding))

        if keeps_lines := _has_same_notes(new, now) and self._leaves_lines(stored, now, new):
            new = with_lines_of(now, new)
        if (new.events, new.bars) == (now.events, now.bars):
            is_guessed = new.barring_guessed and now.barring_guessed
            new = structs.replace(new, barring_guessed=is_guessed, corrected=now.corrected)
        if new.metadata != now.metadata:
            new = without_credits(new, now, stored.id)
        if new == now:
            return Difference(Result.UNCHANGED)
        tune = Tune(stored.id, version.sha256, version.place, new, encoding)
        if self._is_read_more_fully(stored, now, new):
            return Difference(Result.DIFFERS, _FULLER, tune)
        result = Result.DIFFERS if storage.digest(new) == current.digest else Result.CONFLICT
        sentences = [_what_differs(stored, now, new)]
        again = [earlier.number for earlier in stored.versions if earlier.digest == version.digest]
        if again and result is Result.CONFLICT:
            sentences.append(f"The file has the music of version {min(again)}.")
        if now.corrected and not new.corrected:
            sentences.append("Replacing it drops a curator’s corrections.")
        elif stored.is_edited and not now.lines_proposed and not keeps_lines:
            sentences.append("Replacing it drops the lines that a curator has set or confirmed.")
        return Difference(result, " ".join(sentences), tune)

    def _leaves_lines(self, stored: Stored, now: Melody, new: Melody) -> bool:
        """Whether the file says nothing new about lines: it marks none, or the same as its forerunner."""
        if new.lines_proposed:
            return True
        if new.line_starts == now.line_starts:
            return not now.lines_proposed
        old = self._forerunner(stored, now)
        return old is not None and not old.lines_proposed and old.line_starts == new.line_starts

    def _is_read_more_fully(self, stored: Stored, now: Melody, new: Melody) -> bool:
        """Whether all that is new in the music was in the forerunner too, and was only left out then."""
        if not _only_adds_signs(new, now) or (old := self._forerunner(stored, now)) is None:
            return False
        return storage.digest(structs.replace(old, line_starts=new.line_starts)) == storage.digest(new)

    def _forerunner(self, stored: Stored, now: Melody) -> Melody | None:
        """The file that the current version came from, as it is read now."""
        current = stored.current
        return _tune(self._read(self._original(current.sha256), now.voice, current.encoding), current.place)


def _beside_corrections(now: Melody, old: Melody | None, new: Melody) -> Melody:
    """A file that has the music of the one that was corrected brings only what else is new in it."""
    if old is None or (old.events, old.bars, old.line_starts) != (new.events, new.bars, new.line_starts):
        return new
    parts = ("title", "metadata", "tempo")
    news = {part: getattr(new, part) for part in parts if getattr(new, part) != getattr(old, part)}
    return structs.replace(now, **news) if news else now


def _only_adds_signs(new: Melody, now: Melody) -> bool:
    return storage.format_1_digest(new) == storage.digest(now) != storage.digest(new)


def _read_anew(stored: Stored, now: Melody, tune: Tune) -> Difference:
    """The file that the current version came from changes nothing, unless an earlier release misread it."""
    fuller = with_lines_of(now, tune.melody)
    if _only_adds_signs(fuller, now):
        return Difference(Result.DIFFERS, _FULLER, tune._replace(melody=fuller))
    if _has_same_notes(tune.melody, now) and tune.melody.notes.midi == now.notes.midi:
        return Difference(Result.UNCHANGED)
    cause = "It is the same file, but this release of Tunekin reads other notes in it."
    if stored.is_edited:
        return Difference(Result.UNCHANGED, f"{cause} The melody stays, since a curator has edited it.")
    return Difference(Result.DIFFERS, cause, tune)


def _what_differs(stored: Stored, now: Melody, new: Melody) -> str:
    origin = f"version {stored.current.number} in the collection"
    if not _has_same_notes(new, now) or new.exact_midi != now.exact_midi:
        return f"The notes differ from those of {origin}."
    if (new.events, new.bars) != (now.events, now.bars):
        return f"The lyrics, bars or signs differ from those of {origin}."
    if new.line_starts != now.line_starts:
        return f"The lines differ from those of {origin}."
    if new.title != now.title:
        return f"The title differs: “{new.title}” in the file, “{now.title}” in the collection."
    if new.lines_proposed != now.lines_proposed:
        return "The file differs in marking the lines that are only proposed in the collection."
    if new.barring_guessed != now.barring_guessed:
        return "The file states the barring that is only guessed in the collection."
    fields = sorted({name for name, _ in set(new.metadata) ^ set(now.metadata)})
    fields += ["tempo"] * (new.tempo != now.tempo)
    return f"The metadata differ from those of {origin}{': ' * bool(fields)}{', '.join(fields[:10])}."


def _has_same_notes(one: Melody, other: Melody) -> bool:
    """In whatever key, and written so that the lines of one fit the other."""
    return (
        len(one.events) == len(other.events)
        and one.notes.event == other.notes.event
        and storage.fingerprint_as_written(one) == storage.fingerprint_as_written(other)
    )


def _read(file: File, voice: int, encoding: str) -> list[Reading]:
    return read_file(reading_name(file.name, file.data), file.data, voice=voice, encoding=encoding)


def _tune(readings: list[Reading], place: int) -> Melody | None:
    return readings[place].melody if place < len(readings) else None


def _original(sha256: str) -> File:
    source = SourceFile.objects.get(pk=sha256)
    return File(source.name, bytes(source.content))
