"""The stored reports of uploads."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from corpus.importing.kinds import kinds
from corpus.importing.outcomes import COLUMNS, NOT_UNICODE, Outcome, Result
from corpus.models import Upload, UploadOutcome
from corpus.models.uploads import WORST_FIRST
from groundwork.derived import derived
from groundwork.roles import require
from groundwork.searching import every_word
from groundwork.sql import execute
from groundwork.tables.table import batches


def uploads_of(*names: str) -> QuerySet[Upload]:
    """The imports of these kinds, newest first, and the previews that can still be confirmed."""
    uploads = Upload.objects.filter(kind__in=names).exclude(run=None, finished_at=None)
    has_files = Exists(Upload.stored_files.through.objects.filter(upload=OuterRef("pk")))
    return uploads.filter(Q(dry_run=False) | has_files).select_related("created_by", "run")


def require_reader(upload: Upload, person: User) -> None:
    require(person, *kinds[upload.kind].roles)


def add_outcomes(upload: Upload, first: int, outcomes: Sequence[Outcome]) -> None:
    for number, some in enumerate(batches(outcomes, 10_000)):
        execute(
            f"""INSERT INTO {UploadOutcome._meta.db_table}
                (upload_id, result, melody, file, detail, items, replaces, position)
            SELECT %s, result, melody, file, detail, items, replaces, %s + place - 1
            FROM unnest(%s::text[], %s::text[], %s::text[], %s::text[], %s::int[], %s::text[])
            WITH ORDINALITY AS row (result, melody, file, detail, items, replaces, place)""",
            [upload.pk, first + number * 10_000, *map(list, zip(*some, strict=True))],
        )


def outcomes_of(upload: Upload) -> list[Outcome]:
    rows = upload.outcomes.order_by("position").values_list(*Outcome._fields)
    return [Outcome(Result(result), *rest) for result, *rest in rows]


def find_outcomes(upload: Upload, q: str = "", result: str = "") -> QuerySet[UploadOutcome, Any]:
    """The report's rows, in the order of the files."""
    rows = upload.outcomes.filter(result=result) if result else upload.outcomes.all()
    rows = rows.filter(every_word(q, "melody__icontains", "file__icontains", "detail__icontains"))
    return rows.order_by("position").values_list(*COLUMNS)


def worst_first(upload: Upload, q: str = "", result: str = "") -> Sequence[int] | QuerySet[Any, int]:
    """The positions of those rows. A search reads all of a report, so that of a finished one is kept."""
    if q and upload.finished_at:
        return _final_positions(upload, upload.finished_at, q, result)
    return _positions(upload, q, result)


@derived(keep=4)
def _final_positions(upload: Upload, finished_at: datetime, q: str, result: str) -> list[int]:
    return list(_positions(upload, q, result))


def _positions(upload: Upload, q: str, result: str) -> QuerySet[Any, int]:
    return (
        find_outcomes(upload, q, result).order_by(WORST_FIRST, "position").values_list("position", flat=True)
    )


def rows_at(upload: Upload, positions: Sequence[int]) -> list[Any]:
    return list(find_outcomes(upload).filter(position__in=positions).order_by(WORST_FIRST, "position"))


def replaceable(upload: Upload) -> int:
    """How many rows say that something was left as it is, which Replace would change."""
    return upload.outcomes.filter(result__in=[Result.CONFLICT, Result.DIFFERS]).exclude(replaces="").count()


def is_not_unicode(upload: Upload) -> bool:
    return upload.outcomes.filter(result=Result.WARNING, detail__startswith=NOT_UNICODE).exists()


def count_results(upload: Upload) -> dict[Result, int]:
    return _final_counts(upload.pk, upload.finished_at) if upload.finished_at else _counts(upload.pk)


@derived(keep=16)
def _final_counts(upload_id: int, finished_at: datetime) -> dict[Result, int]:
    return _counts(upload_id)


def _counts(upload_id: int) -> dict[Result, int]:
    outcomes = UploadOutcome.objects.filter(upload=upload_id)
    counts = dict(outcomes.values_list("result").annotate(count=Sum("items")))
    return {result: counts[result] for result in Result if result in counts}
