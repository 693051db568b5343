"""The page of one comparison, for a rater or a participant.

The templates are given only what the round shows, so none of them can send the browser anything hidden.
"""

from itertools import chain
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import salted_hmac

from annotations.models import Assignment, Comparison, Round
from annotations.motifs.marking import MAX_NAME
from annotations.rating import criteria
from annotations.rating.addresses import IN_SITE, Addresses
from annotations.rating.answers import MAX_COMMENT, MAX_TRANSPOSITION, MOST_SHIFT
from annotations.rating.calls import state_of
from annotations.rating.layout import is_plain, must_listen, name_of
from annotations.rating.melodies import ShownMelody, second_melody, shown_melodies
from annotations.rating.presented_sheet import PresentedSheet
from annotations.rating.saving import assignments_of, next_after, read_answers, why_not_shown
from annotations.rating.sheet import Sheet, mode_rule
from annotations.recordings.playing import offered
from annotations.rounds.assignments import progress
from annotations.scale import ZERO_TO_TWO
from annotations.scheme import OVERALL
from corpus.notation.melody import MAX_LINES, Melody
from corpus.notation.rhythm import Meter

MOST_BUTTONS = 11  # a longer scale is a slider


def comparison_page(request: HttpRequest, pk: int, *, by: User, addresses: Addresses) -> HttpResponse:
    assignment = get_object_or_404(assignments_of(by), pk=pk)
    comparison = assignment.comparison
    round_ = comparison.round
    if why_not_shown(assignment):
        present = next_after(assignment, by=by)
        return redirect(addresses.leading_to(present.pk if present else None))
    if comparison.too_long and addresses == IN_SITE and round_.presentation.ids and not is_plain(round_):
        messages.error(request, f"{comparison} cannot be shown: a melody has more than {MAX_LINES} lines.")
        return redirect("rating-comparisons", round_.pk)
    get_token(request)
    around = {
        "rater": by,
        "frame": addresses.frame,
        "urls": addresses.of(pk),
        "in_site": addresses == IN_SITE,
        # Where Next leads once nothing here can change. While the round is open, this page passes on.
        "onward": addresses.leading_to(pk if round_.status == Round.Status.OPEN else None),
    }
    return sheet_page(request, read_answers(assignment, by=by), around)


def sheet_page(request: HttpRequest, sheet: Sheet, around: dict[str, Any]) -> HttpResponse:
    """`around` has the page's frame and addresses, and anything that it is to show otherwise."""
    presented, assignment = PresentedSheet(sheet), sheet.assignment
    comparison, round_ = assignment.comparison, assignment.comparison.round
    _require_short(comparison)
    melodies = shown_melodies(presented, int(presented.answers["transposition"]))
    own = _plain(assignment) if presented.plain else _worksheet(presented, *melodies)
    scale, presentation = round_.scale, round_.presentation
    points = scale.points if len(scale.points) <= MOST_BUTTONS else ()
    context = {
        "presentation": presentation,
        "norm": comparison.norm_name if presentation.norm else "",
        "practice": comparison.purpose == Comparison.Purpose.PRACTICE,
        "melodies": melodies,
        "aids": presented.aids,
        "scale": scale,
        "points": points,
        "per_line": [criteria.guide(round_, name, per_line=True) for name in round_.scheme.per_line],
        "whole": [criteria.guide(round_, name, per_line=False) for name in round_.scheme.whole],
        "modes": list(round_.modes),
        "max_motif_name": MAX_NAME,
        "max_comment": MAX_COMMENT,
        **own,
        **around,
        "state": {
            **state_of(sheet),
            "sides": list(presented.sides),
            "scale": {"low": float(scale.low), "high": float(scale.high), "points": scale.points},
            "sound": presentation.sound,
            "synthesised": presentation.synthesised,
            "recordings": offered(assignment, around["urls"]["page"]),
            "most_plays": presentation.most_plays if presented.plain else None,
            "must_listen": must_listen(round_),
            "max_transposition": MOST_SHIFT if presented.plain else MAX_TRANSPOSITION,
            "mode_rules": _mode_rules(round_) if "mode" in presented.aids else {},
            **own.get("state", {}),
            **around.get("state", {}),
        },
    }
    return render(request, f"annotations/rating/{'plain' if presented.plain else 'rate'}.html", context)


def transposed_melody(request: HttpRequest, pk: int, semitones: str, *, by: User) -> HttpResponse:
    assignment = get_object_or_404(assignments_of(by), pk=pk)
    if reason := why_not_shown(assignment):
        raise BadRequest(reason)
    return transposed_staves(request, read_answers(assignment, by=by), semitones)


def transposed_staves(request: HttpRequest, sheet: Sheet, semitones: str) -> HttpResponse:
    """Those of the variant or, on the plain page, of the second melody."""
    presented, round_ = PresentedSheet(sheet), sheet.assignment.comparison.round
    _require_short(presented.comparison)
    if not round_.presentation.free_transposition:
        raise BadRequest("In this round the melodies cannot be transposed.")
    most = MOST_SHIFT if is_plain(round_) else MAX_TRANSPOSITION
    if semitones not in map(str, range(-most, most + 1)):
        raise BadRequest(f"A transposition is at most {most} semitones up or down.")
    second = second_melody(presented, int(semitones))
    template = "annotations/rating/melody.html" if presented.plain else "corpus/melodies/score.html"
    return render(request, template, {"staves": second.staves})


def _require_short(comparison: Comparison) -> None:
    if comparison.too_long:
        raise BadRequest(f"A melody with more than {MAX_LINES} lines cannot be shown.")


def _plain(assignment: Assignment) -> dict[str, Any]:
    """Practice pairs are counted among themselves, and so are all the others."""
    round_ = assignment.comparison.round
    mine = Assignment.objects.filter(rater=assignment.rater_id, comparison__round=round_, withdrawn=False)
    practice = Q(comparison__purpose=Comparison.Purpose.PRACTICE)
    is_practice = assignment.comparison.purpose == Comparison.Purpose.PRACTICE
    counts = mine.filter(practice if is_practice else ~practice).aggregate(
        total=Count("pk"), before=Count("pk", filter=Q(position__lt=assignment.position))
    )
    return {
        "name": f"{'Practice' if is_practice else 'Pair'} {counts['before'] + 1}",
        "progress": counts,
        "overall": OVERALL,
    }


def _worksheet(presented: PresentedSheet, reference: ShownMelody, variant: ShownMelody) -> dict[str, Any]:
    sheet, comparison, answers = presented.sheet, presented.comparison, presented.answers
    round_ = comparison.round
    by_line = {str(staff.number): staff for staff in reference.staves}
    pairing = [answers[f"pairing:{staff.number}"] for staff in variant.staves]
    mine = Assignment.objects.filter(
        rater=sheet.assignment.rater_id, comparison__round=round_, withdrawn=False
    )
    # Tabs need to know which of their melodies are the same, but not which melodies they are.
    versions = {
        side: salted_hmac("rated version", f"{round_.pk}/{version.pk}").hexdigest()[:16]
        for side, version in sheet.versions.items()
    }
    return {
        "name": name_of(sheet.assignment),
        "round": {"pk": round_.pk, "name": round_.name},
        "marks": criteria.labelled_points(round_.scale),
        "own_criteria": bool(round_.criteria),
        "in_colours": round_.scale == ZERO_TO_TWO,
        "progress": next(iter(progress(mine, "rater")), None),
        "rows": [(by_line.get(line), staff) for line, staff in zip(pairing, variant.staves, strict=True)],
        "unpaired": [staff for line, staff in by_line.items() if line not in pairing],
        "state": {"versions": versions, **_meters(comparison.reference.melody, comparison.variant.melody)},
    }


def _mode_rules(round_: Round) -> dict[str, str]:
    rule = mode_rule(round_)
    return {f"{a},{b}": rule(a, b) for a in round_.modes for b in round_.modes}


def _meters(reference: Melody, variant: Melody) -> dict[str, Any]:
    """The meters of each line, and the pairs of meters that do not compare."""
    sides = {"reference": _line_meters(reference), "variant": _line_meters(variant)}
    ours, theirs = (dict.fromkeys(chain(*lines)) for lines in sides.values())
    return {
        "meters": {side: [list(map(str, line)) for line in lines] for side, lines in sides.items()},
        "incomparable": [f"{a} and {b}" for a in ours for b in theirs if not criteria.comparable(a, b)],
    }


def _line_meters(melody: Melody) -> list[list[Meter]]:
    """For each line, the meters of the bars in which it has notes. A free meter is left out."""
    lines: list[list[Meter]] = [[] for _ in melody.line_starts]
    for line, bar in zip(melody.notes.line, melody.notes.bar, strict=True):
        if (meter := melody.bars[bar].meter) and meter not in lines[line]:
            lines[line].append(meter)
    return lines
