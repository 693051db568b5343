"""The forms with which a curator sorts melodies into norms."""

import msgspec
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from corpus.history.pages.meanwhile import explains_what_is_gone, unless_overruling
from corpus.models import Norm
from corpus.norms import operations
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.pages import redirect_back, route, shown_as_message, tell
from groundwork.roles import CURATOR, SignedInRequest
from groundwork.text import storable


@route("norms/move/", "melodies-move", CURATOR, method="POST")
def move_selected(request: SignedInRequest) -> HttpResponse:
    with shown_as_message(request):
        tell(request, unless_overruling(request, lambda: _move(request)))
    return redirect_back(request, "melodies")


def _move(request: SignedInRequest) -> Effects:
    ids, name, by = selected_melodies(request), request.POST.get("name", ""), request.user
    if not ids:
        raise Refused("Select some melodies first.")
    match request.POST.get("action"):
        case "unclassify":
            return operations.move_melodies(ids, None, by=by)
        case "create":
            return operations.create_norm(name, ids, by=by)[1]
    return operations.move_melodies(ids, operations.find_norm(name), by=by)


@route("norms/new/", "norm-new", CURATOR, method="POST")
def new_norm(request: SignedInRequest) -> HttpResponse:
    with shown_as_message(request):
        norm, effects = operations.create_norm(request.POST.get("name", ""), by=request.user)
        tell(request, effects)
        return redirect("norm", norm.pk)
    return redirect_back(request, "norms")


@route("norms/<int:pk>/change/", "norm-change", CURATOR, method="POST")
@explains_what_is_gone
def change_norm(request: SignedInRequest, pk: int) -> HttpResponse:
    norm = get_object_or_404(Norm, pk=pk)
    with shown_as_message(request):
        shown, effects = unless_overruling(request, lambda: _change(request, norm))
        tell(request, effects)
        if shown != norm:
            return redirect("norm", shown.pk) if shown else redirect("norms")
    return redirect_back(request, "norm", pk)


def _change(request: SignedInRequest, norm: Norm) -> tuple[Norm | None, Effects]:
    """The norm to show next, and what was done."""
    name, by = request.POST.get("name", ""), request.user
    match request.POST.get("action"):
        case None if reference := request.POST.get("reference"):
            return norm, operations.choose_reference(norm, reference, by=by)
        case "rename":
            return norm, operations.rename_norm(norm, name, by=by)
        case "split":
            return operations.split_norm(norm, selected_melodies(request), name, by=by)
        case "merge":
            into = operations.find_norm(name)
            return into, operations.merge_norms(norm, into, by=by)
        case "dissolve":
            return None, operations.dissolve_norm(norm, by=by)
    raise Refused("Choose what to do with this norm.")


def selected_melodies(request: SignedInRequest) -> set[str]:
    """What is ticked on other pages of the list comes in one field, since a form may have only so many."""
    try:
        elsewhere = msgspec.json.decode(request.POST.get("elsewhere") or "[]", type=list[str])
    except msgspec.DecodeError:
        raise Refused("The selection cannot be read. Select the melodies again.") from None
    return {*request.POST.getlist("melody"), *map(storable, elsewhere)}
