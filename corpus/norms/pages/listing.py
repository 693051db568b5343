"""The list of norms, and a norm's melodies together."""

from django.db.models import Case, Count, When
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.melodies.engraving import staves_of
from corpus.melodies.exporting import norms_table, write_norm
from corpus.melodies.incipits import melody_incipits
from corpus.melodies.search import search_melodies, select_norms
from corpus.models import BY_ID, MelodyRecord, Norm
from corpus.norms.api import NormQuery
from corpus.notation.writing import WRITERS
from groundwork.pages import requested_download, requested_filters, requested_page, route, shown_as_message
from groundwork.pages.downloads import file_response
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest

NORMS_ON_A_PAGE = 50
MELODIES_ON_A_PAGE = 20
SUGGESTIONS = 12


@route("norms/", "norms", CURATOR, RESEARCHER)
def norm_list(request: SignedInRequest) -> HttpResponse:
    filters = requested_filters(request, NormQuery)
    if request.GET.get("show") == "unreferenced":
        filters["has_reference"] = False
    norms = select_norms(**filters)
    if download := requested_download(request, {"norms": lambda: norms_table(norms)}):
        return download
    page = requested_page(request, norms.values_list("pk", flat=True), NORMS_ON_A_PAGE)
    ids = list(page)
    members = MelodyRecord.objects.filter(norm__in=ids, archived=False)
    sizes = dict(members.values_list("norm").annotate(count=Count("*")))
    rows = Norm.objects.filter(pk__in=ids).values_list("pk", "name", "reference", "reference__title")
    context = {
        "page": page,
        "rows": [(*row, sizes.get(row[0], 0)) for row in rows],
        "incipits": melody_incipits(row[2] for row in rows),
    }
    return render(request, "corpus/norms/norms.html", context)


@route("norms/names/", "norm-names", CURATOR, RESEARCHER)
def norm_names(request: SignedInRequest) -> HttpResponse:
    names = select_norms(request.GET.get("q", "")).values_list("name", flat=True)
    return JsonResponse({"names": list(names[:SUGGESTIONS])})


@route("norms/<int:pk>/", "norm", CURATOR, RESEARCHER)
@explains_what_is_gone
def norm_page(request: SignedInRequest, pk: int) -> HttpResponse:
    norm = get_object_or_404(Norm, pk=pk)
    members = search_melodies(norm.melodies.filter(archived=False), request.GET.get("q", ""))
    members = members.select_related("current").order_by(Case(When(pk=norm.reference_id, then=0)), *BY_ID)
    page = requested_page(request, members, MELODIES_ON_A_PAGE)
    scores = staves_of([(record.current, 0) for record in page])
    first_alike: dict[str, str] = {}
    twins = [first_alike.setdefault(record.current.fingerprint, record.pk) for record in page]
    shown = zip(page, scores, twins, strict=True)
    context = {"norm": norm, "page": page, "members": shown, "writers": WRITERS}
    return render(request, "corpus/norms/norm.html", context)


@route("norms/<int:pk>/file/", "norm-file", CURATOR, RESEARCHER)
@explains_what_is_gone
def norm_file(request: SignedInRequest, pk: int) -> HttpResponse:
    norm = get_object_or_404(Norm, pk=pk)
    writer = WRITERS.get(request.GET.get("format", "kern"))
    if not writer:
        raise Http404(f"A norm downloads as {', '.join(WRITERS)}.")
    with shown_as_message(request):
        return file_response(write_norm(norm, writer), f"{norm.name[:60]} {writer.label}", "zip")
    return redirect("norm", pk)
