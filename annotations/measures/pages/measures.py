"""The list of measures, the saved hybrids' files, and the ranking on the site's own norms."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from groundwork.charts.points import Estimate, dots_and_intervals
from groundwork.pages import route
from groundwork.pages.downloads import Offer, requested_download
from groundwork.pages.refusals import tell
from groundwork.pages.responses import file_response
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest
from similarity.measures import MEASURES
from similarity.models import SavedHybrid
from similarity.site_measures.hybrids import delete_hybrid, measures_table, site_measures
from similarity.site_measures.ranking import (
    SAMPLE_SIZE,
    classified_count,
    measure_ranking,
    ranking_table,
    standing_ranking,
    start_ranking,
)


@route("measures/list/", "measures-list", RESEARCHER, CURATOR, method="GET")
def measure_list(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip().casefold()
    table = measures_table(MEASURES.values(), "Built in", text)
    if download := requested_download(request, {"measures": table}):
        return download
    saved = [
        h
        for h in SavedHybrid.objects.select_related("created_by")
        if text in f"{h} {h.description}".casefold()
    ]
    return render(request, "annotations/measures/measures.html", {"table": table, "hybrids": saved})


@route("measures/hybrids/<int:pk>/", "measures-saved-hybrid", RESEARCHER, CURATOR)
def saved_hybrid(request: SignedInRequest, pk: int) -> HttpResponse:
    """Its file for `--measure`, or by POST its deletion."""
    if not (saved := SavedHybrid.objects.filter(pk=pk).first()):
        messages.info(request, "That hybrid has been deleted.")
    elif request.method == "POST":
        tell(request, delete_hybrid(saved, by=request.user))
    else:
        return file_response(saved.hybrid.to_json(), saved.name, "json", "application/json")
    return redirect("measures-list")


@route("measures/ranking/", "measures-ranking", RESEARCHER, CURATOR)
def ranking(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        start_ranking(everything="everything" in request.POST, by=request.user)
        return redirect("measures-ranking")
    job = measure_ranking.jobs().last()
    offers: dict[str, Offer] = {}
    unranked: list[str] = []
    if job and job.succeeded and (result := standing_ranking(job)):
        scores = {name: metrics["map"] for name, metrics in result.metrics.items()}
        estimates = [
            Estimate(name, scores[name]) for name in sorted(scores, key=lambda name: -(scores[name] or 0))
        ]
        offers["ranking"] = ranking_table(result)
        offers["map"] = dots_and_intervals("Mean average precision", estimates, "map", include=(0, 1))
        unranked = [name for name in site_measures() if name not in scores]
    if download := requested_download(request, offers):
        return download
    context = {
        "job": job,
        "unranked": unranked,
        "classified": classified_count(),
        "sample_size": SAMPLE_SIZE,
    }
    return render(request, "annotations/measures/ranking.html", context | offers)
