"""The queue's page, and the card for each melody that it loads. Decisions go through the API."""

import json

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.melodies.api.filters import MelodyFilter
from corpus.melodies.engraving import staves
from corpus.melodies.pages.melody import record_or_404
from corpus.melodies.search import narrow
from corpus.models import MelodyRecord, Norm
from groundwork.pages import requested_filters, route, tell
from groundwork.roles import CURATOR, SignedInRequest
from similarity.models import Decision
from similarity.search.index import index_status
from similarity.search.matches import pair_up
from similarity.sorting.decisions import reconsider, why_settled
from similarity.sorting.offers import offers_for
from similarity.sorting.queue_order import head_of_queue, ordering_job, queued

IN_A_SITTING = 500
UNDONE_AFTER_A_RELOAD = 50


@route("queue/", "queue", CURATOR, method="GET")
def queue(request: SignedInRequest) -> HttpResponse:
    index, left = index_status(), request.GET.get("show") == "left"
    first = request.GET.get("first", "")
    filters = requested_filters(request, MelodyFilter)
    records = narrow(queued(left=left, first=first), **filters)
    ids = head_of_queue(records, first, IN_A_SITTING)
    decisions = Decision.objects.filter(made_by=request.user).order_by("-pk")
    has_norms = Norm.objects.exists()
    state = {
        "melodies": ids,
        "count": records.count() if len(ids) == IN_A_SITTING else len(ids),
        "done": list(decisions.values("id", "record")[:UNDONE_AFTER_A_RELOAD])[::-1],
    }
    context = {
        "state": json.dumps(state),
        "left": left,
        "filters": filters,
        "has_norms": has_norms,
        "index": index,
        "job": ordering_job() if has_norms else None,
    }
    return render(request, "similarity/sorting/queue.html", context)


@route("queue/card/", "queue-card", CURATOR, method="GET")
def queue_card(request: SignedInRequest) -> HttpResponse:
    records = MelodyRecord.with_removed.select_related("current", "norm")
    record = get_object_or_404(records, pk=request.GET.get("melody", ""))
    if settled := why_settled(record):
        return render(request, "similarity/sorting/settled.html", {"settled": settled})
    [offer] = offers_for([record])
    references = MelodyRecord.objects.select_related("current", "norm").filter(
        reference_of__in=[one.norm for one in offer.norms]
    )
    reference_of = {reference.norm_id: reference for reference in references}
    beside = [
        list(dict.fromkeys([reference_of.get(one.norm.pk, one.nearest), one.nearest])) for one in offer.norms
    ]
    pairs = iter(pair_up([(record, other) for others in beside for other in others]))
    candidates = [
        (one, [next(pairs) for _ in others]) for one, others in zip(offer.norms, beside, strict=True)
    ]
    context: dict[str, object] = {"record": record, "offer": offer, "candidates": candidates}
    if not candidates:
        context["staves"] = staves(record.current)
    return render(request, "similarity/sorting/card.html", context)


@route("queue/reconsider/<str:melody_id>/", "queue-reconsider", CURATOR, method="POST")
@explains_what_is_gone
def reconsider_melody(request: SignedInRequest, melody_id: str) -> HttpResponse:
    tell(request, reconsider(record_or_404(melody_id), by=request.user))
    return redirect(f"{reverse('queue')}?{urlencode({'first': melody_id})}")
