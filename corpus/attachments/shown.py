"""A melody's recordings and scans, as its page shows them."""

from typing import NamedTuple

from corpus.attachments.formats.facts import as_clock
from corpus.attachments.marks import line_times
from corpus.attachments.media_files import copying_job
from corpus.models import Attachment, MelodyVersion
from groundwork.models import Job
from groundwork.tables.ordering import id_order


class ShownAttachment(NamedTuple):
    attachment: Attachment
    times: list[float] | None  # of the lines, if the marks fit them
    job: Job | None  # that makes its copies, while there are none

    @property
    def length(self) -> str:
        return as_clock(self.attachment.media.seconds or 0)

    @property
    def times_as_text(self) -> str:
        return " ".join(map(str, self.times or ()))


def shown_attachments(version: MelodyVersion) -> list[ShownAttachment]:
    """Recordings first, and each kind by name, so that page 2 comes before page 10."""
    attached = Attachment.objects.filter(record=version.record_id)
    return [
        ShownAttachment(each, line_times(each, version), None if each.is_ready else copying_job(each.media))
        for each in sorted(attached, key=lambda each: (not each.media.is_recording, id_order(each.name)))
    ]
