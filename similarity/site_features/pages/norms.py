"""Discriminative power: the heat map, and a norm's best features."""

from collections.abc import Sequence
from math import isnan
from urllib.parse import quote

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_http_methods

from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.models import Norm
from groundwork.pages import requested_download, requested_page, route
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest
from groundwork.tables.table import Table
from similarity.features.discrimination import NOTE, Contrast, power_table
from similarity.site_features.norms import (
    contrast_norms,
    named,
    norm_sizes,
    norm_subset,
    start_subset_search,
    telling_features,
)
from similarity.site_features.values import collection_histograms

NORMS_PER_PAGE = 10
_SHADES = 10


@route("features/power/", "feature-power", CURATOR, RESEARCHER, method="GET")
def power(request: HttpRequest) -> HttpResponse:
    histograms = collection_histograms()
    sizes = norm_sizes(request.GET.get("q", ""))

    def every_norm() -> Table:
        norms = named(sizes)
        return power_table(contrast_norms(histograms, [n.pk for n in norms]), [n.name for n in norms])

    if download := requested_download(
        request, {"discriminative-power": Costly(every_norm, lambda: len(sizes), 30)}
    ):
        return download
    page = requested_page(request, sizes, NORMS_PER_PAGE)
    norms = named(page.object_list)
    shown = [norm.pk for norm in norms]
    sort = request.GET.get("sort", "")
    sort = sort if sort in ("name", *map(str, shown)) else "lowest"
    rows = _heat_rows(contrast_norms(histograms, shown), shown, sort) if shown else ""
    context = {"page": page, "norms": norms, "sort": sort, "rows": rows, "note": NOTE}
    return render(request, "similarity/site_features/power.html", context)


def _heat_rows(found: Sequence[Contrast], norm_ids: Sequence[int], sort: str) -> SafeString:
    """Written here because the template language takes ten times as long for a thousand cells."""
    features = [contrast.histogram.feature for contrast in found]
    overlaps = np.array([contrast.intersection for contrast in found])
    orders = {
        "name": np.array([feature.name.casefold() for feature in features]),
        "lowest": np.fmin.reduce(overlaps, axis=1),
        **dict(zip(map(str, norm_ids), overlaps.T, strict=True)),
    }
    addresses = [reverse("norm-features", args=[pk]) for pk in norm_ids]
    html = []
    for row in np.argsort(orders[sort], kind="stable"):
        name, slug = escape(features[row].name.replace("_", " ")), quote(features[row].name)
        html.append(f'<tr><th scope="row" title="{escape(features[row].description)}">{name}</th>')
        html += [
            "<td>–</td>"
            if isnan(value)
            else f'<td data-shade="{min(int(value * _SHADES), _SHADES - 1)}">'
            f'<a href="{address}{slug}/">{value:.3f}</a></td>'
            for address, value in zip(addresses, overlaps[row].tolist(), strict=True)
        ]
        html.append("</tr>")
    return mark_safe("".join(html))


@route("features/norm/<int:pk>/", "norm-features", CURATOR, RESEARCHER)
@require_http_methods(["GET", "HEAD", "POST"])
@explains_what_is_gone
def norm_features(request: SignedInRequest, pk: int) -> HttpResponse:
    norm = get_object_or_404(Norm, pk=pk)
    if request.method == "POST":
        start_subset_search(norm, by=request.user)
        return redirect("norm-features", pk)
    telling = telling_features(norm, count=15)
    job = norm_subset.job(norm)
    offers, links = {"telling": telling.table}, {}
    if not job and norm_subset.is_current(norm):
        subset = norm_subset(norm)
        offers["subset"] = subset.table()
        for row, step in enumerate(subset.steps):
            links[row, "feature_added"] = reverse("feature-histograms", args=[pk, step.feature])
    if download := requested_download(request, offers, prefix=norm.name):
        return download
    context = {"norm": norm, "telling": telling, "job": job, "subset": offers.get("subset"), "links": links}
    return render(request, "similarity/site_features/norm.html", context)
