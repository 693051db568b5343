"""The features of the collection's melodies, and of one melody."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from corpus.history.pages.meanwhile import explains_what_is_gone
from corpus.melodies.api.melodies import MelodyFilters
from corpus.melodies.filter_wording import filter_query
from corpus.melodies.incipits import melody_incipits
from corpus.melodies.listing import count_melodies
from corpus.melodies.search import select_melodies
from corpus.models import BY_ID, MelodyRecord
from groundwork.pages import requested_download, requested_filters, requested_page, route
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, RESEARCHER
from groundwork.tables.table import Table
from similarity.features import FeatureMatrix, all_features
from similarity.site_features.values import features_table, load_features

PER_PAGE = 25


@route("features/", "features", CURATOR, RESEARCHER, method="GET")
def features(request: HttpRequest) -> HttpResponse:
    filters = requested_filters(request, MelodyFilters)
    records = select_melodies(**filters)
    whole = Costly(lambda: features_table(records.order_by("pk")), lambda: count_melodies(**filters), 300)
    if download := requested_download(request, {"features": whole}):
        return download

    page = requested_page(request, range(count_melodies(**filters)), PER_PAGE)
    ids = list(records.values_list("pk", flat=True)[(page.number - 1) * PER_PAGE : page.end_index()])
    matrix = load_features(MelodyRecord.objects.filter(pk__in=ids).order_by(*BY_ID))
    sources = list(dict.fromkeys(one.source for one in matrix.features))
    source = request.GET["set"] if request.GET.get("set") in sources else sources[0]
    columns = [column for column, one in enumerate(matrix.features) if one.source == source]
    shown = FeatureMatrix(matrix.melodies, matrix.values[:, columns], [matrix.features[c] for c in columns])
    table = shown.table()
    context = {
        "page": page,
        "filters": filters,
        "group": filter_query(filters),
        "kept_queries": {"group-power": filter_query(filters)},
        "sources": sources,
        "source": source,
        "table": Table(table.columns, table.rows),
        "links": {
            (row, "melody"): reverse("melody-features", args=[m]) for row, m in enumerate(matrix.melodies)
        },
        "incipits": melody_incipits(matrix.melodies),
        "feature_count": len(matrix.features),
    }
    return render(request, "similarity/site_features/table.html", context)


@route("features/melody/<str:melody_id>/", "melody-features", CURATOR, RESEARCHER, method="GET")
@explains_what_is_gone
def melody_features(request: HttpRequest, melody_id: str) -> HttpResponse:
    record = get_object_or_404(MelodyRecord.objects.select_related("norm"), pk=melody_id)
    [[_, *values]] = load_features(MelodyRecord.objects.filter(pk=melody_id)).rows()
    rows = [[one.name, value, one.description] for one, value in zip(all_features(), values, strict=True)]
    table = Table(["feature", "value", "definition"], rows)
    if download := requested_download(request, {"features": table}, prefix=record.pk):
        return download
    links = {
        (row, "feature"): reverse("feature-histograms", args=[record.norm_id, one.name])
        for row, one in enumerate(all_features())
        if record.norm_id and not one.depends_on_key
    }
    return render(
        request, "similarity/site_features/melody.html", {"record": record, "table": table, "links": links}
    )
