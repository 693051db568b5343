"""The list of fields, and one field with its values."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.fields import operations, queries
from corpus.fields.api import FieldQuery, ValuesQuery
from corpus.fields.jobs import queue_change_if_long
from corpus.fields.values import TYPES
from corpus.history.entries import field_is_gone
from corpus.history.pages.meanwhile import step_seen, unless_overruling
from corpus.models import Field, MelodyRecord
from groundwork.pages import (
    requested_download,
    requested_filters,
    requested_page,
    route,
    shown_as_message,
    tell,
)
from groundwork.pages.downloads import Costly
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest

VALUES_ON_A_PAGE = 50


@route("fields/", "fields", CURATOR, RESEARCHER)
def field_list(request: SignedInRequest) -> HttpResponse:
    fields = queries.select_fields(**requested_filters(request, FieldQuery))
    offers: dict[str, Any] = {
        "fields": lambda: queries.fields_table(fields),
        "catalogue": Costly(
            lambda: queries.catalogue_table(queries.catalogued_ids()), MelodyRecord.objects.count, 1000
        ),
    }
    if download := requested_download(request, offers):
        return download
    counts = queries.melodies_by_field()
    examples = queries.examples(fields)
    rows = [(field, counts[field.pk], examples[field.pk]) for field in fields]
    return render(request, "corpus/fields/fields.html", {"rows": rows, "types": TYPES})


@route("fields/new/", "field-new", CURATOR, method="POST")
def new_field(request: SignedInRequest) -> HttpResponse:
    with shown_as_message(request):
        name, type_name = request.POST.get("name", ""), request.POST.get("type", "text")
        tell(request, operations.create_field(name, type_name, by=request.user)[1])
    return redirect("fields")


@route("fields/<int:pk>/", "field", CURATOR, RESEARCHER)
def field_page(request: SignedInRequest, pk: int) -> HttpResponse:
    field = get_object_or_404(Field.with_removed, pk=pk)
    if field.state != Field.State.PRESENT:
        messages.info(request, field_is_gone(field))
        return redirect("fields")
    counted = queries.DifferentValues(field, **requested_filters(request, ValuesQuery))
    if download := requested_download(
        request,
        {"values": Costly(lambda: queries.values_table(field, counted), counted.__len__, 1000)},
        field.name,
    ):
        return download
    page = requested_page(request, counted, VALUES_ON_A_PAGE)
    context = {"field": field, "types": TYPES, "page": page, "rows": queries.values_table(field, page).rows}
    return render(request, "corpus/fields/field.html", context)


@route("fields/<int:pk>/change/", "field-change", CURATOR, method="POST")
def change_field(request: SignedInRequest, pk: int) -> HttpResponse:
    field = get_object_or_404(Field.with_removed, pk=pk)
    name, type_name, by = request.POST.get("name"), request.POST.get("type"), request.user
    with shown_as_message(request):
        if "delete" in request.POST:
            change = partial(operations.delete_field, field, by=by)
        elif job := queue_change_if_long(
            field, name=name, type_name=type_name, seen=step_seen(request), by=by
        ):
            return redirect(job)
        else:
            change = partial(operations.change_field, field, name=name, type_name=type_name, by=by)
        tell(request, unless_overruling(request, change))
    return redirect("field", pk) if Field.objects.filter(pk=pk).exists() else redirect("fields")
