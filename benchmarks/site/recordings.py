"""A small round with constructed recordings, for the addresses that play them."""

from typing import Any

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db.models import Count

from annotations.models import Round
from annotations.presentation import Presentation
from annotations.rounds import drafts, stages
from annotations.scheme import OVERALL, Scheme
from corpus.attachments.media_files import prepare_media
from corpus.attachments.operations import attach
from corpus.models import Attachment, Norm
from testbed.sounds import tones

NAME = "Recordings"


def recorded_things(visitor: User) -> dict[str, Any]:
    round_ = Round.objects.filter(name=NAME).first() or _open_round(visitor)
    return {
        "attachment": Attachment.objects.all()[0].pk,
        "recorded": round_.pk,
        "heard": visitor.assignments.get(comparison__round=round_).pk,
        "side": "first",
    }


def _open_round(visitor: User) -> Round:
    norm = Norm.objects.annotate(size=Count("melodies")).filter(size=2).order_by("pk")[0]
    for record in norm.melodies.all():
        attachment, _ = attach(record, ContentFile(tones(seconds=15), "song.wav"), by=visitor)
        prepare_media(attachment.media_id)
    design = {"scheme": Scheme((), (OVERALL,)), "presentation": Presentation(recordings=True)}
    round_ = drafts.save_draft(Round(), name=NAME, norms=[norm], raters=[visitor], by=visitor, **design)
    drafts.propose_comparisons(round_.pk)
    stages.open_round(round_, by=visitor)
    return round_
