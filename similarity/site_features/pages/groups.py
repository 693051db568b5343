"""A filtered group against the rest, and a feature's histograms for a group or a norm."""

from collections.abc import Iterator
from math import isnan
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.melodies.api.filters import MelodyFilter
from corpus.melodies.filter_wording import filter_in_words, filter_query
from corpus.melodies.incipits import melody_incipits
from corpus.melodies.listing import count_melodies
from corpus.melodies.records import unarchived
from corpus.melodies.search import is_narrowing, narrow
from corpus.models import BY_ID, MelodyRecord, Norm
from groundwork.charts.bars import grouped_bars
from groundwork.pages import requested_download, requested_filters, route
from groundwork.roles import CURATOR, RESEARCHER
from groundwork.tables.table import Cell, Table, batches
from similarity.features.discrimination import normalised
from similarity.features.matrix import cells
from similarity.features.registry import Feature
from similarity.site_features.groups import contrast_group, most_telling
from similarity.site_features.values import load_features

MEMBERS_SHOWN = 50


@route("features/group/", "group-power", CURATOR, RESEARCHER, method="GET")
def group_power(request: HttpRequest) -> HttpResponse:
    filters = requested_filters(request, MelodyFilter)
    context: dict[str, Any] = {"filters": filters}
    if is_narrowing(filters):
        query = filter_query(filters)
        telling = most_telling(
            lambda name: f"{reverse('group-histograms', args=[name])}?{query}", None, **filters
        )
        if download := requested_download(
            request, {"telling": telling.table}, prefix=filter_in_words(filters)
        ):
            return download
        size, everything = (
            count_melodies(**some, archived=False, duplicates=False) for some in (filters, {})
        )
        context |= {"group": query, "telling": telling, "size": size, "rest": everything - size}
        context["kept_queries"] = {"features": query}
    return render(request, "similarity/site_features/group.html", context)


@route("features/group/<str:name>/", "group-histograms", CURATOR, RESEARCHER, method="GET")
def group_histograms(request: HttpRequest, name: str) -> HttpResponse:
    filters = requested_filters(request, MelodyFilter)
    if not is_narrowing(filters):
        return redirect("group-power")
    context = {"kind": "group", "called": filter_in_words(filters), "group": filter_query(filters)}
    return _histograms(request, name, filters, context | {"heading": f"{name}: {context['called']}"})


@route("features/norm/<int:pk>/<str:name>/", "feature-histograms", CURATOR, RESEARCHER, method="GET")
@explains_what_is_gone
def norm_histograms(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    norm = get_object_or_404(Norm, pk=pk)
    context = {"kind": "norm", "called": norm.name, "norm": norm, "heading": f"{name} in {norm.name}"}
    return _histograms(request, name, {"norm": norm}, context)


def _histograms(
    request: HttpRequest, name: str, filters: dict[str, Any], context: dict[str, Any]
) -> HttpResponse:
    contrast = next((one for one in contrast_group(**filters) if one.histogram.feature.name == name), None)
    if contrast is None:
        raise Http404("No feature of that name is ranked.")
    feature, names, kind = contrast.histogram.feature, contrast.histogram.bin_names(), context["kind"]
    possible = np.flatnonzero([bool(name) for name in names])
    bins, inside, outside = list(filter(None, names)), contrast.norm[0, possible], contrast.other[0, possible]

    def chart(title: str, y_label: str, of_group: np.ndarray, of_others: np.ndarray) -> str:
        series = {f"This {kind}": of_group.tolist(), "All other melodies": of_others.tolist()}
        return grouped_bars(f"{context['heading']}: {title}", bins, series, name, y_label)

    members = narrow(unarchived(), **filters).order_by(*BY_ID)
    offers: dict[str, Table | str] = {
        "normalised": chart("normalised", "Share of the melodies", normalised(inside), normalised(outside)),
        "absolute": chart("absolute", "Melodies", inside, outside),
        "bins": Table(
            ["bin", kind, "others"], list(zip(bins, inside.tolist(), outside.tolist(), strict=True))
        ),
        "members": Table(["melody", "value"], _values(feature, members)),
    }
    if download := requested_download(request, offers, prefix=f"{context['called'][:50]} {name}"):
        return download
    overlap, first = float(contrast.intersection[0]), list(_values(feature, members[: MEMBERS_SHOWN + 1]))
    context |= offers | {
        "feature": feature,
        "intersection": None if isnan(overlap) else f"{overlap:.3f}",
        "counted": inside.sum(),
        "others": outside.sum(),
        "others_in_bins": contrast.others_in_bins[0],
        "members": Table(["melody", "value"], first),
        "members_shown": MEMBERS_SHOWN,
        "incipits": melody_incipits(melody for melody, _ in first),
        "links": {(n, "melody"): reverse("melody-features", args=[row[0]]) for n, row in enumerate(first)},
    }
    return render(request, "similarity/site_features/histograms.html", context)


def _values(feature: Feature, records: QuerySet[MelodyRecord]) -> Iterator[tuple[str, Cell]]:
    for ids in batches(records.values_list("pk", flat=True)):
        matrix = load_features(MelodyRecord.objects.filter(pk__in=ids).order_by(*BY_ID))
        yield from zip(matrix.melodies, cells(feature, matrix[feature.name]), strict=True)
