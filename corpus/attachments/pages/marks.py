"""The page on which a curator taps along with a recording."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.attachments.marks import line_times, marks_stamp, set_marks, times_to_correct
from corpus.attachments.operations import attachment_is_gone
from corpus.melodies.engraving import staves
from corpus.models import Attachment
from groundwork.errors import Refused
from groundwork.pages import redirect_back, route, shown_as_message, tell
from groundwork.roles import CURATOR, SignedInRequest


@route("attachments/<int:pk>/marks/", "attachment-marks", CURATOR)
def marks_page(request: SignedInRequest, pk: int) -> HttpResponse:
    if not (attachment := Attachment.objects.filter(pk=pk).first()):
        removed = get_object_or_404(Attachment.with_removed, pk=pk)
        messages.error(request, attachment_is_gone(removed))
        return redirect("melody", removed.record_id)
    record, form = attachment.record, request.POST
    if not attachment.media.is_recording:
        raise Http404(f"{attachment} is a scan. Lines are marked in recordings.")
    if request.method == "POST":
        with shown_as_message(request):
            times = [] if "clear" in form else _times(form.getlist("times"))
            tell(request, set_marks(attachment, times, seen=form.get("seen", ""), by=request.user))
            return redirect_back(request, "melody", record.pk)
        return redirect(request.get_full_path())
    if not attachment.is_ready:
        messages.warning(request, f"{attachment} is still being prepared. Mark its lines once it plays.")
        return redirect("melody", record.pk)
    version = record.current
    typed = ["" if time is None else str(time) for time in times_to_correct(attachment, version)]
    context = {
        "record": record,
        "attachment": attachment,
        "rows": list(zip([*staves(version), None], typed, strict=True)),
        "outdated": attachment.marks and not line_times(attachment, version),
        "seen": marks_stamp(attachment, version),
    }
    return render(request, "corpus/attachments/marks.html", context)


def _times(typed: list[str]) -> list[float]:
    try:
        return [float(time) for time in typed or [""]]
    except ValueError:
        raise Refused("Every line, and the end, needs a mark in seconds, such as 12.5.") from None
