"""One melody: its page, its files, and what a curator can change there."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.melodies.exporting import FORMATS, ORIGINAL, version_file, versions_table
from corpus.melodies.incipits import version_incipits
from corpus.melodies.pages.verses import verses_shown
from corpus.melodies.recovery import take_signs
from corpus.melodies.search import duplicates_of
from corpus.melodies.versions import (
    choose_voice,
    confirm_barring,
    confirm_lines,
    restore_version,
    rounds_keeping,
    set_archived,
)
from corpus.models import MelodyRecord, MelodyVersion
from corpus.notation.completing import SIGNS_LEFT_OUT
from corpus.notation.writing import WRITERS
from groundwork.errors import Refused
from groundwork.pages import requested_download, route, shown_as_message, tell
from groundwork.pages.responses import file_response
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest

DUPLICATES_SHOWN = 20


def record_or_404(melody_id: str) -> MelodyRecord:
    return get_object_or_404(
        MelodyRecord.objects.select_related("current", "norm", "collection"), pk=melody_id
    )


def version_or_404(record: MelodyRecord, number: str | None) -> MelodyVersion:
    """The version that a link or a form names, or else the current one."""
    if number in (None, str(record.current.number)):
        return record.current
    if not number or not number.isdecimal():
        raise Http404("Versions are numbered.")
    return get_object_or_404(record.versions, number=number[:20])


@route("melodies/<str:melody_id>/", "melody", CURATOR, RESEARCHER)
@explains_what_is_gone
def melody_page(request: SignedInRequest, melody_id: str) -> HttpResponse:
    record = record_or_404(melody_id)
    version = version_or_404(record, request.GET.get("version"))
    versions = list(record.versions.select_related("created_by").defer("music").order_by("-number"))
    rounds = rounds_keeping(record)
    offers = {"versions": lambda: versions_table(versions, rounds)}
    if download := requested_download(request, offers, record.pk, [record.pk]):
        return download
    duplicates = list(duplicates_of(record).select_related("norm")[: DUPLICATES_SHOWN + 1])
    context = {
        "record": record,
        "version": version,
        "melody": version.melody,
        "is_current": version == record.current,
        **verses_shown(request, version),
        "lacks_signs": SIGNS_LEFT_OUT in version.melody.metadata,
        "versions": [(each, rounds.get(each.pk, [])) for each in versions],
        "duplicates": duplicates[:DUPLICATES_SHOWN],
        "incipits": version_incipits(other.current_id for other in duplicates[:DUPLICATES_SHOWN])
        if duplicates
        else {},
        "more_duplicates": len(duplicates) > DUPLICATES_SHOWN,
        "writers": WRITERS,
    }
    return render(request, "corpus/melodies/melody.html", context)


@route("melodies/<str:melody_id>/file/", "melody-file", CURATOR, RESEARCHER)
@explains_what_is_gone
def melody_file(request: SignedInRequest, melody_id: str) -> HttpResponse:
    version = version_or_404(record_or_404(melody_id), request.GET.get("version"))
    wanted = request.GET.get("format", ORIGINAL)
    if wanted not in FORMATS:
        raise Http404(f"A melody downloads as {', '.join(FORMATS)}.")
    with shown_as_message(request):
        return file_response(*version_file(version, wanted))
    return redirect("melody", melody_id)


@route("melodies/<str:melody_id>/change/", "melody-change", CURATOR, method="POST")
@explains_what_is_gone
def change_melody(request: SignedInRequest, melody_id: str) -> HttpResponse:
    record, form, by = record_or_404(melody_id), request.POST, request.user
    seen = version_or_404(record, form.get("version"))
    with shown_as_message(request):
        match form.get("action"):
            case "archive" | "unarchive" as action:
                tell(request, set_archived(record, action == "archive", by=by))
            case "confirm":
                tell(request, confirm_lines(seen, by=by))
            case "barring":
                tell(request, confirm_barring(seen, by=by))
            case "voice" if form.get("voice", "").isdecimal():
                tell(request, choose_voice(seen, int(form["voice"][:9]), by=by))
            case "signs":
                tell(request, take_signs(seen, by=by))
            case "restore":
                earlier = version_or_404(record, form.get("earlier"))
                tell(request, restore_version(seen, earlier, by=by))
            case _:
                raise Refused("Choose what to do with this melody.")
    return redirect("melody", melody_id)
