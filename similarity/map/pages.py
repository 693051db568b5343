"""The map's page, its points, and the melodies that are pointed at. The list's form does the sorting."""

from typing import Any

import msgspec
import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from rest_framework import serializers

from corpus.fields.queries import field_named
from corpus.melodies.api.filters import MelodyFilter
from corpus.melodies.filter_wording import filter_in_words
from corpus.melodies.incipits import version_incipits
from corpus.melodies.listing import melody_rows
from corpus.melodies.records import unarchived
from corpus.melodies.search import is_narrowing
from corpus.models import Field
from groundwork.api.inputs import Input
from groundwork.derived import derived
from groundwork.pages import requested_download, requested_filters, route
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, RESEARCHER
from groundwork.tables.table import Table
from similarity.map.colouring import UNKNOWN, colouring
from similarity.map.job import drawing_job, require_current
from similarity.map.picture import map_picture
from similarity.map.shown import MappedMelodies, map_state, passing_rows, places_table, shown_melodies

MOST_LISTED = 20  # at a time


class Appearance(Input):
    colour = serializers.CharField(required=False)
    view = serializers.RegexField(r"^-?\d{1,9}(\.\d{1,9})?(,-?\d{1,9}(\.\d{1,9})?){3}$", required=False)

    def validate_colour(self, name: str) -> Field:
        if not (field := field_named(name)):
            raise serializers.ValidationError(f"There is no field “{name}”.")
        return field

    def validate_view(self, text: str) -> np.ndarray:
        corners = np.array(text.split(","), float).reshape(2, 2)
        if (corners[0] >= corners[1]).any():
            raise serializers.ValidationError("Give the lowest x and y, and then the highest.")
        return corners


@route("map/", "map", CURATOR, RESEARCHER, method="GET")
def collection_map(request: HttpRequest) -> HttpResponse:
    filters, appearance = requested_filters(request, MelodyFilter), requested_filters(request, Appearance)
    field = appearance.get("colour")

    def places() -> Table:
        require_current()
        shown = shown_melodies()
        return places_table(shown, passing_rows(shown, **filters))

    def picture() -> str:
        if not (shown := _drawn()).row_of:
            raise Http404("There are no melodies to draw.")
        title = "; ".join(filter(None, [f"Melodies by {field or 'norm'}", filter_in_words(filters)]))
        rows = passing_rows(shown, **filters)
        return map_picture(title, shown.points, colouring(shown, field), rows, appearance.get("view"))

    size = unarchived().count
    offers = {"places": Costly(places, size, 3000), "picture": Costly(picture, size, 3000)}
    if download := requested_download(request, offers, "map"):
        return download
    shown = _drawn()
    context = {
        "shown": shown,
        "job": drawing_job() if shown.row_of else None,
        "filters": filters,
        "colour": field,
        "fields": Field.objects.all(),
        "most_listed": MOST_LISTED,
    }
    return render(request, "similarity/map/map.html", context)


def _drawn() -> MappedMelodies:
    """A map that lacks some melodies is shown. Only an empty one waits for its job."""
    if not (shown := shown_melodies()).row_of:
        require_current()
    return shown


@route("map/points/", "map-points", CURATOR, RESEARCHER, method="GET")
def map_points(request: HttpRequest) -> HttpResponse:
    field = requested_filters(request, Appearance).get("colour")
    return HttpResponse(_points(field, **requested_filters(request, MelodyFilter)), "application/json")


@derived(map_state, keep=4)
def _points(field: Field | None, **filters: Any) -> bytes:
    shown = shown_melodies()
    groups = colouring(shown, field)
    points = {
        "ids": list(shown.row_of),
        "x": shown.points[:, 0],
        "y": shown.points[:, 1],
        "norms": shown.norms,
        "normNames": shown.norm_names,
        "passing": passing_rows(shown, **filters) if is_narrowing(filters) else None,
        "colouring": groups._asdict() | {"ring": UNKNOWN},
    }
    return msgspec.json.encode(points, enc_hook=np.ndarray.tolist)


@route("map/melodies/", "map-melodies", CURATOR, RESEARCHER, method="GET")
def map_melodies(request: HttpRequest) -> HttpResponse:
    field = requested_filters(request, Appearance).get("colour")
    rows = melody_rows(request.GET.getlist("melody")[:MOST_LISTED], [field] if field else [])
    incipits = version_incipits(row.version_id for row in rows)
    return render(request, "similarity/map/melodies.html", {"rows": rows, "incipits": incipits})
