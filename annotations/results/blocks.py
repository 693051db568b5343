"""What each results page shows, and a publication holds: tables, charts, and where their cells lead.

All but the page of rounds raise `ScaleError` for ratings on different scales. Large blocks are
pickled, so they hold no local functions.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from annotations.results import charts
from annotations.results.block import Block, Row, records
from annotations.scale import Scale
from annotations.statistics import agreement, screening
from annotations.statistics.categories import PAIRS, TRIPLES, WIDER_PAIRS
from annotations.statistics.distributions import distribution_table, melody_table, share_columns
from annotations.statistics.file import has_other_design
from annotations.statistics.raters import rater_table
from annotations.statistics.ratings import Ratings, in_name_order, scope_label
from annotations.statistics.reliability import POOLED, Levels, coefficient_table
from groundwork.tables.ordering import id_order
from groundwork.tables.table import Table

SHORT_LIST = 30  # below a longer one, the average would be out of sight
COEFFICIENTS = {
    "krippendorff_alpha": "Krippendorff's alpha",
    "fleiss_kappa": "Fleiss' kappa",
    "gwet_ac2": "Gwet's AC2",
    "weighted_kappa": "Weighted kappa",
    "interval_alpha": "Interval alpha",
    **{f"icc_{case}_{of}": f"ICC({case},{of})" for case in "123" for of in "1k"},
}

# The address of a page, by URL name, with the present filters and these on top.
Address = Callable[..., str]


def agreement_page(ratings: Ratings, address: Address) -> list[Block]:
    dimensions = _agreement_block("dimensions", agreement.agreement_by(ratings, ["dimension"]), address)
    if not ratings.has_norms:
        return [dimensions]
    norms = _agreement_block("agreement", agreement.agreement_table(ratings), address, has_average=True)
    both = _agreement_block(
        "norm-dimensions", agreement.agreement_by(ratings, ["norm", "dimension"]), address
    )
    return [*([norms, dimensions] if agreement.follows_report(ratings) else [dimensions, norms]), both]


def distribution_page(ratings: Ratings, address: Address) -> list[Block]:
    link = partial(_items_link, address, {"dimension": "all", "items": "rated", "left_out": "unrated"})

    def block(name: str, *by: str) -> Block:
        table = distribution_table(ratings, by)
        rows, shown = records(table), [column for column in table.columns if not column.endswith("_ratings")]
        label = partial(_label, keys=_distinguishing(rows, by))
        draw = partial(charts.values_chart, table.title, ratings.scale, label)
        return Block(name, _showing(table, _readable(shown, ratings.scale)), rows, draw, link)

    of_norms = [block("distribution", "norm", "dimension")] if ratings.has_norms else []
    return [*of_norms, block("distribution-pooled", "dimension")]


def melodies_page(ratings: Ratings, address: Address) -> list[Block]:
    table, scale = melody_table(ratings), ratings.scale
    rows = sorted(records(table), key=lambda row: (in_name_order(row["norm"]), id_order(row["melody"])))
    several = len({(row["norm"], row["reference"]) for row in rows}) > len({row["norm"] for row in rows})
    keys = _distinguishing(rows, ["norm", "melody"])
    label = partial(_melody_label if several else _label, keys=keys)
    link = partial(_items_link, address, {"melody": "all", "items": "averaged", "left_out": "not_averaged"})
    naming = ["norm"] * ratings.has_norms + ["reference", "melody"] + ["mean"] * ("mean" in table.columns)
    shown = _readable([*naming, *share_columns(scale), "dimensions", "items", "left_out"], scale)
    draw = partial(charts.values_chart, table.title, scale, label)
    return [Block("melodies", _showing(table, shown), rows, draw, link)]


def coefficients_page(ratings: Ratings, address: Address) -> list[Block]:
    is_one = has_other_design(ratings) and len(ratings.rated_scopes) == 1
    blocks = [_coefficient_block("coefficients-dimensions", ratings, [["dimension"], []][: 2 - is_one])]
    if ratings.has_norms:
        blocks.append(_coefficient_block("coefficients-norms", ratings, [["norm"]]))
    if not ratings.scale.continuous:
        pairs = coefficient_table(ratings, [[]])
        rows = [row for row in pairs.rows if row[0] == "weighted_kappa"]
        pairs = replace(pairs, rows=rows, title="Weighted kappa per pair of raters")
        if rows or not has_other_design(ratings):
            blocks.append(_estimates_block("coefficients-pairs", pairs, "weighted_kappa"))
    return blocks


def rounds_page(ratings: Ratings, address: Address) -> list[Block]:
    def side_by_side(name: str, *by: str) -> Block:
        return _agreement_block(name, agreement.agreement_by(ratings, [*by, "round"]), address)

    return [
        side_by_side("rounds-pooled"),
        side_by_side("rounds", "dimension"),
        *([side_by_side("rounds-norms", "norm")] if ratings.has_norms else []),
        _coefficient_block("rounds-coefficients", ratings, [["round"]]),
    ]


def raters_page(ratings: Ratings, address: Address) -> list[Block]:
    def block(name: str, key: str = "") -> Block:
        table = rater_table(ratings, [key] if key else [])
        labels = {scope: scope_label(scope) for scope in ratings.scopes if key == "dimension"}
        draw = partial(charts.raters_chart, key, labels)
        return Block(
            name, _showing(table, table.columns), records(table), draw, partial(_rater_link, address)
        )

    is_other = has_other_design(ratings)
    return [
        *([_checks_block(ratings)] if is_other else []),
        block("raters-pooled"),
        *([] if is_other and len(ratings.rated_scopes) == 1 else [block("raters", "dimension")]),
        *([block("raters-norms", "norm")] if ratings.has_norms else []),
    ]


# By URL name: what makes each page's blocks.
PAGES: dict[str, Callable[[Ratings, Address], list[Block]]] = {
    "results": agreement_page,
    "results-distribution": distribution_page,
    "results-melodies": melodies_page,
    "results-coefficients": coefficients_page,
    "results-rounds": rounds_page,
    "results-raters": raters_page,
}


def checks_shown(rows: Sequence[Row]) -> list[str]:
    """The columns of the raters' checks, without those of checks that these rounds did not make."""
    rests_on = {"catch_": "catch_trials", "repeat": "repeats", "median": "median_seconds"}
    rests_on["repeat_correlation"] = "repeat_correlation"
    unused = tuple(start for start, column in rests_on.items() if not any(row[column] for row in rows))
    return [column for column in screening.COLUMNS if not column.startswith(unused)]


def _checks_block(ratings: Ratings) -> Block:
    table = screening.screening_table(ratings)
    rows = records(table)
    keys = _distinguishing(rows, ["round", "rater"])
    shown = [column for column in checks_shown(rows) if column != "round" or column in keys]
    draw = partial(charts.checks_chart, partial(_label, keys=keys))
    return Block("rater-checks", _showing(table, shown), rows, draw)


def _agreement_block(name: str, table: Table, address: Address, has_average: bool = False) -> Block:
    keys, rows = table.columns[: table.columns.index("items")], records(table)
    if has_average:
        *norms, last = rows
        average = {**last, "is_average": True}
        rows = [*norms, average] if len(norms) < SHORT_LIST else [average, *norms]
    if "A" in table.columns:
        of_pairs = any(row["A"] is None and row["equal"] is not None for row in rows)
        of_triples = any(row["A"] is not None for row in rows) or not of_pairs
        shares = [*TRIPLES * of_triples, *PAIRS * of_pairs]
        # Beside three raters' items, the shares of pairs rest on another count.
        others = ["pair_items"] * (of_triples and of_pairs) + ["same_pairing"]
    else:
        shares = [column for column in WIDER_PAIRS if column in table.columns]
        others = ["mean_difference", "interval_alpha"] + ["same_pairing"] * any(row["lines"] for row in rows)
    link = partial(_agreement_link, address, keys)
    draw = partial(charts.agreement_chart, table.title, shares, partial(_label, keys=keys))
    return Block(name, _showing(table, [*keys, "items", *shares, *others, "left_out"]), rows, draw, link)


def _coefficient_block(name: str, ratings: Ratings, levels: Levels) -> Block:
    table = replace(coefficient_table(ratings, levels, pairs=False), title=f"Coefficients per {levels[0][0]}")
    has_interval = any(row["coefficient"] == "interval_alpha" for row in records(table))
    return _estimates_block(name, table, "interval_alpha" if has_interval else "krippendorff_alpha")


def _estimates_block(name: str, table: Table, charted: str) -> Block:
    rows = records(table)
    keys = [column for column in (*POOLED, "rater_1", "rater_2") if any(row.get(column) for row in rows)]
    draw = partial(charts.estimates_chart, COEFFICIENTS[charted], charted, partial(_label, keys=keys))
    note = ["note"] if any(row["note"] for row in rows) else []
    shown = [*keys, "coefficient", "value", "low", "high", "items", *note]
    return Block(name, _showing(table, shown), rows, draw)


def _readable(columns: Sequence[str], scale: Scale) -> list[str]:
    """Without the shares if they are too many for a page. The downloads have them."""
    hidden = scale.points if len(scale.points) > charts.MOST_SHARES else ()
    return [column for column in columns if column not in hidden]


def _showing(table: Table, columns: Sequence[str]) -> Table:
    labels: dict[str, Mapping[str, str]] = {"coefficient": COEFFICIENTS}
    if "coefficient" in table.columns and any(
        row["coefficient"] == "interval_alpha" for row in records(table)
    ):
        labels["coefficient"] = COEFFICIENTS | {"krippendorff_alpha": "Ordinal alpha"}
    if "dimension" in table.columns:
        scopes = {row["dimension"] for row in records(table)}
        labels["dimension"] = {scope: scope_label(scope) for scope in scopes}
    return replace(table, shown=columns, labels=labels)


def _items_link(address: Address, kinds: Mapping[str, str], row: Row, column: str) -> str | None:
    return address("results-items", **_filters(row), kind=kinds[column]) if column in kinds else None


def _rater_link(address: Address, row: Row, column: str) -> str | None:
    kind = {"items": "shared", "lower": "lower", "higher": "higher"}.get(column)
    if not (kind and row[column]):
        return None
    return address("results-items", **_filters(row), of=row["rater"], kind=kind)


def _agreement_link(address: Address, keys: Sequence[str], row: Row, column: str) -> str | None:
    filters = {} if "is_average" in row else _filters(row)
    if column in keys:
        return address("results", **filters) if column == "norm" and filters else None
    if row[column] is None or column in ("mean_difference", "interval_alpha"):
        return None
    return address("results-items", **filters, kind=column)


def _filters(row: Row) -> dict[str, str]:
    return {key: row[key] for key in ("round", "norm", "reference", "melody", "dimension") if key in row}


def _distinguishing(rows: Sequence[Row], keys: Sequence[str]) -> Sequence[str]:
    """The keys, without the first if it is the same in all rows."""
    return keys[1:] if keys[1:] and len({row[keys[0]] for row in rows}) == 1 else keys


def _melody_label(row: Row, keys: Sequence[str]) -> str:
    return f"{_label(row, keys)} against {row['reference']}"


def _label(row: Row, keys: Sequence[str]) -> str:
    return " · ".join(scope_label(row[key]) if key == "dimension" else row[key] for key in keys)
