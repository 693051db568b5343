"""Taking back the steps on recordings and scans. A step's values hold the melody and the file's name."""

from django.db.models import QuerySet
from django.utils import timezone

from corpus.attachments.media_files import KEPT_AFTER_REMOVAL
from corpus.models import Attachment, HistoryStep
from groundwork.errors import Refused


def revert_attachments(steps: QuerySet[HistoryStep]) -> None:
    added = [int(pk) for pk in steps.filter(before__isnull=True).values_list("subject", flat=True)]
    Attachment.with_removed.filter(pk__in=added).update(removed_at=timezone.now())
    for step in steps.filter(before__isnull=False):
        _restore(step, removed_at=None, name=step.before["name"])


def revert_marks(steps: QuerySet[HistoryStep]) -> None:
    for step in steps:
        _restore(step, marks=step.before["marks"] if step.before else None)


def _restore(step: HistoryStep, **values: object) -> None:
    if not Attachment.with_removed.filter(pk=int(step.subject)).update(**values):
        name, days = (step.before or step.after)["name"], KEPT_AFTER_REMOVAL.days
        raise Refused(f"{name} was removed more than {days} days ago, and has been deleted. Attach it again.")
