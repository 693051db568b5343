"""Keeping and reading the history of the collection.

While an entry is being recorded, triggers add a step to it for every change to a melody, a norm, a round's
choice of norms or a decision in the queue. So no operation can forget to record, and a change of many rows
costs one more statement.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from django.contrib.auth.models import User
from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Cast

from corpus.collections.history import last_collection_name
from corpus.models import Field, HistoryEntry, HistoryStep, MelodyRecord, Norm
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.searching import every_word
from groundwork.sql import execute
from groundwork.wording import listed_are, quoted

Aspect = HistoryStep.Aspect
OF_MELODY = (Aspect.VERSION, Aspect.PLACE, Aspect.ARCHIVED, Aspect.COLLECTION, Aspect.MELODY)
OF_NORM = (Aspect.NAME, Aspect.REFERENCE, Aspect.NORM)
_MOST_LOST_REFERENCES = 5

_recorded: ContextVar[HistoryEntry | None] = ContextVar("recorded", default=None)


def begin_entry(done: str, *, by: User | None) -> HistoryEntry:
    """The entry of an import, which takes many transactions. It is listed once it has changed something."""
    return HistoryEntry.objects.create(done=done, by=by, is_import=True)


@contextmanager
def recording(by: User | None, entry: HistoryEntry | None) -> Iterator[HistoryEntry]:
    """The part of `changing_collection` that keeps the history."""
    outer = _recorded.get()
    if outer and not entry:
        yield outer
        return
    if entry and (undo := HistoryEntry.objects.filter(undoes=entry).first()):
        raise Refused(f"{undo.who} undid this import while it was running, so it has stopped.")
    own = entry or HistoryEntry.objects.create(by=by, done="The collection was changed.")
    token = _recorded.set(own)
    try:
        _tell_triggers(own)
        yield own
    finally:
        _recorded.reset(token)
    _tell_triggers(outer)
    if not entry and not own.steps.exists():
        own.delete()


@contextmanager
def unrecorded() -> Iterator[None]:
    """For rows that no undo has to touch."""
    _tell_triggers(None)
    yield
    _tell_triggers(_recorded.get())


def _tell_triggers(entry: HistoryEntry | None) -> None:
    execute("SELECT set_config('tunekin.entry', %s, true)", [str(entry.pk) if entry else ""])


def report(entry: HistoryEntry, done: str, also: Sequence[str] = ()) -> Effects:
    """Put the entry into words. Norms that lost their reference or their last melody are added to `also`."""
    if not entry.steps.exists():
        return Effects(done, list(also))
    entry.done, entry.also = done, list(dict.fromkeys([*also, *_losses(entry)]))
    entry.save(update_fields=["done", "also"])
    return Effects(done, entry.also, entry.pk)


def report_together(entry: HistoryEntry, parts: Sequence[Effects]) -> Effects:
    """For an action that is made of several operations."""
    also = [sentence for part in parts for sentence in part.also]
    return report(entry, " ".join(part.done for part in parts) or "Nothing was changed.", also)


def _losses(entry: HistoryEntry) -> Iterator[str]:
    lost = entry.steps.filter(aspect=Aspect.REFERENCE, before__isnull=False, after__isnull=True)
    references = {int(norm): melody for norm, melody in lost.values_list("subject", "before")}
    bereft = list(Norm.objects.filter(pk__in=references))
    if len(bereft) > _MOST_LOST_REFERENCES:
        yield f"{listed_are(quoted(bereft), 'norms')} left without a reference melody. Choose others."
    else:
        for norm in bereft:
            yield f"“{norm}” has lost its reference melody, {references[norm.pk]}. Choose another."
    touched = Norm.objects.filter(pk__in=norm_ids(entry.steps.filter(aspect=Aspect.NORM)))
    members = MelodyRecord.objects.filter(norm=OuterRef("pk"), archived=False)
    if entry.steps.filter(aspect__in=[Aspect.PLACE, Aspect.ARCHIVED]).exists() and (
        empty := quoted(touched.filter(~Exists(members)))
    ):
        yield f"{listed_are(empty, 'norms')} left with no melodies."


def norm_ids(steps: QuerySet[HistoryStep]) -> QuerySet[HistoryStep, int]:
    return steps.values_list(Cast("subject", BigIntegerField()), flat=True)


def listed_entries(query: str = "", melody: str = "", norm: int | None = None) -> QuerySet[HistoryEntry]:
    """The newest first. Each word of the query is in an entry's text or person, or is a melody it changed."""
    entries = HistoryEntry.objects.filter(Exists(HistoryStep.objects.filter(entry=OuterRef("pk"))))
    if melody:
        entries = entries.filter(_touches(OF_MELODY, melody))
    if norm is not None:
        entries = entries.filter(_touches(OF_NORM, str(norm)))
    texts = "done__unaccent__icontains", "also__icontains", "by__username__unaccent__icontains"
    entries = entries.filter(every_word(query, *texts, lambda word: _touches(OF_MELODY, word)))
    return entries.select_related("by", "undone_by__by")


def _touches(aspects: Sequence[str], subject: str) -> Q:
    return Q(pk__in=HistoryStep.objects.filter(aspect__in=aspects, subject=subject).values("entry"))


def causes(aspect: str, subjects: Collection[str]) -> dict[str, HistoryEntry]:
    """The entry that last changed each. There is none for what has been so since before the history began."""
    steps = HistoryStep.objects.filter(aspect=aspect, subject__in=subjects).order_by("subject", "-pk")
    latest = dict(steps.distinct("subject").values_list("subject", "entry"))
    entries = HistoryEntry.objects.select_related("by").in_bulk(set(latest.values()))
    return {subject: entries[entry] for subject, entry in latest.items()}


def cause_of_reference(norms: Collection[int]) -> dict[int, HistoryEntry]:
    return {int(pk): entry for pk, entry in causes(Aspect.REFERENCE, [str(pk) for pk in norms]).items()}


def cited(aspect: str, subject: str | int) -> str:
    """The last change to this, as the end of a refusal."""
    entry = causes(aspect, [str(subject)]).get(str(subject))
    return f" ({entry})" if entry else ""


def last_names(norms: Collection[int]) -> dict[int, str]:
    """Each norm's name or, if it is gone, the name that it had."""
    names = dict(Norm.objects.filter(pk__in=norms).values_list("pk", "name"))
    gone = [str(pk) for pk in norms if pk not in names]
    steps = HistoryStep.objects.filter(aspect=Aspect.NAME, subject__in=gone).order_by("pk")
    return names | {int(pk): name for pk, name in steps.values_list("subject", "before") if name}


def last_name(norm_id: int | str) -> str | None:
    return last_names([int(norm_id)]).get(int(norm_id))


def melody_is_gone(melody_id: str) -> str:
    return f"{melody_id} is no longer in the collection.{cited(Aspect.VERSION, melody_id)}"


def norm_is_gone(norm_id: int) -> str:
    name = last_name(norm_id)
    norm = f"“{name}”" if name else "That norm"
    return f"{norm} no longer exists.{cited(Aspect.NAME, norm_id) or ' It was merged or dissolved.'}"


def field_is_gone(field: Field) -> str:
    return f"The field “{field}” no longer exists.{cited(Aspect.FIELD, field.pk)}"


def slot_of(subject: str) -> tuple[str, int]:
    """The ids of the melody and the field, for the step of a value."""
    field_id, _, melody_id = subject.partition(" ")
    return melody_id, int(field_id)


def newest_step() -> int:
    return HistoryStep.objects.order_by("pk").values_list("pk", flat=True).last() or 0


def refuse_if_overruling(entry: HistoryEntry, seen: int) -> None:
    """Refuse if the entry changes something that another changed after the step `seen`."""
    own = entry.steps.filter(aspect=OuterRef("aspect"), subject=OuterRef("subject"))
    unseen = HistoryStep.objects.filter(Exists(own), pk__gt=seen).exclude(entry=entry)
    if step := unseen.exclude(aspect__in=[Aspect.MELODY, Aspect.NORM]).order_by("pk").last():
        raise Refused(
            f"{thing_changed(step)} has been changed since this page was shown. ({step.entry}) "
            "Nothing was done. Look at it as it is now, and try again if you still want to."
        )


def thing_changed(step: HistoryStep) -> str:
    """As the subject of a sentence."""
    match step.aspect:
        case Aspect.PLACE:
            return f"The norm of {step.subject}"
        case Aspect.COLLECTION:
            return f"The collection of {step.subject}"
        case Aspect.ABOUT_COLLECTION:
            collection, column = step.subject.split()
            return f"The {column} of the collection “{last_collection_name(collection)}”"
        case Aspect.FIELD:
            return f"The field “{(step.before or step.after)['name']}”"
        case Aspect.VALUE:
            melody_id, field_id = slot_of(step.subject)
            return f"“{Field.with_removed.get(pk=field_id)}” of {melody_id}"
        case Aspect.NAME:
            return f"The norm “{step.before or step.after}”"
        case Aspect.REFERENCE:
            return f"The reference of “{last_name(step.subject)}”"
        case Aspect.ROUND:
            return f"The place of “{last_name(step.subject.split()[0])}” in a round"
        case Aspect.ATTACHMENT:
            return "The file {name} of {melody}".format_map(step.before or step.after)
        case Aspect.MARKS:
            return "The marking of {name}".format_map(step.before or step.after)
        case Aspect.DECISION:
            return f"A decision on {(step.before or step.after)['record_id']} in the queue"
        case Aspect.REVIEW:
            return f"The answer to the proposal of {(step.before or step.after)['words']}"
    return step.subject
