from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

from annotations.results.blocks import PAGES, melodies_page
from annotations.scale import Scale
from annotations.statistics import categories, items
from annotations.statistics.intervals import student_t
from annotations.statistics.raters import everyone_in
from annotations.statistics.reliability import coefficient_table
from tests.annotations.statistics.constructed import ratings, records, rows

FILTERS = {"round": "rounds", "norm": "norms", "dimension": "dimensions", "melody": "variants"}
FILTERS["reference"] = "references"
COUNTS = ("items", "left_out", "pair_items")

any_item = st.tuples(
    st.sampled_from(["R", "S"]),
    st.sampled_from(["N", ""]),
    st.sampled_from(["v", "vB"]),
    st.sampled_from(["rhythm", "contour", "mode"]),
    st.sampled_from([",", "1,1", "2,1", "2,2"]),
)


def address(page, **query):
    return page, query


def behind(found, kind, of="", **filters):
    found = found.where(**{FILTERS[key]: [value] for key, value in filters.items()})
    if of:
        found = everyone_in(found)
        return found, items.items_where_apart(found, of, kind)
    return found, items.items_of_kind(found, kind)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.dictionaries(any_item, st.text("0122nu-", min_size=2, max_size=4), min_size=1, max_size=10),
    st.sampled_from([(), ("A",), ("A", "B")]),
    st.sampled_from(["0..2", "0..4", "0.0..2.0"]),
)
@example({("R", "N", "v", "mode", ","): "22", ("R", "N2", "v", "mode", ","): "22102"}, (), "0..2")
@example({("R", "N", "v", "rhythm", "1,1"): "222", ("R", "N", "v", "contour", "2,1"): "21"}, (), "0..2")
def test_every_count_equals_the_list_behind_it(written, raters, scale):
    found = ratings(
        *(
            rows(values, norm, dimension, variant, round_, lines)
            for (round_, norm, variant, dimension, lines), values in written.items()
        ),
        rows("22", "N3"),
    )
    found = replace(found, scales=dict.fromkeys(found.scales, Scale.parse(scale))).where(raters=raters)
    for block in (block for page in PAGES.values() for block in page(found, address)):
        for row in block.rows:
            for column in block.table.columns:
                page, query = block.link(row, column) or ("", {})
                if page != "results-items":
                    continue
                of_row, listed = behind(found if "of" not in query else everyone_in(found), **query)
                lines = len(np.unique(categories.pairings(of_row).line[listed]))
                if column in (*COUNTS, *categories.REASONS):
                    assert row[column] == listed.sum(), (block.name, column, row)
                elif column == "lines":
                    assert row[column] == lines
                elif column == "same_pairing" and "is_average" not in row:
                    assert row[column] * row["lines"] / 100 == pytest.approx(lines)
                elif column in ("lower", "higher"):
                    assert row[column] * row["items"] / 100 == pytest.approx(listed.sum())
                elif column in (*categories.TRIPLES, *categories.PAIRS, *categories.WIDER_PAIRS):
                    assert (row[column] > 0) == listed.any()


def test_a_melody_leads_to_its_own_items_and_two_references_are_told_apart():
    again = rows("1 1 1", variant="Q14", round_="S").replace(",ref,", ",other,")
    found = ratings(rows("2", variant="Q14"), rows("0 0", variant="Q14B"), again)
    (block,) = melodies_page(found, address)
    part = block.part(0, 10)
    assert [row[:3] for row in part.table.for_people().rows] == [
        ["N", "other", "Q14"],
        ["N", "ref", "Q14"],
        ["N", "ref", "Q14B"],
    ]
    assert [behind(found, **part.links[row, "melody"][1])[1].sum() for row in range(3)] == [3, 1, 2]
    assert "Q14 against other" in part.chart


def test_rating_the_same_comparisons_again_does_not_narrow_the_interval():
    written = "222 221 000 012 111 220 001 222 112 000"

    def alpha(*rounds):
        found = ratings(*(rows(written, round_=name) for name in rounds))
        return records(coefficient_table(found, [[]], pairs=False))[0]

    once, twice = alpha("R"), alpha("R", "S")
    assert (twice["items"], twice["comparisons"]) == (20, 10)
    assert twice["high"] - twice["low"] == pytest.approx(once["high"] - once["low"], rel=0.1)


def test_the_t_quantile_is_exact():
    freedom = np.array([1, 2, 3, 40])
    assert student_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-9)
    assert student_t(freedom)[1] == pytest.approx(4.302653)
