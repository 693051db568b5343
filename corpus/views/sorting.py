"""The forms with which a curator sorts melodies into norms."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_POST

from corpus.domain import norms
from corpus.errors import Refused
from corpus.models import Norm
from corpus.refusals import shown_as_message
from corpus.roles import CURATOR, SignedInRequest, role_required
from corpus.views.returning import redirect_back


@role_required(CURATOR)
@require_POST
def move_selected(request: SignedInRequest) -> HttpResponse:
    ids, name, by = _selected(request), request.POST.get("name", ""), request.user
    with shown_as_message(request):
        if not ids:
            raise Refused("Select some melodies first.")
        match request.POST.get("action"):
            case "unclassify":
                norm = None
            case "create":
                norm = norms.create_norm(name, by=by)
            case _:
                norm = norms.find_norm(name)
        bereft = norms.move_melodies(ids, norm, by=by)
        place = f"in “{norm}”" if norm else "unclassified"
        messages.success(request, f"{len(ids)} {pluralize(len(ids), 'melody is,melodies are')} now {place}.")
        for left in bereft:
            messages.warning(request, f"“{left}” has lost its reference melody. Choose another.")
    return redirect_back(request, "melodies")


@role_required(CURATOR)
@require_POST
def new_norm(request: SignedInRequest) -> HttpResponse:
    with shown_as_message(request):
        return redirect("norm", norms.create_norm(request.POST.get("name", ""), by=request.user).pk)
    return redirect("norms")


@role_required(CURATOR)
@require_POST
def change_norm(request: SignedInRequest, pk: int) -> HttpResponse:
    norm, name, by = get_object_or_404(Norm, pk=pk), request.POST.get("name", ""), request.user
    with shown_as_message(request):
        match request.POST.get("action"):
            case None if reference := request.POST.get("reference"):
                norms.choose_reference(norm, reference, by=by)
                messages.success(request, f"{reference} is now the reference melody.")
            case "rename":
                norms.rename_norm(norm, name, by=by)
                messages.success(request, "The norm is renamed.")
            case "split":
                pk = norms.split_norm(norm, _selected(request), name, by=by).pk
                messages.success(request, f"These melodies are split off from “{norm}”.")
            case "merge":
                into = norms.find_norm(name)
                norms.merge_norms(norm, into, by=by)
                messages.success(request, f"The melodies of “{norm}” are now in this norm.")
                pk = into.pk
            case "dissolve":
                norms.dissolve_norm(norm, by=by)
                messages.success(request, f"“{norm}” is dissolved, and its melodies are unclassified.")
                return redirect("norms")
            case _:
                raise Refused("Choose what to do with this norm.")
    return redirect_back(request, "norm", pk)


def _selected(request: SignedInRequest) -> set[str]:
    return set(request.POST.getlist("melody"))


urlpatterns = [
    path("norms/move/", move_selected, name="melodies-move"),
    path("norms/new/", new_norm, name="norm-new"),
    path("norms/<int:pk>/change/", change_norm, name="norm-change"),
]
