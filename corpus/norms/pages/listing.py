"""The list of norms, and a norm's melodies together."""

from django.db.models import Case, When
from django.http import Http404, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.melodies.api.filters import MelodyFilter
from corpus.melodies.engraving import staves_or_blanks
from corpus.melodies.exporting import write_norm
from corpus.melodies.incipits import melody_incipits
from corpus.melodies.search import narrow, select_norms
from corpus.models import BY_ID, Norm
from corpus.norms.api import NormQuery
from corpus.norms.listing import norm_rows, norms_table
from corpus.notation.writing import WRITERS
from groundwork.pages import requested_download, requested_filters, requested_page, route, shown_as_message
from groundwork.pages.downloads import Costly
from groundwork.pages.large_downloads import left_to_a_job
from groundwork.pages.responses import file_response
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest

NORMS_ON_A_PAGE = 50
MELODIES_ON_A_PAGE = 20
SUGGESTIONS = 12
MOST_WRITTEN_AT_ONCE = 20  # melodies in a zip, without a job


@route("norms/", "norms", CURATOR, RESEARCHER)
def norm_list(request: SignedInRequest) -> HttpResponse:
    filters = requested_filters(request, NormQuery)
    if request.GET.get("show") == "unreferenced":
        filters["has_reference"] = False
    ids = select_norms(**filters).values_list("pk", flat=True)
    if download := requested_download(request, {"norms": Costly(lambda: norms_table(ids), ids.count, 1000)}):
        return download
    page = requested_page(request, ids, NORMS_ON_A_PAGE)
    rows = norm_rows(list(page))
    context = {"page": page, "rows": rows, "incipits": melody_incipits(row.reference for row in rows)}
    return render(request, "corpus/norms/norms.html", context)


@route("norms/names/", "norm-names", CURATOR, RESEARCHER)
def norm_names(request: SignedInRequest) -> HttpResponse:
    names = select_norms(request.GET.get("q", "")).values_list("name", flat=True)
    return JsonResponse({"names": list(names[:SUGGESTIONS])})


@route("norms/<int:pk>/", "norm", CURATOR, RESEARCHER)
@explains_what_is_gone
def norm_page(request: SignedInRequest, pk: int) -> HttpResponse:
    norm = get_object_or_404(Norm, pk=pk)
    filters = requested_filters(request, MelodyFilter)
    members = narrow(norm.melodies.filter(archived=False), **filters)
    members = members.select_related("current").order_by(Case(When(pk=norm.reference_id, then=0)), *BY_ID)
    page = requested_page(request, members, MELODIES_ON_A_PAGE)
    scores = staves_or_blanks([(record.current, 0) for record in page])
    first_alike: dict[str, str] = {}
    twins = [first_alike.setdefault(record.current.fingerprint, record.pk) for record in page]
    shown = zip(page, scores, twins, strict=True)
    context = {"norm": norm, "page": page, "members": shown, "writers": WRITERS, "filters": filters}
    return render(request, "corpus/norms/norm.html", context)


@route("norms/<int:pk>/file/", "norm-file", CURATOR, RESEARCHER)
@explains_what_is_gone
def norm_file(request: SignedInRequest, pk: int) -> HttpResponseBase:
    norm = get_object_or_404(Norm, pk=pk)
    writer = WRITERS.get(request.GET.get("format", "kern"))
    if not writer:
        raise Http404(f"A norm downloads as {', '.join(WRITERS)}.")
    is_large = norm.melodies.count() > MOST_WRITTEN_AT_ONCE
    what = f"the {writer.label} files of “{norm}”"
    if later := left_to_a_job(request, what, is_large=is_large, page=reverse("norm", args=[pk])):
        return later
    with shown_as_message(request):
        return file_response(write_norm(norm, writer), f"{norm.name[:60]} {writer.label}", "zip")
    return redirect("norm", pk)
