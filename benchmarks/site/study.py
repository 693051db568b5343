"""The study of the timed site: two closed rounds, an open one, a draft and a small imported one.

All ratings are simulated.
"""

from io import BytesIO
from itertools import islice
from random import Random
from uuid import uuid4

from django.contrib.auth.models import User
from django.db.models import Count, F, Sum

from annotations.exchange.exporting import ratings_table
from annotations.exchange.importing import import_ratings
from annotations.models import Round
from annotations.participants.links import save_link
from annotations.rating.answers import items_of
from annotations.rating.saving import Edit, assignments_of, save_answers, submit
from annotations.rounds import drafts, stages
from annotations.scheme import ALL_SIX, VOLK_2008, Scheme
from corpus.importing.kinds import Run
from corpus.models import Norm
from corpus.notation.sources import Source
from groundwork.roles import RATER, ROLES
from groundwork.tables.table import Table
from groundwork.tables.writing import to_csv
from tunekin.accounts.people import add_person

VISITOR = "Simulated rater A"
CLOSED, OPEN, DRAFT, IMPORTED = ("Stage 1", "Stage 2"), "Stage 3", "Stage 4", "Pilot"


def visitor() -> User:
    """The person who has every role."""
    return User.objects.filter(username=VISITOR).first() or add_person(VISITOR, list(ROLES), by=None)


def build_study(ratings: int) -> None:
    """Half of the ratings are given on the site, and the other half imported."""
    curator = visitor()
    raters = [curator, *(add_person(f"Simulated rater {letter}", [RATER], by=None) for letter in "BC")]
    add_person("Simulated rater D", [RATER], by=None)
    norms = _largest_norms(ratings // (len(CLOSED) * len(raters)))

    def draft(name: str, scheme: Scheme) -> Round:
        round_ = drafts.save_draft(Round(), name=name, scheme=scheme, norms=norms, raters=raters, by=curator)
        drafts.confirm_proposed_lines(round_, by=curator)
        drafts.propose_comparisons(round_.pk)
        return round_

    def rated(name: str, scheme: Scheme, share: float) -> Round:
        round_ = draft(name, scheme)
        save_link(round_, consent="Simulated.", share=20, cap=100, by=curator)
        stages.open_round(round_, by=curator)
        for rater in raters:
            _simulate(round_, rater, round(share * round_.comparisons.count()))
        return round_

    draft(DRAFT, VOLK_2008)
    stages.close_round(rated(CLOSED[0], VOLK_2008, 1), by=curator)
    _import_copy(CLOSED[1])
    rated(OPEN, ALL_SIX, 0.25)
    _import_copy(IMPORTED, 300)


def _import_copy(name: str, ratings: int | None = None) -> None:
    """The first closed round, or its first ratings, under another name."""
    table = ratings_table(Round.objects.filter(name=CLOSED[0]))
    data = to_csv(Table(table.columns, [(name, *row[1:]) for row in islice(table.rows, ratings)]))
    import_ratings([Source("ratings.csv", lambda: BytesIO(data), "ratings.csv")], Run())


def _largest_norms(items: int) -> list[Norm]:
    """As many as give one rater this many items in a round."""
    lines = Sum("melodies__current__line_count") - F("reference__current__line_count")
    sized = Norm.objects.annotate(size=Count("melodies"), lines=lines).order_by("-size", "name")
    chosen = []
    for norm in sized.iterator():
        if items <= 0:
            break
        chosen.append(norm)
        items -= norm.lines * len(VOLK_2008.per_line) + (norm.size - 1) * len(VOLK_2008.whole)
    return chosen


def _simulate(round_: Round, rater: User, count: int) -> None:
    """The rater gives each item its own value seven times in ten, and otherwise any."""
    chance = Random(f"{round_.name} {rater}")
    work = assignments_of(rater).filter(comparison__round=round_).order_by("position")[:count]
    for number, assignment in enumerate(work.iterator()):
        items = [item for item in items_of(round_.scheme, assignment.pairing) if item.has_counterpart]
        answers = {str(item): _value(assignment.comparison_id + n, chance) for n, item in enumerate(items)}
        if number % 3 == 0:
            answers["motif:a"] = f"0-3 0-3 Simulated motif {chance.randrange(4)}"
        if number % 10 == 0:
            answers["comment"] = "A simulated comment."
        answers |= {"variant_form": "A" * assignment.comparison.variant.line_count, "variant_mode": "major"}
        save_answers(assignment.pk, [Edit(uuid4(), *answer) for answer in answers.items()], by=rater)
        submit(assignment.pk, by=rater)


def _value(item: int, chance: Random) -> str:
    return str(item % 3) if chance.random() < 0.7 else chance.choice(("0", "1", "2", "NA"))
