"""Taking back what an entry of the history did to fields and their values."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, QuerySet

from corpus.fields.names import field_key
from corpus.fields.storing import Origin, Value, refresh_spans, remove_values, write_values
from corpus.history.entries import Aspect, cited, slot_of
from corpus.models import Field, FieldValue, HistoryEntry, HistoryStep
from groundwork.errors import Refused
from groundwork.tables.table import batches

_BATCH = 10_000


def revert_fields(entry: HistoryEntry) -> Iterator[str]:
    """Call it once the entry's melodies are as they were before."""
    steps = {int(step.subject): step for step in entry.steps.filter(aspect=Aspect.FIELD)}
    for pk, step in steps.items():
        if step.before:
            _restore(Field.with_removed.get(pk=pk), Field(pk=pk, **step.before))
    _revert_values(entry.steps.filter(aspect=Aspect.VALUE))
    # A field is there while melodies have it, whichever action made it.
    in_use = Exists(FieldValue.objects.filter(field=OuterRef("pk"), record__removed=False))
    made = Field.objects.filter(pk__in=[pk for pk, step in steps.items() if not step.before])
    made.exclude(in_use).update(state=Field.State.UNDONE)
    for field in made:
        yield f"The field “{field}” stays, since it has been given other values."
    for field in Field.with_removed.filter(in_use, state=Field.State.UNDONE):
        field.state = Field.State.PRESENT
        _restore(Field.with_removed.get(pk=field.pk), field)
    _refuse_if_described_since(entry)


def _restore(now: Field, earlier: Field) -> None:
    if earlier.state == Field.State.PRESENT:
        for rival in Field.objects.exclude(pk=now.pk):
            if field_key(rival.name) == field_key(earlier.name):
                raise Refused(f"There is now another field named “{rival}”.{cited(Aspect.FIELD, rival.pk)}")
    earlier.save()
    if now.type_name != earlier.type_name:
        refresh_spans(earlier)


def _revert_values(steps: QuerySet[HistoryStep]) -> None:
    for batch in batches(steps.values_list("subject", "before").iterator(_BATCH), _BATCH):
        earlier = {slot_of(subject): before for subject, before in batch}
        remove_values(slot for slot, before in earlier.items() if not before)
        write_values((slot, Value(*before)) for slot, before in earlier.items() if before)


def _refuse_if_described_since(entry: HistoryEntry) -> None:
    """Undoing an import would take later work out of the collection with its melodies."""
    added = entry.steps.filter(aspect=Aspect.VERSION, before__isnull=True).values("subject")
    later = FieldValue.with_cleared.filter(record__in=added).exclude(field__state=Field.State.DELETED)
    for melody_id, field_id in later.exclude(origin=Origin.HEADER).values_list("record", "field")[:1]:
        cause = cited(Aspect.VALUE, f"{field_id} {melody_id}")
        raise Refused(f"The fields of {melody_id} have been changed since.{cause}")
