"""Asking for an archive, and having a worker make it."""

from collections.abc import Sequence
from tempfile import TemporaryFile

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from annotations.models import Assignment, Publication, Round
from annotations.publication.archive import write_publication
from groundwork.files.store import store
from groundwork.jobs import background, enqueue
from groundwork.jobs.tasks import DOWNLOAD
from groundwork.models import Job
from groundwork.roles import CURATOR, RESEARCHER, require

LONG_FROM = 5000  # assignments
KEPT = 5  # for each person


def publications_of(person: User) -> QuerySet[Publication]:
    """The latest first."""
    return Publication.objects.filter(made_for=person).select_related("job__task", "archive")


@transaction.atomic
def queue_publication(
    rounds: Sequence[Round], *, real_names: bool, comments: bool, questionnaire: bool = False, by: User
) -> Publication:
    """Asking again for an archive that is still being made gives that one."""
    require(by, RESEARCHER, CURATOR)
    rounds = sorted(rounds, key=lambda round_: round_.pk)
    choices = {
        "rounds": [round_.pk for round_ in rounds],
        "real_names": real_names,
        "comments": comments,
        "questionnaire": questionnaire,
    }
    if same := publications_of(by).filter(**choices, job__in=Job.objects.unfinished()).first():
        return same
    publication = Publication.objects.create(made_for=by, round_names=[r.name for r in rounds], **choices)
    long = Assignment.objects.filter(comparison__round__in=rounds).count() >= LONG_FROM
    publication.job = enqueue(
        make_publication, publication.pk, title="Making a publication", by=by, long=long
    )
    publication.save(update_fields=["job"])
    Publication.objects.filter(pk__in=publications_of(by).values("pk")[KEPT:]).delete()
    return publication


@background("make_publication", DOWNLOAD)
def make_publication(publication_id: int) -> None:
    wanted = Publication.objects.filter(pk=publication_id, archive=None)
    if publication := wanted.first():
        rounds = list(Round.objects.filter(pk__in=publication.rounds))
        with TemporaryFile() as file:
            write_publication(
                file,
                rounds,
                real_names=publication.real_names,
                comments=publication.comments,
                questionnaire=publication.questionnaire,
            )
            with transaction.atomic():
                (archive,) = store([("publication.zip", File(file))])
                wanted.update(archive=archive, round_names=[round_.name for round_ in rounds], job=None)
