"""Attaching and removing. A round that has opened keeps the recordings that it had."""

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from corpus.attachments.checking import checked
from corpus.attachments.media_files import KEPT_AFTER_REMOVAL, keep, queue_copies
from corpus.history.entries import Aspect, cited, melody_is_gone, report
from corpus.melodies.storing import changing_collection
from corpus.models import Attachment, MediaFile, MelodyRecord
from corpus.notation.sources import Source
from groundwork.effects import Effects
from groundwork.errors import Refused, refusing
from groundwork.roles import CURATOR, require


def attach(record: MelodyRecord, file: File, *, by: User) -> tuple[Attachment, Effects]:
    """A job then makes the copies. The same content is attached to a melody only once."""
    require(by, CURATOR)
    with (
        refusing(Refused, f"{file.name} was not attached. "),
        checked(Source(file.name or "", file.open, size=file.size)) as given,
        transaction.atomic(),
    ):
        media = keep(given)
        with changing_collection(by) as entry:
            queue_copies(media, given.name, by)
            if same := Attachment.objects.filter(record=record, media=media).first():
                return same, Effects(f"That file is attached to {record} already, as {same}.")
            attachment = add_attachment(record.pk, media, given.name)
            return attachment, report(entry, f"{attachment} is attached to {record}.")


def add_attachment(melody_id: str, media: MediaFile, name: str) -> Attachment:
    """Inside `changing_collection`. A file that was removed comes back with its marks."""
    if not MelodyRecord.objects.filter(pk=melody_id).exists():
        raise Refused(melody_is_gone(melody_id))
    now = {"name": name, "removed_at": None}
    return Attachment.with_removed.update_or_create(now, record_id=melody_id, media=media)[0]


def remove_attachment(attachment: Attachment, *, by: User) -> Effects:
    with changing_collection(by) as entry:
        if not Attachment.objects.filter(pk=attachment.pk).update(removed_at=timezone.now()):
            return Effects(attachment_is_gone(attachment))
        kept = f"This can be undone for {KEPT_AFTER_REMOVAL.days} days."
        return report(entry, f"{attachment} is removed from {attachment.record_id}.", [kept])


def attachment_is_gone(attachment: Attachment) -> str:
    cause = cited(Aspect.ATTACHMENT, attachment.pk)
    return f"{attachment} is no longer attached to {attachment.record_id}.{cause}"
