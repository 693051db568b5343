"""A round's first pair as a rater will get it, for a curator to try before the design is frozen."""

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse

from annotations.models import Assignment, Comparison
from annotations.rating import showing
from annotations.rating.addresses import IN_SITE
from annotations.rating.sheet import Sheet


class UnsavedSheet(Sheet):
    def save(self) -> None:
        """What is answered in a preview stays in the page."""


def preview_page(request: HttpRequest, round_id: int, *, by: User) -> HttpResponse:
    around = {
        "frame": IN_SITE.frame,
        "urls": {"page": request.path},
        "name": "Preview",
        "progress": None,
        "previewed": round_id,
        "state": {"preview": True, "locked": ""},
    }
    return showing.sheet_page(request, _blank_sheet(round_id, by), around)


def transposed_melody(request: HttpRequest, round_id: int, semitones: str, *, by: User) -> HttpResponse:
    return showing.transposed_staves(request, _blank_sheet(round_id, by), semitones)


def _blank_sheet(round_id: int, curator: User) -> Sheet:
    return UnsavedSheet(previewed_assignment(round_id, curator))


def previewed_assignment(round_id: int, curator: User) -> Assignment:
    rated = Comparison.objects.filter(round=round_id, purpose=Comparison.Purpose.RATED)
    if not (comparison := rated.select_related("round", "reference", "variant").order_by("pk").first()):
        raise Http404("There is nothing to preview: the round has no pairs yet, or it was deleted.")
    return Assignment(comparison=comparison, rater=curator)
