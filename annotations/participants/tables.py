"""What participants said of themselves, and who is to be paid. The two tables share no name or time."""

from collections.abc import Iterable, Mapping

from django.db.models import Count, Q, QuerySet

from annotations.models import Participant, Round
from annotations.participants.questions import TEXT, questions_of
from groundwork.tables.table import Cell, Table


def participants_table(round_: Round) -> Table:
    """A row for each participant, and a column for each question. It is empty until the round is closed."""
    questions = questions_of(round_.link)
    unanswered: list[Cell] = [None] * len(questions)
    rows: list[tuple[Cell, ...]] = [
        (one.person.username, _yes(one.finished), one.failed_sound_checks, *(one.answers or unanswered))
        for one in _disclosed([round_])
    ]
    asked = (f"{number}. {question.text}" for number, question in enumerate(questions, 1))
    return Table(("rater", "finished", "failed_sound_checks", *asked), rows, "Participants and their answers")


def questionnaire_table(
    rounds: Iterable[Round], names: Mapping[str, str] | None = None, *, free_text: bool = True
) -> Table:
    """A row for each answer of those who got pairs to rate. `names` has what to call them."""
    rows: list[tuple[Cell, ...]] = []
    for one in _disclosed(rounds).filter(has_share=True).select_related("round__link"):
        name = names[one.person.username] if names else one.person.username
        rows += [
            (one.round.name, name, question.text, answer)
            for question, answer in zip(questions_of(one.round.link), one.answers or (), strict=True)
            if answer is not None and (free_text or question.kind != TEXT)
        ]
    rows.sort(key=lambda row: (str(row[0]), str(row[1])))
    return Table(("round", "rater", "question", "answer"), rows, "Participants’ answers to the questions")


def outside_ids_table(round_: Round) -> Table:
    """In the order of the ids, and with no times."""
    counts = round_.outside_ids.values_list("text").annotate(
        done=Count("pk", filter=Q(completed=True)),
        joined=Count("pk"),
        withdrew=Count("pk", filter=Q(participant=None)),
    )
    rows = [(text, _yes(done), joined, _yes(gone)) for text, done, joined, gone in counts.order_by("text")]
    return Table(("id", "completed", "times_joined", "withdrew"), rows, "Ids from the link")


def _disclosed(rounds: Iterable[Round]) -> QuerySet[Participant]:
    closed = Participant.objects.filter(round__in=list(rounds), round__status=Round.Status.CLOSED)
    return closed.select_related("person").order_by("person__username")


def _yes(true: object) -> str:
    return "yes" if true else "no"
