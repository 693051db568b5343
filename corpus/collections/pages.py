"""The site's collections, and the form in which a curator describes one."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.collections import operations
from corpus.collections.credits import collections_table
from corpus.collections.operations import COLUMNS
from corpus.models import MelodyCollection, MelodyRecord
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.pages import requested_download, requested_page, route, shown_as_message, tell
from groundwork.roles import CURATOR, RESEARCHER, SignedInRequest

PAGE_SIZE = 50


@route("collections/", "collections", CURATOR, RESEARCHER)
def collection_list(request: SignedInRequest) -> HttpResponse:
    found = operations.sized_collections(request.GET.get("q", ""))
    if download := requested_download(request, {"collections": lambda: collections_table(found)}):
        return download
    context = {"page": requested_page(request, found, PAGE_SIZE)}
    return render(request, "corpus/collections/collections.html", context)


@route("collections/new/", "collection-new", CURATOR, method="POST")
def new_collection(request: SignedInRequest) -> HttpResponse:
    with shown_as_message(request):
        made, effects = operations.create_collection({"name": request.POST.get("name", "")}, by=request.user)
        tell(request, effects)
        return redirect("collection", made.pk)
    return redirect("collections")


@route("collections/<int:pk>/", "collection", CURATOR)
def collection_page(request: SignedInRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(operations.sized_collections(), pk=pk)
    if request.method == "POST":
        with shown_as_message(request):
            tell(request, _change(request, collection))
        return redirect("collections") if _is_gone(pk) else redirect("collection", pk)
    context = {"collection": collection, "has_loose": MelodyRecord.objects.filter(collection=None).exists()}
    return render(request, "corpus/collections/collection.html", context)


def _is_gone(pk: int) -> bool:
    return not MelodyCollection.objects.filter(pk=pk).exists()


def _change(request: SignedInRequest, collection: MelodyCollection) -> Effects:
    form, by = request.POST, request.user
    typed = [line.strip() for line in form.get("melodies", "").splitlines() if line.strip()]
    match form.get("action"):
        case "describe":
            about = {column: form[column] for column in COLUMNS if column in form}
            seen = {column: form[key] for column in COLUMNS if (key := f"seen-{column}") in form}
            return operations.describe_collection(collection, about, seen, by=by)
        case "add":
            return operations.put_in_collection(typed, collection, by=by)
        case "remove":
            others = MelodyRecord.objects.filter(pk__in=typed).exclude(collection=collection)
            if other := others.first():
                raise Refused(f"{other} is not in “{collection}”. Nothing was changed.")
            return operations.put_in_collection(typed, None, by=by)
        case "add-loose":
            loose = MelodyRecord.objects.filter(collection=None).values_list("pk", flat=True)
            return operations.put_in_collection(list(loose), collection, by=by)
        case "delete":
            return operations.delete_collection(collection, by=by)
    raise Refused("Choose what to do with this collection.")
