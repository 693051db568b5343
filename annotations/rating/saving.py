"""A rater's operations: saving answers, submitting, and finding what comes next."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotations.models import Assignment, Receipt, Round
from annotations.motifs.marking import in_words
from annotations.rating import effort
from annotations.rating.hidden_sheet import HiddenSheet, sheet_of
from annotations.rating.layout import is_plain, plays_matter
from annotations.rating.modes import follow_modes
from annotations.rating.presented_sheet import PresentedSheet
from annotations.rating.sheet import Sheet
from annotations.rounds.locks import lock_work
from groundwork.errors import Refused
from groundwork.roles import require_same_password

CLOSED = "The round is closed, so nothing in it can change any more."
WITHDRAWN = "The curator has passed this comparison on to another rater."
GONE_ON = "You have gone on from this pair, so its answers are final."
NOT_YET = "The pairs come in a fixed order, and this one is still to come."
HIDDEN_FOLLOW = "In your other comparisons with this reference, filled-in values follow this mode."


class Edit(NamedTuple):
    id: UUID
    name: str
    value: str
    previous: str = ""  # what the rater saw there


class EditResult(NamedTuple):
    id: UUID
    status: Literal["saved", "conflict", "refused"]
    detail: str = ""


def assignments_of(rater: User) -> QuerySet[Assignment]:
    return rater.assignments.filter(comparison__round__withdrawn=False).select_related(
        "comparison__round", "comparison__reference", "comparison__variant"
    )


def read_answers(assignment: Assignment, *, by: User) -> Sheet:
    sheet = sheet_of(assignment)
    require_same_password(by)
    return sheet


def save_answers(assignment_id: int, edits: Sequence[Edit], *, by: User) -> tuple[list[EditResult], Sheet]:
    """Apply edits in order, each at most once, and none over an answer that the rater has not seen."""
    try:
        with editing(assignment_id, by=by) as sheet:
            applied, modes, presented = _applied(edits), sheet.modes, PresentedSheet(sheet)
            outcomes, receipts = [], []
            for edit in edits:
                outcome = EditResult(edit.id, "saved") if edit.id in applied else _apply(edit, presented)
                if outcome.status == "saved" and edit.id not in applied:
                    applied.add(edit.id)
                    receipts.append(Receipt(edit.id))
                outcomes.append(outcome)
            Receipt.objects.bulk_create(receipts)
            _save(sheet, {edit.name for edit in edits})
            if renamed := [version for version, mode in sheet.modes.items() if mode != modes[version]]:
                sheet.effects = follow_modes(sheet.assignment, renamed)
                if isinstance(sheet, HiddenSheet) and sheet.versions["reference"].pk in renamed:
                    sheet.effects.append(HIDDEN_FOLLOW)
                if presented.plain:  # they would tell of pairs that are still to come
                    sheet.effects = []
        return outcomes, sheet
    except Refused as refusal:
        applied = _applied(edits)
        outcomes = [
            EditResult(edit.id, "saved")
            if edit.id in applied
            else EditResult(edit.id, "refused", str(refusal))
            for edit in edits
        ]
        return outcomes, sheet_of(assignments_of(by).get(pk=assignment_id))


def submit(assignment_id: int, *, by: User) -> Assignment:
    """From now on the comparison counts whenever it is complete."""
    with editing(assignment_id, by=by, allowing=GONE_ON) as sheet:
        if not sheet.assignment.submitted_at:
            PresentedSheet(sheet).require_listening()
        if (missing := sheet.missing) and not (sheet.hidden and sheet.assignment.submitted_at):
            more = f", and {len(missing) - 3} more" if len(missing) > 3 else ""
            raise Refused(f"Still to rate: {', '.join(item.label for item in missing[:3])}{more}.")
        sheet.assignment.handed_in = True
        sheet.save()
    return sheet.assignment


def unfinished(rater: User) -> QuerySet[Assignment]:
    """What a rater has left to do, starting where they stopped."""
    left = rater.assignments.filter(
        comparison__round__status=Round.Status.OPEN, submitted_at=None, withdrawn=False
    )
    return left.order_by(F("touched_at").desc(nulls_last=True), "position")


def next_after(assignment: Assignment, *, by: User) -> Assignment | None:
    left = unfinished(by).filter(comparison__round=assignment.comparison.round_id).order_by("position")
    if is_plain(assignment.comparison.round):
        return left.first()
    return left.filter(position__gt=assignment.position).first() or left.first()


def why_locked(assignment: Assignment) -> str:
    """Why its answers cannot change, or the empty text."""
    round_ = assignment.comparison.round
    if round_.status != Round.Status.OPEN:
        return CLOSED
    if assignment.withdrawn:
        return WITHDRAWN
    if not is_plain(round_):
        return ""
    if assignment.submitted_at:
        return GONE_ON
    to_do = Assignment.objects.filter(
        rater=assignment.rater_id, comparison__round=round_, withdrawn=False, handed_in=False
    )
    return NOT_YET if to_do.filter(position__lt=assignment.position).exists() else ""


def why_not_shown(assignment: Assignment) -> str:
    """While its round is open, the plain page shows only the pair whose turn it is. Empty if it is shown."""
    round_ = assignment.comparison.round
    return why_locked(assignment) if is_plain(round_) and round_.status == Round.Status.OPEN else ""


@contextmanager
def editing(assignment_id: int, *, by: User, allowing: str = "") -> Iterator[Sheet]:
    """A transaction on a rater's own assignment, refused unless the round is open until it commits."""
    with transaction.atomic():
        lock_work(assignment_id, by.pk)
        assignment = get_object_or_404(assignments_of(by), pk=assignment_id)
        if (reason := why_locked(assignment)) not in ("", allowing):
            raise Refused(reason)
        sheet = sheet_of(assignment)
        assignment.touched_at = timezone.now()
        yield sheet


def _save(sheet: Sheet, edited: set[str]) -> None:
    """Looking and listening do not begin a comparison, unless its plays are shown and may need hiding."""
    assignment = sheet.assignment
    if logged := edited.intersection(effort.LOGS):
        assignment.save(update_fields=["seconds", "reference_plays", "variant_plays"])
    if not logged or edited > logged or (effort.PLAY in logged and plays_matter(assignment.comparison.round)):
        sheet.save()


def _applied(edits: Sequence[Edit]) -> set[UUID]:
    return set(Receipt.objects.filter(id__in=[edit.id for edit in edits]).values_list("id", flat=True))


def _apply(edit: Edit, sheet: PresentedSheet) -> EditResult:
    try:
        if edit.name in effort.LOGS:
            effort.log(sheet, edit.name, edit.value)
            return EditResult(edit.id, "saved")
        present = sheet.answers.get(edit.name, "")
        given = not sheet.is_open_to_any(edit.name)
        if given and present not in (edit.value, edit.previous):
            now = in_words(present) if present and edit.name.startswith("motif:") else f"“{present}”"
            now = now if present else "nothing"
            return EditResult(
                edit.id, "conflict", f"It had been changed to {now} in the meantime, and that was kept."
            )
        if not given or present != edit.value:
            sheet.write(edit.name, edit.value)
    except Refused as refusal:
        return EditResult(edit.id, "refused", str(refusal))
    return EditResult(edit.id, "saved")
