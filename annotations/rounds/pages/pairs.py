"""A curator's pages for choosing a draft's pairs."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from annotations.models import Round
from annotations.rounds import choosing, pair_lists
from annotations.rounds.api.pairs import ExtrasInput, NamedPair, NewChoice, NewDraw, WhichChoice
from annotations.rounds.choices import choices_of, sample_chart, sample_table
from annotations.rounds.drawing import UNRELATED_BY, sampling_measures
from annotations.rounds.pages.gone import with_round
from annotations.rounds.pairs_file import pairs_table
from annotations.rounds.passing import usual_passing
from annotations.rounds.wanted import MOST_PAIRS, SAMPLES, Kind, ListedPair
from corpus.melodies.incipits import melody_incipits, version_incipits
from corpus.melodies.search import search_melodies
from corpus.models import BY_ID, MelodyRecord
from groundwork.api.inputs import Input, in_words
from groundwork.derived.editions import digest
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.pages import route, shown_as_message, tell
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, SignedInRequest

MELODIES_OFFERED = 30
WAYS = {
    "all": "All pairs",
    "hand": "By hand",
    "file": "From a file",
    "unrelated": "Unrelated controls",
    "spread": "Spread over a measure",
    "disagreement": "Where measures disagree",
}


def downloads_of(round_: Round) -> dict[str, Any]:
    offers: dict[str, Any] = {"pairs": Costly(partial(pairs_table, round_), round_.comparisons.count, 3000)}
    for source in round_.pair_sources.filter(kind__in=SAMPLES, pairs__isnull=False).exclude(pairs=[]):
        offers[f"sample-{source.pk}"] = partial(sample_table, source)
        if source.purpose == "rated":
            offers[f"chart-{source.pk}"] = partial(sample_chart, source)
    return offers


def choices_context(round_: Round) -> dict[str, Any]:
    """For choices.html."""
    choices = choices_of(round_)
    charts = [
        (choice, chart) for choice in choices if choice.source and (chart := sample_chart(choice.source))
    ]
    context: dict[str, Any] = {"choices": choices, "charts": charts}
    if round_.status == Round.Status.DRAFT:
        extras = choosing.extras_of(round_)
        context |= {
            "ways": WAYS,
            "extras": extras,
            "extras_seen": digest(extras),
            "most_extras": choosing.MOST_EXTRAS,
            "usual": {
                "itself": usual_passing(round_.scale, True),
                "unrelated": usual_passing(round_.scale, False),
            },
        }
    return context


@route("rounds/<int:pk>/pairs/", "round-pairs", CURATOR)
@with_round
def choose(request: SignedInRequest, round_: Round) -> HttpResponse:
    return _choose(request, round_, request.GET.get("way", "all"))


@route("rounds/<int:pk>/pairs/file/", "round-pairs-upload", CURATOR)
@with_round
def upload(request: SignedInRequest, round_: Round) -> HttpResponse:
    return _choose(request, round_, "file")


def _choose(request: SignedInRequest, round_: Round, way: str) -> HttpResponse:
    if way not in WAYS:
        raise Http404("There is no such way of choosing pairs.")
    if round_.status != Round.Status.DRAFT:
        messages.error(request, f"“{round_}” has been opened, so its pairs can no longer be changed.")
        return redirect("round", round_.pk)
    if request.method == "POST":
        with shown_as_message(request):
            if way == "hand":
                pairs = [ListedPair(**_posted(request, NamedPair))]
                change = pair_lists.remove_pairs if "remove" in request.POST else pair_lists.add_pairs
                tell(request, change(round_, pairs, by=request.user))
            else:
                tell(request, choosing.add_source(round_, **_posted(request, NewChoice), by=request.user))
                return redirect("round", round_.pk)
        return redirect(request.get_full_path())
    picked = pair_lists.rows_of(round_, Kind.LIST)[:-101:-1] if way == "hand" else []
    context = {
        "round": round_,
        "way": way,
        "ways": WAYS,
        "measures": list(sampling_measures()),
        "usual_measure": UNRELATED_BY,
        "most_pairs": MOST_PAIRS,
        "most_in_a_sample": choosing.MOST_IN_A_SAMPLE,
        "picked": picked,
        "incipits": melody_incipits(melody for pair in picked for melody in (pair.reference, pair.variant)),
        "has_own": round_.comparisons.exists() or round_.norms.exists(),
    }
    return render(request, "annotations/rounds/pairs/choose.html", context)


@route("rounds/<int:pk>/pairs/change/", "round-pairs-change", CURATOR, method="POST")
@with_round
def change(request: SignedInRequest, round_: Round) -> HttpResponse:
    """The buttons of the draft's own page."""
    with shown_as_message(request):
        tell(request, _change(request, round_))
    back = request.POST.get("back", "")
    return redirect(f"{redirect('round', round_.pk).url}{back if back.startswith('?') else ''}")


def _change(request: SignedInRequest, round_: Round) -> Effects:
    by = request.user
    match request.POST.get("action"):
        case "drop":
            return choosing.remove_source(round_, _posted(request, WhichChoice)["choice"], by=by)
        case "draw":
            asked = _posted(request, NewDraw)
            return choosing.draw_again(round_, asked["choice"], asked["seed"], by=by)
        case "remove":
            return pair_lists.remove_pairs(round_, [ListedPair(**_posted(request, NamedPair))], by=by)
        case "extras":
            extras = _posted(request, ExtrasInput)["extras"]
            return choosing.set_extras(round_, extras, seen=request.POST.get("seen"), by=by)
    raise Refused("The form does not say what to do.")


def _posted(request: SignedInRequest, form: type[Input]) -> dict[str, Any]:
    """A field left empty has its default. The list `x` may go on in a control named `more-x`."""
    given = QueryDict(mutable=True)
    checked = form(data=given)
    for name in map(str, checked.fields):
        sent = [*request.POST.getlist(name), *request.POST.getlist(f"more-{name}")]
        if values := [value for value in sent if value]:
            given.setlist(name, values)
    if not checked.is_valid():
        raise Refused(in_words(checked.errors))
    return dict(checked.validated_data)


@route("rounds/melodies/", "round-melodies", CURATOR)
def find_melodies(request: SignedInRequest) -> HttpResponse:
    """The melodies that match `q`, or those with these `ids`, one to a line."""
    records = MelodyRecord.objects.filter(archived=False).select_related("norm").order_by(*BY_ID)
    if ids := request.GET.get("ids"):
        context: dict[str, Any] = {"melodies": records.filter(pk__in=ids.split("\n"))}
    else:
        found = list(search_melodies(records, request.GET.get("q", "")[:200])[: MELODIES_OFFERED + 1])
        context = {"melodies": found[:MELODIES_OFFERED], "more": len(found) > MELODIES_OFFERED}
    context["incipits"] = version_incipits(record.current_id for record in context["melodies"])
    return render(request, "annotations/rounds/pairs/melodies.html", context)
