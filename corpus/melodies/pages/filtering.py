"""What the filter on a page asks the server while it is being built."""

from typing import Any

from django.db.models import Count, Exists, Min, OuterRef
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from corpus.fields.conditions import HAS, Condition
from corpus.fields.queries import field_named
from corpus.melodies.api.filters import MelodyFilter
from corpus.melodies.filter_wording import filter_parts
from corpus.melodies.listing import count_melodies, filter_state
from corpus.melodies.records import MELODY_COUNT, archived
from corpus.melodies.search import search_norms
from corpus.models import Field, FieldValue, MelodyCollection, Norm
from groundwork.derived import derived
from groundwork.pages import requested_filters, route
from groundwork.roles import CURATOR, RESEARCHER

SUGGESTIONS = 10


@route("filter/", "filter-check", CURATOR, RESEARCHER, method="GET")
def check_filter(request: HttpRequest) -> HttpResponse:
    """The parts of the filter in the address, as the page shows them, or what is wrong with it."""
    try:
        filters = requested_filters(request, MelodyFilter)
    except Http404 as refusal:
        return JsonResponse({"error": str(refusal).partition(": ")[2]})
    parts = render_to_string("corpus/melodies/filter_parts.html", {"parts": filter_parts(filters)})
    count = count_melodies(**filters, archived=False, duplicates=False) if "count" in request.GET else None
    return JsonResponse({"parts": parts, "count": count})


@route("filter/values/", "filter-values", CURATOR, RESEARCHER, method="GET")
def suggest_values(request: HttpRequest) -> HttpResponse:
    """Values `of` a field that have the words `q`: each for an address, as text, and with its count."""
    of, words = request.GET.get("of", ""), request.GET.get("q", "")[:200].replace("\0", "")
    rows: Any = []
    if of == "norm":
        norms = Norm.objects.filter(pk__in=search_norms(Norm.objects.all(), words)[:SUGGESTIONS])
        rows = norms.annotate(size=MELODY_COUNT).order_by("name").values_list("pk", "name", "size")
    elif of == "collection":
        collections = MelodyCollection.objects.filter(name__unaccent__icontains=words.strip())
        sized = collections.annotate(size=MELODY_COUNT).order_by("name")
        rows = sized.values_list("name", "name", "size")[:SUGGESTIONS]
    elif field := field_named(of):
        rows = _commonest(field, words)
    return JsonResponse({"values": list(rows)})


@derived(filter_state, keep=256)
def _commonest(field: Field, words: str) -> list[tuple[str, str, int]]:
    values = FieldValue.objects.filter(Condition(field, HAS, words).values(), field=field)
    present = values.filter(~Exists(archived().filter(pk=OuterRef("record"))))
    counted = present.values_list("key").annotate(count=Count("*"), first=Min("record"))
    commonest = list(counted.order_by("-count", "key")[:SUGGESTIONS])
    written = dict(values.filter(record__in=[row[2] for row in commonest]).values_list("record", "text"))
    return [(written[first], written[first], count) for _, count, first in commonest if first in written]
