"""Collections in the history: their names, and taking their steps back."""

from collections import defaultdict
from collections.abc import Iterator

from corpus.models import HistoryEntry, HistoryStep, MelodyCollection, MelodyRecord
from groundwork.errors import Refused
from groundwork.sql import execute
from groundwork.tables.names import name_key

Aspect = HistoryStep.Aspect


def last_collection_name(pk: int | str) -> str:
    """Its name or, if it is gone, the name that it had."""
    if collection := MelodyCollection.objects.filter(pk=pk).first():
        return collection.name
    named = HistoryStep.objects.filter(aspect=Aspect.ABOUT_COLLECTION, subject=f"{pk} name")
    return named.order_by("pk").values_list("before", flat=True).last() or ""


def revert_collections(entry: HistoryEntry) -> Iterator[str]:
    moves = entry.steps.filter(aspect=Aspect.COLLECTION)
    if moves.exists():
        execute(
            "UPDATE corpus_melodyrecord SET collection_id = step.before::bigint FROM corpus_historystep step"
            " WHERE step.entry_id = %s AND step.aspect = %s AND step.subject = corpus_melodyrecord.id",
            [entry.pk, Aspect.COLLECTION],
        )
    earlier: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for step in entry.steps.filter(aspect=Aspect.ABOUT_COLLECTION):
        pk, column = step.subject.split()
        earlier[int(pk)][column] = step.before or ""
    for own, about in earlier.items():
        yield from _remove(own, about) if about.get("name") == "" else _restore(own, about)
    for before in moves.exclude(before=None).values_list("before", flat=True).distinct():
        if before and not MelodyCollection.objects.filter(pk=before).exists():
            raise Refused(f"The collection “{last_collection_name(before)}” has been deleted since.")


def _remove(pk: int, about: dict[str, str]) -> list[str]:
    """A collection that the entry made stays if later work rests on it."""
    collection = MelodyCollection.objects.get(pk=pk)
    if MelodyRecord.with_removed.filter(collection=pk).exists():
        return [f"The collection “{collection}” stays, since it has other melodies."]
    if any(getattr(collection, column) for column in {"source", "credit", "rights"} - about.keys()):
        return [f"The collection “{collection}” stays, since it has been described since."]
    collection.delete()
    return []


def _restore(pk: int, about: dict[str, str]) -> list[str]:
    for rival in MelodyCollection.objects.exclude(pk=pk):
        if name_key(rival.name) == name_key(about.get("name", "")):
            raise Refused(f"There is now another collection named “{rival}”.")
        if rival.prefix and rival.prefix == about.get("prefix"):
            raise Refused(f"“{rival.prefix}” is now the prefix of the collection “{rival}”.")
    if not MelodyCollection.objects.filter(pk=pk).update(**about):
        if "name" not in about:
            raise Refused(f"The collection “{last_collection_name(pk)}” has been deleted since.")
        MelodyCollection.objects.create(pk=pk, **about)
    return []
