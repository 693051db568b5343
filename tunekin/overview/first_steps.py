"""The way from an empty site to its first table. Each tick is read from the site as it is now."""

from typing import NamedTuple

from django.db.models import F
from django.urls import reverse

from annotations.models import Assignment, Round
from annotations.rounds.assignments import active_raters
from corpus.models import MelodyRecord, Norm
from tunekin.overview.under_way import under_way


class Step(NamedTuple):
    title: str
    words: str
    action: str
    address: str
    done: bool


def first_steps() -> list[Step]:
    """There are none once the site has a table, unless that is of its only round, which was rated here."""
    submitted = Assignment.objects.exclude(submitted_at=None)
    counted = Round.objects.counted().order_by("-pk")
    with_table = next((one for one in counted if submitted.filter(comparison__round=one).exists()), None)
    if with_table and (with_table.imported or Round.objects.exclude(pk=with_table.pk).exists()):
        return []
    # A round that closed with no rating, or was set aside, gave no table: the way goes on with another.
    not_closed = Round.objects.exclude(status=Round.Status.CLOSED).order_by("-status", "-pk")
    round_ = with_table or not_closed.first()
    opened = round_ is not None and round_.status != Round.Status.DRAFT
    return [
        Step(
            "Import melodies",
            "Bring in kern, MusicXML, ABC, MIDI or other files. A labels file sorts them into norms.",
            "Import melodies",
            reverse("upload"),
            opened or MelodyRecord.objects.filter(archived=False).exists(),
        ),
        _norms(opened or (round_ is not None and round_.comparisons.exists())),
        Step(
            "Invite raters",
            "Each gets a link to sign in with. Agreement takes two raters or more. You can be one.",
            "Add a person",
            reverse("new-person"),
            opened or hasattr(round_, "link") or active_raters()[1:].exists(),
        ),
        Step(
            "Draft a round and open it",
            "Choose the norms, the raters and what they rate. Look over the comparisons, and open the round.",
            "Go on with the draft" if round_ else "Set up a round",
            _page("round", round_) if round_ else reverse("round-new"),
            opened,
        ),
        Step(
            "Have it rated",
            "Each rater finds their comparisons under Rate. You see how far they are, but not their answers.",
            "Follow the progress",
            _page("round", round_),
            bool(with_table) or (round_ is not None and under_way([round_])[0].is_rated),
        ),
        Step(
            "Close the round",
            "This is final. From then on, curators and researchers can see the ratings.",
            "Close the round",
            _page("round-close" if opened and not with_table else "round", round_),
            bool(with_table),
        ),
        Step(
            "Get your first table",
            "See how far the raters agree, and download the table as CSV, Excel or LaTeX.",
            "See the results",
            reverse("results"),
            bool(with_table),
        ),
    ]


def _norms(has_pairs: bool) -> Step:
    """A round whose pairs were chosen in another way needs no norms."""
    sorted_ = MelodyRecord.objects.filter(archived=False, norm__isnull=False)
    variants = sorted_.filter(norm__reference__isnull=False).exclude(norm__reference=F("pk"))
    if Norm.objects.filter(reference=None, melodies__archived=False).exists():
        action, address = "Choose references", f"{reverse('norms')}?show=unreferenced"
    elif Norm.objects.exists():
        action, address = "See the norms", reverse("norms")
    else:
        action, address = "Have norms proposed", reverse("proposals")
    return Step(
        "Make norms, and choose their references",
        "A norm is a group of related melodies. Raters compare each of them with its reference melody.",
        action,
        address,
        has_pairs or variants.exists(),
    )


def _page(name: str, round_: Round | None) -> str:
    return reverse(name, args=[round_.pk]) if round_ else reverse("rounds")
