"""The forms with which a curator edits values: of one melody, or of many at once."""

import json
from collections.abc import Iterable
from hashlib import sha256

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.fields.jobs import queue_edit_if_long
from corpus.fields.operations import set_values
from corpus.fields.queries import melodies_with
from corpus.fields.values import tidy_value
from corpus.history.pages.meanwhile import explains_what_is_gone, step_seen, unless_overruling
from corpus.melodies.pages.listing import listed_melodies
from corpus.models import Field, MelodyRecord
from corpus.norms.pages.changing import selected_melodies
from groundwork.errors import Refused
from groundwork.pages import id_in, redirect_back, route, shown_as_message, tell
from groundwork.roles import CURATOR, SignedInRequest
from groundwork.tables.ordering import id_order
from groundwork.wording import some_of

_IDS_SHOWN = 8


@route("melodies/<str:melody_id>/fields/", "melody-fields", CURATOR, method="POST")
@explains_what_is_gone
def edit_melody(request: SignedInRequest, melody_id: str) -> HttpResponse:
    """Only what was typed over is saved, so that someone else's edit of another field stays."""
    record, form = get_object_or_404(MelodyRecord, pk=melody_id), request.POST
    typed = {
        field: form[f"value-{field.pk}"]
        for field in Field.with_removed.all()
        if f"value-{field.pk}" in form
        and tidy_value(form[f"value-{field.pk}"]) != form.get(f"was-{field.pk}")
    }
    with shown_as_message(request):
        tell(request, unless_overruling(request, lambda: set_values([record.pk], typed, by=request.user)))
    return redirect("melody", melody_id)


@route("fields/edit/", "fields-edit", CURATOR)
def edit_many(request: SignedInRequest) -> HttpResponse:
    """For the ticked melodies, which are posted, or else for those that the address names."""
    form = request.POST
    are_ticked = request.method == "POST" and "listed" not in form
    ids: list[str] = []
    with shown_as_message(request):
        ids = sorted(selected_melodies(request) if are_ticked else _named_by_address(request))
        if "field" in form:
            if not are_ticked and form["listed"] != _digest(ids):
                raise Refused("The list has changed since this page was shown. Check it, and save again.")
            if not (text := form.get("value", "").strip()) and "clear" not in form:
                raise Refused("Type a value, or press “Clear the field”.")
            field, text, by = _field(form["field"]), "" if "clear" in form else text, request.user
            if job := queue_edit_if_long(ids, field, text, seen=step_seen(request), by=by):
                return redirect(job)
            tell(request, unless_overruling(request, lambda: set_values(ids, {field: text}, by=by)))
            return redirect_back(request, "melodies")
    context = {
        "count": len(ids),
        "some": some_of(sorted(ids[:1000], key=id_order), _IDS_SHOWN, len(ids)),
        "ticked": json.dumps(ids) if are_ticked else "",
        "listed": _digest(ids),
        "fields": Field.objects.all(),
    }
    return render(request, "corpus/fields/edit.html", context)


def _named_by_address(request: SignedInRequest) -> Iterable[str]:
    """Those with just the `value` of the `field`, or else all that the list of melodies shows."""
    if "value" in request.GET:
        return melodies_with(_field(request.GET.get("field", "")), request.GET["value"])
    return listed_melodies(request).values_list("pk", flat=True)


def _field(typed: str) -> Field:
    if (pk := id_in(typed)) and (field := Field.with_removed.filter(pk=pk).first()):
        return field
    raise Refused("Choose a field.")


def _digest(ids: list[str]) -> str:
    return sha256("\0".join(ids).encode()).hexdigest()
