"""The part of a publication's README that says how each round was run."""

from collections.abc import Iterator, Sequence
from textwrap import fill

from annotations.design import groups_in_words
from annotations.exchange.designs import is_set_up_as_usual, pairs_chosen
from annotations.models import Round
from annotations.scheme import DIMENSIONS
from groundwork.tables.table import Table


def follows_report(round_: Round) -> bool:
    return is_set_up_as_usual(round_) and set(round_.scheme.dimensions) <= set(DIMENSIONS)


def design_paragraphs(rounds: Sequence[Round], left_out: Table) -> list[str]:
    """None if all rounds are as in the report and count every rater."""
    if not left_out.rows and all(map(follows_report, rounds)):
        return []
    return [
        "\n".join(
            [
                f"The round “{round_}”",
                *(fill(text, 100, initial_indent="    ", subsequent_indent=" " * 8) for text in facts),
            ]
        )
        for round_ in rounds
        for facts in [_facts(round_, left_out)]
    ]


def _facts(round_: Round, left_out: Table) -> Iterator[str]:
    said = round_.design_in_words
    if "mode" in round_.scheme.dimensions and len(round_.scale.points) == 3:
        said["Groups of modes"] = groups_in_words(round_.design.modes)
    yield from (f"{heading}: {line}" for heading, text in said.items() for line in text.splitlines())
    if not is_set_up_as_usual(round_):
        yield from (f"Pairs: {text}" for text in pairs_chosen(round_))
    out = [f"Left out: {rater}. {reason}" for name, rater, reason in left_out.rows if name == round_.name]
    yield from out or ["Left out: nobody."]
