"""The recordings of one comparison, for its rater.

A rater gets only the marked stretch of a listening copy, under an address that names no file and no melody.
So neither a tag nor a title that is spoken before the song tells what the round hides.
"""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from annotations.models import Assignment, RoundRecording
from annotations.rating.layout import sides_of
from annotations.rating.saving import assignments_of, why_not_shown
from annotations.recordings.choosing import recordings_of
from corpus.attachments.formats import sound
from groundwork.files.serving import serve_file


def offered(assignment: Assignment, page: str) -> dict[str, dict[str, Any]]:
    """For the page's script: the address and the times of each melody's recording, by what it is called."""
    found = {}
    for called, recording in _by_side(assignment).items():
        start = sound.seconds_of(_stretch(recording).start)
        times = [round(time - start, 3) for time in recording.times]
        found[called] = {"url": f"{page}recording/{called}/", "times": times}
    return found


def own_recording(request: HttpRequest, pk: int, called: str, *, by: User) -> HttpResponseBase:
    assignment = get_object_or_404(assignments_of(by), pk=pk)
    if reason := why_not_shown(assignment):
        raise PermissionDenied(reason)
    return serve_recording(request, assignment, called)


def serve_recording(request: HttpRequest, assignment: Assignment, called: str) -> HttpResponseBase:
    if not (recording := _by_side(assignment).get(called)):
        raise Http404("The round has no recording of this melody.")
    return serve_file(request, recording.copy, sound.COPY_TYPE, part=_stretch(recording))


def _by_side(assignment: Assignment) -> dict[str, RoundRecording]:
    comparison = assignment.comparison
    versions = {called: getattr(comparison, f"{side}_id") for called, side in sides_of(assignment).items()}
    choices = recordings_of(comparison.round, list(versions.values()))
    chosen = {one.version_id: one for choice in choices if (one := choice.recording)}
    return {called: chosen[version] for called, version in versions.items() if version in chosen}


def _stretch(recording: RoundRecording) -> range:
    return sound.stretch(recording.times[0], recording.times[-1], recording.copy.size)
