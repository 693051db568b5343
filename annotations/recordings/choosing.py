"""Which recording a round plays for each melody. A draft follows the collection, and opening freezes it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q, QuerySet

from annotations.models import Round, RoundRecording
from corpus.attachments.marks import line_times
from corpus.models import Attachment, MediaCopy, MelodyVersion
from groundwork.errors import Refused
from groundwork.tables.ordering import id_order
from groundwork.wording import some_of

NONE, UNPREPARED, UNMARKED = "no recording", "not yet prepared", "lines not marked"


class MelodyRecording(NamedTuple):
    melody: str
    recording: RoundRecording | None
    lack: str = ""  # why there is none
    attachment: Attachment | None = None  # in a draft: the one that is played, or is to be marked


def recordings_of(round_: Round, only: Iterable[int] | None = None) -> list[MelodyRecording]:
    """In the order of the melodies' ids. `only` has ids of versions."""
    if not round_.presentation.recordings:
        return []
    versions = MelodyVersion.objects.filter(pk__in=only) if only else _versions_of(round_)
    if round_.status == Round.Status.DRAFT:
        found = _in_the_collection(round_, versions)
    else:
        frozen = round_.recordings.filter(version__in=versions).select_related("copy")
        kept = {recording.version_id: recording for recording in frozen}
        listed = versions.values_list("pk", "record")
        found = [MelodyRecording(melody, kept.get(pk), "" if pk in kept else NONE) for pk, melody in listed]
    return sorted(found, key=lambda choice: id_order(choice.melody))


def obstacles_in_recordings(round_: Round) -> list[str]:
    return _obstacles(round_, recordings_of(round_))


def _obstacles(round_: Round, choices: list[MelodyRecording]) -> list[str]:
    lacking = defaultdict(list)
    for choice in choices:
        lacking[choice.lack].append(choice.melody)
    found = []
    if 0 < len(lacking[NONE]) == len(choices):
        found.append("The round offers recordings, but none of its melodies has one.")
    elif lacking[NONE] and not round_.presentation.synthesised:
        found.append(f"The round plays only recordings, but there is none of {some_of(lacking[NONE])}.")
    if lacking[UNPREPARED]:
        found.append(f"The recording of {some_of(lacking[UNPREPARED])} has not been prepared yet.")
    if lacking[UNMARKED]:
        found.append(f"Mark where the lines begin in the recording of {some_of(lacking[UNMARKED])}.")
    return found


def recordings_state(round_: Round) -> list[object]:
    """What a curator has to have seen before opening the round."""
    return [
        (choice.melody, one.sha256, one.times)
        for choice in recordings_of(round_)
        if (one := choice.recording)
    ]


def freeze_recordings(round_: Round) -> list[str]:
    """While the round is still a draft. Returns what the curator should know."""
    choices = recordings_of(round_)
    if found := _obstacles(round_, choices):  # the collection may have changed a moment ago
        raise Refused(" ".join(found))
    RoundRecording.objects.bulk_create([choice.recording for choice in choices if choice.recording], 1000)
    without = [choice.melody for choice in choices if not choice.recording]
    return [f"There is no recording of {some_of(without)}, so raters hear the synthesised sound."] * bool(
        without
    )


def _versions_of(round_: Round) -> QuerySet[MelodyVersion]:
    compared = round_.comparisons
    return MelodyVersion.objects.filter(
        Q(pk__in=compared.values("reference")) | Q(pk__in=compared.values("variant"))
    )


def _in_the_collection(round_: Round, versions: QuerySet[MelodyVersion]) -> list[MelodyRecording]:
    attached = Attachment.objects.filter(record__in=versions.values("record"), media__seconds__isnull=False)
    of_melody = defaultdict(list)
    for attachment in attached:
        of_melody[attachment.record_id].append(attachment)
    listening = MediaCopy.objects.filter(media__in=attached.values("media")).select_related("file")
    copies = {copy.media_id: copy.file for copy in listening}
    found = []
    for version in versions.all() if round_.per_line else versions.defer("music"):
        melody = version.record_id
        # The first that was attached, but one with marks before one without.
        candidates = sorted(of_melody[melody], key=lambda each: (not each.marks, each.media_id not in copies))
        ready = [each for each in candidates if each.media_id in copies]
        usable = ((each, times) for each in ready if (times := _times(round_, each, version)))
        if chosen := next(usable, None):
            attachment, times = chosen
            recording = RoundRecording(
                round=round_,
                version=version,
                name=attachment.name,
                sha256=attachment.media_id,
                copy=copies[attachment.media_id],
                times=times,
            )
            found.append(MelodyRecording(melody, recording, "", attachment))
        else:
            lack = UNMARKED if ready else UNPREPARED if candidates else NONE
            found.append(MelodyRecording(melody, None, lack, next(iter(ready), None)))
    return found


def _times(round_: Round, attachment: Attachment, version: MelodyVersion) -> list[float] | None:
    if round_.per_line:
        return line_times(attachment, version)
    seconds: list[float] = (
        attachment.marks["seconds"] if attachment.marks else [0, attachment.media.seconds or 0]
    )
    return [seconds[0], seconds[-1]]
