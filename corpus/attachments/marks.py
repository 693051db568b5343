"""Where the lines of a melody begin in a recording.

A mark belongs to a note, not to a line's number. So marks still fit after two lines are joined or a pitch is
corrected, and never pass for those of other lines.
"""

from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise
from math import isfinite

from django.contrib.auth.models import User

from corpus.attachments.operations import attachment_is_gone
from corpus.history.entries import Aspect, cited, report
from corpus.melodies.storing import changing_collection
from corpus.melodies.versions import first_notes_of
from corpus.models import Attachment, MelodyVersion
from groundwork.effects import Effects
from groundwork.errors import Refused

SHORTEST_LINE = 0.1  # seconds


def line_times(attachment: Attachment, version: MelodyVersion) -> list[float] | None:
    """When each line begins, and then when the last one ends. None unless there are marks for all."""
    times = [time for time in _marks_at(attachment, version) if time is not None]
    return times if len(times) == version.line_count + 1 else None


def times_to_correct(attachment: Attachment, version: MelodyVersion) -> list[float | None]:
    """What the marks suggest for these lines, even if they were made for others."""
    seconds = attachment.marks["seconds"] if attachment.marks else []
    return seconds if len(seconds) == version.line_count + 1 else _marks_at(attachment, version)


def marks_stamp(attachment: Attachment, version: MelodyVersion) -> str:
    """A change sends it back as `seen`, and is refused if the marks or the lines are no longer the same."""
    marks = attachment.marks and sorted(attachment.marks.items())
    return sha256(repr((marks, _edges(version))).encode()).hexdigest()[:16]


def set_marks(
    attachment: Attachment, seconds: Sequence[float], *, seen: str | None = None, by: User
) -> Effects:
    """A time for the start of each line of the current version, and one for the end. None clears them."""
    with changing_collection(by) as entry:
        if not (now := Attachment.objects.filter(pk=attachment.pk).first()):
            raise Refused(attachment_is_gone(attachment))
        if not now.media.is_recording:
            raise Refused(f"{now} is a scan. Lines are marked in recordings.")
        version, times = now.record.current, [round(float(time), 3) for time in seconds]
        marks = {"notes": _edges(version), "seconds": times} if times else None
        if marks == now.marks:
            return Effects(f"The marks in {now} are already so. Nothing was changed.")
        if seen is not None and seen != marks_stamp(now, version):
            raise Refused(
                f"The marks in {now}, or the lines of {now.record}, have been changed in the meantime."
                f"{cited(Aspect.MARKS, now.pk)} Nothing was saved. Look at them as they are now."
            )
        if times:
            _check(now, times, version.line_count)
        now.marks = marks
        now.save(update_fields=["marks"])
        return report(entry, f"The lines of {now.record} are {'' if times else 'no longer '}marked in {now}.")


def _check(attachment: Attachment, times: list[float], lines: int) -> None:
    if not attachment.is_ready:
        raise Refused(f"{attachment} is still being prepared. Mark its lines once it plays.")
    if len(times) != lines + 1:
        raise Refused(
            f"{attachment.record} needs {lines + 1} marks, one where each line begins and one at the end, "
            f"not {len(times)}."
        )
    length = attachment.media.seconds or 0
    if not all(isfinite(time) and 0 <= time <= length for time in times):
        raise Refused(f"A mark lies between 0 and {length} seconds, where {attachment} ends.")
    for line, (start, end) in enumerate(pairwise(times), 1):
        if round(end - start, 3) < SHORTEST_LINE:
            raise Refused(f"Line {line} would begin at {start} seconds and end at {end}. Correct its marks.")


def _edges(version: MelodyVersion) -> list[int]:
    return [0, *first_notes_of(version.melody), version.note_count]


def _marks_at(attachment: Attachment, version: MelodyVersion) -> list[float | None]:
    marks = attachment.marks
    # After a note was added or taken away, the same number may be another note.
    counts_alike = marks and marks["notes"][-1] == version.note_count
    known = dict(zip(marks["notes"], marks["seconds"], strict=True)) if marks and counts_alike else {}
    return [known.get(note) for note in _edges(version)]
