"""Derived data that a job computes. There is one value, or one for each subject, such as a round."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, get_type_hints

from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from django.dispatch import receiver
from msgspec import msgpack

from groundwork.derived.editions import DECLARED, Declaration, digest
from groundwork.derived.memory import State, nothing_else
from groundwork.derived.rows import DerivedRows
from groundwork.jobs.tasks import JOBS, enqueue, equal_jobs, hour_passed, worker_started
from groundwork.models import DerivedValue, Job

Value = TypeVar("Value")


class Waiting(Exception):
    """A job has yet to deliver, or has failed. A page then shows the job, and the API says so."""

    def __init__(self, job: Job, frame: str, context: dict[str, Any]) -> None:
        self.job, self.frame, self.context = job, frame, context


class GivingWay(Exception):
    """Raised by a computation that has saved its work, to go on after the jobs that wait."""


@dataclass(eq=False, kw_only=True)
class Stored(Declaration, Generic[Value]):
    """With `of`, each method and each of these functions takes a subject. Otherwise they take nothing."""

    compute: Callable[..., Value]  # its value is read back as the type that it is annotated to return
    title: str  # of its job, with {} for the subject
    of: QuerySet[Any] | None = None
    depends_on: State = nothing_else
    ahead: bool = False  # whether it is made before anyone asks
    is_complete: Callable[..., bool] = lambda *subject: True  # are the `DerivedRows` that it fills all there?
    is_quick: Callable[..., bool] = lambda *subject: False  # whoever asks then computes it, with no job
    is_long: Callable[..., bool] = lambda *subject: False
    frame: str = "base.html"  # the template around the waiting page, which is given the subject

    def __post_init__(self) -> None:
        super().__post_init__()
        JOBS[self.name] = self._run

    def __call__(self, *subject: Model) -> Value:
        """The value for things as they are now. Raises `Waiting` if there is none yet."""
        if rows := list(self._current(*subject)):
            return self._decode(rows[0])
        if self.is_quick(*subject):
            return self.refresh(*subject)
        pending = self.job(*subject) or self.start(*subject)
        raise Waiting(pending, self.frame, {str(one._meta.model_name): one for one in subject})

    def is_current(self, *subject: Model) -> bool:
        return self._current(*subject).exists()

    def latest(self, *subject: Model) -> Value | None:
        """The value that was made last, however much has changed since."""
        row = self._rows(*subject).first()
        return self._decode(row) if row else None

    def jobs(self, *subject: Model) -> QuerySet[Job]:
        return equal_jobs(self._run, key=self._key(*subject))

    def job(self, *subject: Model) -> Job | None:
        """The job at work, or the next. One that failed stays in view until what it depends on changes."""
        last = self.jobs(*subject).last()
        if not last or last.succeeded:
            return None
        if last.is_finished:
            return last if last.arguments[1] == self._state(*subject) else None
        return self.jobs(*subject).filter(pk__in=Job.objects.unfinished()).first() or last

    def start(self, *subject: Model, by: User | None = None, next_url: str = "", **options: Any) -> Job:
        """Have it computed, whether or not it is current. `options` are passed to the computation."""
        return enqueue(
            self._run,
            [one.pk for one in subject],
            self._state(*subject),
            options,
            key=self._key(*subject),
            title=self.title.format(*subject),
            by=by,
            long=self.is_long(*subject),
            next_url=next_url,
        )

    def start_again(self, failed: Job, *, by: User) -> None:
        pks, _, options = failed.arguments
        for subject in self._subjects(pk__in=pks):
            self.start(*subject, by=by, next_url=failed.next_url, **options)

    def refresh(self, *subject: Model, **options: Any) -> Value:
        """Compute and store it here and now."""
        # The state is read first, so that a change during the computation leaves the value stale.
        state = self._state(*subject)
        value = self.compute(*subject, **options)
        packed = msgpack.encode(value, enc_hook=lambda numpy_value: numpy_value.tolist())
        DerivedValue.objects.update_or_create(
            name=self.name,
            subject=subject[0].pk if subject else None,
            defaults={"version": self.version, "state": state, "value": packed},
        )
        if self.of is not None:
            DerivedValue.objects.filter(name=self.name).exclude(subject__in=self.of.values("pk")).delete()
        return value

    def _run(self, pks: list[int], asked_in: str, options: dict[str, Any]) -> None:
        for subject in self._subjects(pk__in=pks):  # none, if it has been deleted meanwhile
            try:
                self.refresh(*subject, **options)
            except GivingWay:
                self.start(*subject, **options)

    def _subjects(self, **filters: Any) -> list[tuple[Model, ...]]:
        return [()] if self.of is None else [(one,) for one in self.of.filter(**filters)]

    def _key(self, *subject: Model) -> str:
        return str([one.pk for one in subject])

    def _state(self, *subject: Model) -> str:
        return digest(self.edition, self.depends_on(*subject))

    def _rows(self, *subject: Model) -> QuerySet[DerivedValue]:
        pk = subject[0].pk if subject else None
        return DerivedValue.objects.filter(name=self.name, subject=pk, version=self.version)

    def _current(self, *subject: Model) -> QuerySet[DerivedValue]:
        return self._rows(*subject).filter(state=self._state(*subject))

    def _decode(self, row: DerivedValue) -> Value:
        return msgpack.decode(row.value, type=get_type_hints(self.compute)["return"])


def stored(name: str, *, version: int, **declared: Any) -> Callable[[Callable[..., Value]], Stored[Value]]:
    """Declare a function's value as derived data. The keywords are the fields of `Stored`."""
    return lambda compute: Stored(name, version, compute=compute, **declared)


def _made_ahead() -> list[Stored[Any]]:
    return [one for one in DECLARED.values() if isinstance(one, Stored) and one.ahead]


def follow_change(changed: State) -> None:
    """Start on what is made ahead and depends on this. Anything else finds itself stale when it is read."""
    for declaration in _made_ahead():
        if declaration.depends_on is changed and not declaration.is_quick():
            declaration.start()


@receiver(worker_started)
def catch_up(**signal: Any) -> None:
    """Drop the rows that an upgrade has outdated, and start on whatever is lacking."""
    for rows in list(DECLARED.values()):
        if isinstance(rows, DerivedRows):
            rows.prune()
    for declaration, subject in _lacking():
        declaration.start(*subject)


@receiver(hour_passed)
def start_forgotten(**signal: Any) -> None:
    """A process can be killed after it has committed a change, and before it has followed it."""
    for declaration, subject in _lacking():
        if not declaration.job(*subject):
            declaration.start(*subject)


def _lacking() -> Iterator[tuple[Stored[Any], tuple[Model, ...]]]:
    for declaration in _made_ahead():
        for subject in declaration._subjects():
            if declaration.is_quick(*subject):
                continue
            if not (declaration.is_current(*subject) and declaration.is_complete(*subject)):
                yield declaration, subject
