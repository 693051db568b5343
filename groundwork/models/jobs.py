from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django_tasks import TaskResultStatus as Status
from django_tasks_db.models import DBTaskResult

_SEEN = "Seen"


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(task__status__in=[Status.READY, Status.RUNNING])

    def without_results(self) -> "JobQuerySet":
        """Enough to show how far they are. A result can be large, and is not for everyone's eyes."""
        return self.select_related("task").defer("task__return_value", "task__args_kwargs")


class Job(models.Model):
    """What people see of a background task: its name, how far it is, and how it ended."""

    task = models.OneToOneField(DBTaskResult, models.CASCADE, related_name="+")
    name = models.TextField()  # of its function, in `JOBS`
    key = models.CharField(max_length=64, db_index=True)
    title = models.TextField()
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    next_url = models.TextField(blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    message = models.TextField(blank=True)
    error = models.TextField(blank=True)
    furthest = models.BigIntegerField(default=0)
    attempts = models.SmallIntegerField(default=0)

    objects = JobQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_waiting(self) -> bool:
        return self.task.status == Status.READY

    @property
    def succeeded(self) -> bool:
        return self.task.status == Status.SUCCESSFUL

    @property
    def is_finished(self) -> bool:
        return self.task.status in (Status.SUCCESSFUL, Status.FAILED)

    def mark_as_seen(self) -> bool:
        """For a finished job. Returns True only the first time, whichever process asks."""
        return bool(Job.objects.filter(pk=self.pk).exclude(message=_SEEN).update(message=_SEEN))

    @property
    def arguments(self) -> list[Any]:
        return self.task.args_kwargs["args"][1]

    @property
    def result(self) -> Any:
        return self.task.return_value
