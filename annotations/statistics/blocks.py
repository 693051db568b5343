"""What each results page shows, and a publication holds: tables, charts, and where their cells lead."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from annotations.statistics import agreement
from annotations.statistics.categories import PAIRS, TRIPLES
from annotations.statistics.distributions import distribution_table, melody_table
from annotations.statistics.raters import rater_table
from annotations.statistics.ratings import SCOPE_LABELS, SCOPES, Ratings
from annotations.statistics.reliability import POOLED, coefficient_table
from corpus.charts.bars import stacked_shares
from corpus.charts.heat import heat_map
from corpus.charts.points import Estimate, dots_and_intervals
from corpus.tabular.table import Table

ROWS_SHOWN = 150
ROWS_CHARTED = 30
_TRIPLE_COLOURS = dict(zip(TRIPLES, ("#35605a", "#bcd3cb", "#dba7b7", "#7a2340"), strict=True))
_PAIR_COLOURS = dict(zip(("equal", "1 apart", "2 apart"), ("#35605a", "#bcd3cb", "#7a2340"), strict=True))
_COEFFICIENTS = {
    "krippendorff_alpha": "Krippendorff's alpha",
    "fleiss_kappa": "Fleiss' kappa",
    "gwet_ac2": "Gwet's AC2",
    "weighted_kappa": "Weighted kappa",
}

Row = Mapping[str, Any]
# The address of a page, by URL name, with the present filters and these on top.
Address = Callable[..., str]


class Block(NamedTuple):
    name: str
    table: Table  # as downloaded
    shown: Table
    links: Mapping[tuple[int, str], str]
    chart: str

    @property
    def chart_name(self) -> str:
        return f"{self.name}-chart"


def agreement_page(ratings: Ratings, address: Address) -> list[Block]:
    norms = _agreement_block("agreement", agreement.agreement_table(ratings), address, has_average=True)
    dimensions = _agreement_block("dimensions", agreement.agreement_by(ratings, ["dimension"]), address)
    both = _agreement_block(
        "norm-dimensions", agreement.agreement_by(ratings, ["norm", "dimension"]), address
    )
    return [*([norms, dimensions] if agreement.follows_report(ratings) else [dimensions, norms]), both]


def distribution_page(ratings: Ratings, address: Address) -> list[Block]:
    return [
        _shares_block("distribution", distribution_table(ratings), ["norm", "dimension"], address),
        _shares_block(
            "distribution-pooled", distribution_table(ratings, ["dimension"]), ["dimension"], address
        ),
    ]


def melodies_page(ratings: Ratings, address: Address) -> list[Block]:
    return [_shares_block("melodies", melody_table(ratings), ["norm", "melody"], address)]


def coefficients_page(ratings: Ratings, address: Address) -> list[Block]:
    pairs = coefficient_table(ratings, [[]])
    pairs = replace(pairs, rows=[row for row in pairs.rows if row[0] == "weighted_kappa"])
    return [
        _coefficient_block("coefficients-dimensions", ratings, [["dimension"], []]),
        _coefficient_block("coefficients-norms", ratings, [["norm"]]),
        _estimates_block(
            "coefficients-pairs", replace(pairs, title="Weighted kappa per pair of raters"), "weighted_kappa"
        ),
    ]


def rounds_page(ratings: Ratings, address: Address) -> list[Block]:
    def side_by_side(name: str, *by: str) -> Block:
        return _agreement_block(name, agreement.agreement_by(ratings, [*by, "round"]), address)

    return [
        side_by_side("rounds-pooled"),
        side_by_side("rounds", "dimension"),
        side_by_side("rounds-norms", "norm"),
        _coefficient_block("rounds-coefficients", ratings, [["round"]]),
    ]


def raters_page(ratings: Ratings, address: Address) -> list[Block]:
    def link(row: Row, column: str) -> str | None:
        kind = column if column in ("lower", "higher") and row[column] else None
        return kind and address("results-items", **_filters(row), of=row["rater"], kind=kind)

    blocks = []
    for name, by in (("raters-pooled", []), ("raters", ["dimension"]), ("raters-norms", ["norm"])):
        table = rater_table(ratings, by)
        rows, title = _records(table, None), "Mean difference from the other raters"
        if by:
            raters = list(dict.fromkeys(row["rater"] for row in rows))[:ROWS_CHARTED]
            keys = sorted({row[by[0]] for row in rows}, key=SCOPES.index if by == ["dimension"] else None)
            found = {(row["rater"], row[by[0]]): row["difference"] for row in rows}
            values = [[found.get((rater, key)) for rater in raters] for key in keys[:ROWS_CHARTED]]
            reach = max([0.25, *map(abs, found.values())])
            names = [_label({by[0]: key}, by) for key in keys[:ROWS_CHARTED]]
            chart = heat_map(_cut(title, keys), names, raters, values, 0, reach, signed=True)
        else:
            estimates = [Estimate(row["rater"], row["difference"]) for row in rows]
            chart = dots_and_intervals(title, estimates, "lower ← → higher", include=(-0.25, 0.25))
        blocks.append(_block(name, table, table.columns, chart, link))
    return blocks


# By URL name: the tab's label, and what makes the page's blocks.
PAGES: dict[str, tuple[str, Callable[[Ratings, Address], list[Block]]]] = {
    "results": ("Agreement", agreement_page),
    "results-distribution": ("Values", distribution_page),
    "results-melodies": ("Melodies", melodies_page),
    "results-coefficients": ("Coefficients", coefficients_page),
    "results-rounds": ("Rounds", rounds_page),
    "results-raters": ("Raters", raters_page),
}


def _agreement_block(name: str, table: Table, address: Address, has_average: bool = False) -> Block:
    keys, rows = table.columns[: table.columns.index("items")], _records(table)
    if has_average:
        *norms, last = _records(table, None)
        average = {**last, "is_average": True}
        # Below a long list it would be out of sight, or cut off.
        rows = [*norms, average] if len(norms) < ROWS_CHARTED else [average, *norms[:ROWS_SHOWN]]
    of_triples = any(row["A"] is not None for row in rows)
    of_pairs = any(row["A"] is None and row["equal"] is not None for row in rows)
    shares = [*(TRIPLES if of_triples or not of_pairs else ()), *(PAIRS if of_pairs else ())]
    charted, colours = (TRIPLES, _TRIPLE_COLOURS) if of_triples else (PAIRS, _PAIR_COLOURS)
    bars = [(_label(row, keys), [row[column] for column in charted]) for row in rows[:ROWS_CHARTED]]

    def link(row: Row, column: str) -> str | None:
        filters = {} if "is_average" in row else _filters(row)
        if column in keys:
            return address("results", **filters) if column == "norm" and filters else None
        if row[column] is None:
            return None
        return address("results-items", **filters, kind=column)

    chart = stacked_shares(_cut(table.title, list(table.rows)), bars, colours)
    return _block(name, table, [*keys, "items", *shares, "same_pairing", "left_out"], chart, link, rows)


def _shares_block(name: str, table: Table, keys: Sequence[str], address: Address) -> Block:
    rows = _records(table)
    named = keys[1:] if len({row[keys[0]] for row in rows}) == 1 and keys[1:] else keys
    bars = [(_label(row, named), [row[value] for value in "012"]) for row in rows[: 2 * ROWS_CHARTED]]

    def link(row: Row, column: str) -> str | None:
        if column == "melody":
            return address("results-items", **_filters(row), q=row["melody"], kind="all")
        return address("results-items", **_filters(row), kind="all") if column == "dimension" else None

    columns = [
        column for column in table.columns if column != "reference" and not column.endswith("_ratings")
    ]
    return _block(name, table, columns, stacked_shares(_cut(table.title, list(table.rows), 2), bars), link)


def _coefficient_block(name: str, ratings: Ratings, levels: Sequence[Sequence[str]]) -> Block:
    table = coefficient_table(ratings, levels, pairs=False)
    return _estimates_block(
        name, replace(table, title=f"Coefficients per {levels[0][0]}"), "krippendorff_alpha"
    )


def _estimates_block(name: str, table: Table, charted: str) -> Block:
    rows = [{**row, "coefficient": _COEFFICIENTS[row["coefficient"]]} for row in _records(table)]
    keys = [column for column in (*POOLED, "rater_1", "rater_2") if any(row.get(column) for row in rows)]
    estimates = [
        Estimate(_label(row, keys), row["value"], row["low"], row["high"])
        for row in _records(table, None)
        if row["coefficient"] == charted
    ]
    title = _COEFFICIENTS[charted]
    chart = dots_and_intervals(
        _cut(title, estimates), estimates[:ROWS_CHARTED], "with 95% interval", include=(0, 1)
    )
    columns = [
        *keys,
        "coefficient",
        "value",
        "low",
        "high",
        "items",
        *(["note"] * any(row["note"] for row in rows)),
    ]
    return _block(name, table, columns, chart, lambda row, column: None, rows)


def _block(
    name: str,
    table: Table,
    columns: Sequence[str],
    chart: str,
    link: Callable[[Row, str], str | None],
    rows: Sequence[Row] = (),
) -> Block:
    rows = rows or _records(table)
    links = {
        (index, column): to
        for index, row in enumerate(rows)
        for column in columns
        if (to := link(row, column))
    }
    shown = replace(
        table, columns=columns, rows=[[_shown(row, column) for column in columns] for row in rows]
    )
    return Block(name, table, shown, links, chart)


def _records(table: Table, limit: int | None = ROWS_SHOWN + 1) -> list[Row]:
    """One row more than is shown, by which the page knows to say that there are more."""
    return [dict(zip(table.columns, row, strict=True)) for row in islice(table.rows, limit)]


def _filters(row: Row) -> dict[str, str]:
    return {key: row[key] for key in ("round", "norm", "dimension") if key in row}


def _shown(row: Row, column: str) -> Any:
    return SCOPE_LABELS.get(row[column], row[column]) if column == "dimension" else row[column]


def _label(row: Row, keys: Sequence[str]) -> str:
    return " · ".join(_shown(row, key) for key in keys)


def _cut(title: str, rows: Sequence[object], times: int = 1) -> str:
    most = times * ROWS_CHARTED
    return f"{title} (the first {most} of {len(rows):,})" if len(rows) > most else title
