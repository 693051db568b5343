"""Exports of closed rounds: the ratings file and its companions. Rows are in the same order on every site."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotations.exchange.designs import designs_table
from annotations.models import Assignment, Description, Exclusion, ImportedNotes, Round
from annotations.participants.tables import questionnaire_table
from annotations.results.selection import Selection, load_ratings
from annotations.statistics import file
from annotations.statistics.companions import (
    COMMENT_COLUMNS,
    DESCRIPTION_COLUMNS,
    LEFT_OUT_COLUMNS,
    TIME_COLUMNS,
    TRIAL_COLUMNS,
)
from annotations.statistics.ratings import NO_NORM, RATED, in_name_order
from groundwork.tables.table import Table

Names = Mapping[str, str] | None  # other names for the raters, by user name, such as pseudonyms


def ratings_table(rounds: Iterable[Round] | None = None, rater_names: Names = None) -> Table:
    """The rows can be read once."""
    ratings = load_ratings(rounds)
    return file.ratings_table(ratings.renamed(rater_names) if rater_names else ratings)


def descriptions_table(rounds: Iterable[Round] | None = None, rater_names: Names = None) -> Table:
    """The form letters and modes that raters gave to melodies."""
    rows = (
        Description.objects.filter(round__in=_closed(rounds))
        .exclude(form="", mode="")
        .values_list(
            "round", "round__name", "version__record", "rater__username", "form", "mode", "version__digest"
        )
    )
    return _in_order(DESCRIPTION_COLUMNS, rows, rater_names, "Form letters and modes")


def comments_table(rounds: Iterable[Round] | None = None, rater_names: Names = None) -> Table:
    commented = Assignment.objects.filter(comparison__round__in=_closed(rounds)).exclude(comment="")
    return _of_showings(COMMENT_COLUMNS, commented, rater_names, "Comments")


def times_table(rounds: Iterable[Round] | None = None, rater_names: Names = None) -> Table:
    """For ratings of the report's design, whose file has no columns for them."""
    timed = Assignment.objects.filter(comparison__round__in=_closed(rounds)).exclude(
        seconds=None, reference_plays=0, variant_plays=0
    )
    return _of_showings(TIME_COLUMNS, timed, rater_names, "Times and plays")


def left_out_table(rounds: Iterable[Round] | None = None, rater_names: Names = None) -> Table:
    standing = Exclusion.objects.in_force().filter(round__in=_closed(rounds))
    rows = standing.values_list("round", "round__name", "rater__username", "reason")
    return _in_order(LEFT_OUT_COLUMNS, rows, rater_names, "Raters left out")


def answers_table(
    rounds: Iterable[Round] | None = None, rater_names: Names = None, *, free_text: bool = True
) -> Table:
    """What participants said of themselves, on this site or on the one that a round came from."""
    closed = list(_closed(rounds))
    table = questionnaire_table(closed, rater_names, free_text=free_text)
    rows = list(table.rows)
    for notes in ImportedNotes.objects.filter(round__in=closed).select_related("round"):
        accounts = User.objects.in_bulk({pk for pk, _, _ in notes.questionnaire})
        for pk, *answer in notes.questionnaire:
            name = accounts[pk].username
            rows.append((notes.round.name, rater_names[name] if rater_names else name, *answer))
    return replace(table, rows=sorted(rows, key=lambda row: (str(row[0]), str(row[1]))))


def without_plain_trials(table: Table) -> Table:
    """Drops its last columns, `TRIAL_COLUMNS`, if every row is of the first showing of a rated pair."""
    if any(tuple(row[-2:]) != (RATED, 1) for row in table.rows):
        return table
    return replace(table, columns=table.columns[:-2], rows=[row[:-2] for row in table.rows])


EXPORTS: dict[str, Callable[[Iterable[Round]], Table]] = {
    "ratings": ratings_table,
    "forms-and-modes": descriptions_table,
    "comments": comments_table,
    "design": designs_table,
    "times": times_table,
    "left-out": left_out_table,
    "questionnaire": answers_table,
}


def selected_table(name: str, selection: Selection) -> Table:
    """One of `EXPORTS`, with the rows that pass those of the filters that it has columns for."""
    if name == "ratings":
        return file.ratings_table(selection.ratings)
    table = EXPORTS[name](Round.objects.filter(pk__in=[round_.pk for round_ in selection.source.rounds]))
    rows = list(table.rows)
    if selection.raters and "rater" in table.columns:
        rows = [row for row in rows if row[table.columns.index("rater")] in selection.raters]
    exact = selection.norm, selection.reference, selection.melody
    if (any(exact) or selection.text) and {"melody", "variant"} & {*table.columns}:
        chosen = {
            compared[:4]
            for compared in Selection(selection.source).ratings.comparisons
            if compared.mentions(selection.text)
            and all(wanted in ("", own or NO_NORM) for wanted, own in zip(exact, compared[1:4], strict=True))
        }
        melodies = {(round_, melody) for round_, _, *sides in chosen for melody in sides}
        rows = (
            [row for row in rows if tuple(row[:4]) in chosen]
            if "variant" in table.columns
            else [row for row in rows if tuple(row[:2]) in melodies]
        )
    return replace(table, rows=rows)


def _closed(rounds: Iterable[Round] | None) -> QuerySet[Round]:
    if rounds is None:
        return Round.objects.counted()
    return Round.objects.ended().filter(pk__in=[round_.pk for round_ in rounds])


def _of_showings(columns: Sequence[str], work: QuerySet[Assignment], rater_names: Names, title: str) -> Table:
    """The columns after `rater` are fields of an assignment."""
    of_comparison = ("round", "round__name", "norm_name", "reference__record", "variant__record")
    fields = [*(f"comparison__{field}" for field in of_comparison), "rater__username", *columns[5:]]
    rows = work.values_list(*fields, "comparison__purpose", "trial")
    return without_plain_trials(_in_order((*columns, *TRIAL_COLUMNS), rows, rater_names, title))


def _in_order(columns: tuple[str, ...], rows: Iterable[tuple], rater_names: Names, title: str) -> Table:
    """Each row starts with its round's key, which sorts it and is then dropped."""
    keyed = []
    for round_id, *cells in rows:
        if rater_names:
            cells[columns.index("rater")] = rater_names[cells[columns.index("rater")]]
        keyed.append((round_id, [in_name_order(str(cell)) for cell in cells], cells))
    return Table(columns, [cells for *_, cells in sorted(keyed)], title)
