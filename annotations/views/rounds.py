"""A curator's pages for opening, following and closing rounds. They show counts, and never an answer."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from annotations.domain import assignments, drafts, rounds
from annotations.forms import NewRaterForm
from annotations.models import Assignment, Round
from corpus.downloads import requested_download
from corpus.paging import requested_page
from corpus.refusals import shown_as_message
from corpus.roles import CURATOR, SignedInRequest, role_required


@role_required(CURATOR)
def listing(request: SignedInRequest) -> HttpResponse:
    matching = Round.objects.filter(name__icontains=request.GET.get("q", "").strip()).order_by("-pk")
    page = requested_page(request, matching, 25)
    work = Assignment.objects.filter(comparison__round__in=list(page), withdrawn=False)
    counts = {row["comparison__round"]: row for row in assignments.progress(work, "comparison__round")}
    rows = [(round_, counts.get(round_.pk)) for round_ in page]
    return render(request, "annotations/rounds/list.html", {"page": page, "rows": rows})


@role_required(CURATOR)
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    round_ = get_object_or_404(Round, pk=pk)
    if download := requested_download(
        request, {"progress": lambda: assignments.progress_table(round_)}, prefix=round_.name
    ):
        return download
    comparisons = round_.comparisons.select_related("reference", "variant").order_by("pk")
    comparisons = comparisons.defer("reference__music", "variant__music")
    if text := request.GET.get("q", "").strip():
        comparisons = comparisons.filter(
            Q(norm_name__icontains=text) | Q(variant__record__id__icontains=text)
        )
    context = {"round": round_, "page": requested_page(request, comparisons, 50)}
    if round_.status == Round.Status.DRAFT:
        job = drafts.latest_preparation(round_)
        context |= {
            "job": job if job and not job.succeeded else None,
            "obstacles": rounds.obstacles(round_),
            "unreferenced": drafts.without_reference(round_.pk).exists(),
            "proposed": drafts.with_proposed_lines(round_).order_by("pk")[:20],
        }
    else:
        progress = assignments.progress(assignments.in_round(round_), "rater__username", "rater__is_active")
        context |= {"progress": list(progress), "new_rater": NewRaterForm(None, round_.raters.all())}
    return render(request, "annotations/rounds/round.html", context)


@role_required(CURATOR)
@require_POST
def act_on_draft(request: SignedInRequest, pk: int) -> HttpResponse:
    round_, action = get_object_or_404(Round, pk=pk), request.POST.get("action")
    with shown_as_message(request):
        if action == "delete":
            drafts.delete_draft(round_, by=request.user)
            return redirect("rounds")
        if action == "open":
            rounds.open_round(round_, by=request.user)
            messages.success(request, "The round is open. Its raters find it when they sign in.")
        elif action == "references":
            drafts.queue_references(round_, by=request.user)
        else:
            drafts.refresh_draft(round_, confirming_lines=action == "confirm", by=request.user)
    return redirect("round", pk)


@role_required(CURATOR)
@require_POST
def add_rater(request: SignedInRequest, pk: int) -> HttpResponse:
    round_ = get_object_or_404(Round, pk=pk)
    form = NewRaterForm(request.POST, round_.raters.all())
    with shown_as_message(request):
        if not form.is_valid():
            messages.error(request, "Choose an active rater who is not in the round yet.")
        elif leaving := form.cleaned_data["leaving"]:
            assignments.replace_rater(round_, leaving, form.cleaned_data["rater"], by=request.user)
        else:
            assignments.add_rater(round_, form.cleaned_data["rater"], by=request.user)
    return redirect("round", pk)


@role_required(CURATOR)
def close(request: SignedInRequest, pk: int) -> HttpResponse:
    round_ = get_object_or_404(Round, pk=pk)
    if request.method == "POST":
        with shown_as_message(request):
            rounds.close_round(round_, by=request.user)
            messages.success(request, "The round is closed, and its results can be read.")
    if round_.status != Round.Status.OPEN:
        return redirect("round", pk)
    left = assignments.in_round(round_).filter(submitted_at=None)
    page = requested_page(
        request, assignments.progress(left, "rater__username", "comparison__norm_name"), 100
    )
    context = {"round": round_, "page": page, "left": left.count()}
    return render(request, "annotations/rounds/close.html", context)


urlpatterns = [
    path("rounds/", listing, name="rounds"),
    path("rounds/<int:pk>/", detail, name="round"),
    path("rounds/<int:pk>/draft/", act_on_draft, name="round-draft"),
    path("rounds/<int:pk>/raters/", add_rater, name="round-raters"),
    path("rounds/<int:pk>/close/", close, name="round-close"),
]
