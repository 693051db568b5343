"""The tables on other scales than 0, 1 and 2. All ratings are simulated or constructed."""

from dataclasses import replace
from itertools import combinations

import krippendorff
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score
from statsmodels.formula.api import ols
from statsmodels.stats import anova, inter_rater

from annotations.results.blocks import PAGES
from annotations.scale import Scale, ScaleError
from annotations.statistics.file import read_ratings
from annotations.statistics.reliability import coefficient_table
from annotations.statistics.tables import SIDE_BY_SIDE, TABLES
from tests.annotations.statistics.constructed import on_scale, ratings, records, rows, study

NONE = np.nan
SHROUT_AND_FLEISS = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]


def simulated(low, high, raters=5, missing=0.3, decimals=0):
    random = np.random.default_rng(high)
    values = random.uniform(low, high, (40, 1)) + random.normal(0, (high - low) / 5, (40, raters))
    values = np.round(values.clip(low, high), decimals) + 0.0
    return np.where(random.random(values.shape) < missing, NONE, values)


def coefficients(found):
    table = coefficient_table(found, [["norm"]])
    return {
        row["norm"][:1] + row["coefficient"] + row["rater_1"] + row["rater_2"]: row for row in records(table)
    }


@pytest.mark.parametrize(("low", "high"), [(0, 1), (1, 3), (-3, 3), (0, 10), (0, 100)])
def test_alphas_and_kappas_match_other_packages_in_each_norm(low, high):
    values = simulated(low, high)
    ours = coefficients(study(on_scale(f"{low}..{high}", values, "AB")))
    for norm, own in ("A", values[::2]), ("B", values[1::2]):
        for name, level in ("krippendorff_alpha", "ordinal"), ("interval_alpha", "interval"):
            row = ours[norm + name]
            assert row["value"] == pytest.approx(krippendorff.alpha(own.T, level_of_measurement=level))
            assert row["low"] < row["value"] < row["high"]
        both = own[~np.isnan(own[:, :2]).any(axis=1), :2].astype(int)
        theirs = cohen_kappa_score(*both.T, labels=range(low, high + 1), weights="quadratic")
        assert ours[f"{norm}weighted_kappaP000P001"]["value"] == pytest.approx(theirs)


def test_fleiss_kappa_matches_statsmodels_and_ac2_its_definition():
    values = simulated(1, 7, missing=0)
    ours, counts = (
        coefficients(study(on_scale("1..7", values, "A"))),
        inter_rater.aggregate_raters(values.astype(int) - 1, 7)[0],
    )
    assert ours["Afleiss_kappa"]["value"] == pytest.approx(inter_rater.fleiss_kappa(counts))
    weights, shares = 1 - np.subtract.outer(range(7), range(7)) ** 2 / 36, counts.mean(axis=0) / 5
    observed = (counts * (counts @ weights - 1)).sum(axis=1).mean() / (5 * 4)
    chance = weights.sum() / (7 * 6) * (shares * (1 - shares)).sum()
    assert ours["Agwet_ac2"]["value"] == pytest.approx((observed - chance) / (1 - chance))


def test_intraclass_correlations_and_their_intervals_are_those_published_for_shrout_and_fleiss_table():
    expected = {
        "icc_1_1": (0.1657418, -0.1329323, 0.7225601),
        "icc_1_k": (0.4427971, -0.8844422, 0.9124154),
        "icc_2_1": (0.2897638, 0.0187865, 0.7610844),
        "icc_2_k": (0.6200505, 0.0711368, 0.9272320),
        "icc_3_1": (0.7148407, 0.3424648, 0.9458583),
        "icc_3_k": (0.9093155, 0.6756747, 0.9858917),
    }
    ours = coefficients(study(on_scale("1..10", SHROUT_AND_FLEISS, "A")))
    with_a_gap = coefficients(study(on_scale("1..10", [*SHROUT_AND_FLEISS, [1, 9, NONE, 3]], "A")))
    for name, figures in expected.items():
        for row in [ours[f"A{name}"]] + [with_a_gap[f"A{name}"]] * ("icc_1" not in name):
            assert (row["value"], row["low"], row["high"], row["items"]) == pytest.approx(
                (*figures, 6), abs=1e-6
            )


def test_raters_who_differ_from_pair_to_pair_have_the_one_way_forms_only():
    values = simulated(0, 2, raters=12, missing=0.5, decimals=2)
    values = values[(~np.isnan(values)).sum(axis=1) >= 2]
    ours = coefficients(study(on_scale("0.0..2.0", values, "A")))
    assert list(ours) == ["Ainterval_alpha", "Aicc_1_1", "Aicc_1_k"]
    assert ours["Ainterval_alpha"]["value"] == pytest.approx(krippendorff.alpha(values.T))
    long = pd.DataFrame({"pair": np.nonzero(~np.isnan(values))[0], "value": values[~np.isnan(values)]})
    between, within = anova.anova_lm(ols("value ~ C(pair)", long).fit())["mean_sq"]
    sizes = np.bincount(long["pair"])
    k = (sizes.sum() - (sizes**2).sum() / sizes.sum()) / (len(sizes) - 1)
    assert ours["Aicc_1_1"]["value"] == pytest.approx((between - within) / (between + (k - 1) * within))
    assert ours["Aicc_1_k"]["value"] == pytest.approx(1 - within / between)


def test_lines_that_repeat_one_another_do_not_narrow_an_intraclass_interval():
    written = ["222", "221", "210", "000", "112", "222", "011", "122"]

    def width(lines):
        found = ratings(*(rows(f"{item} " * lines, variant=f"v{n}") for n, item in enumerate(written)))
        row = records(TABLES["intraclass"](found))[1]
        return row["high"] - row["low"]

    assert width(9) == pytest.approx(width(1), rel=0.1)


@pytest.mark.parametrize("values", [[[0.1] * 3] * 4, [[0.1, NONE]], [[0.3, 0.7]]])
def test_too_little_variation_gives_no_figure(values):
    found = study(on_scale("0.0..1.0", values, "A"))
    assert all(row["value"] in (None, 0) and row["note"] for row in coefficients(found).values())
    assert all(block.chart for page in PAGES.values() for block in page(found, lambda *_, **__: ""))


def test_many_raters_get_no_table_of_all_their_pairs():
    found = study(on_scale("0..10", simulated(0, 10, raters=100, missing=0.9)))
    table = TABLES["coefficients"](found)
    assert len(table.rows) == 2 * 6
    assert "not given for all pairs of" in table.notes[2]
    assert "weighted_kappa" in {
        row[2] for row in TABLES["coefficients"](found.where(raters=found.raters[:30])).rows
    }


def test_agreement_on_seven_points_is_about_pairs_of_ratings():
    values = [[1, 1, 2, 7], [4, 4, NONE, NONE], [3, NONE, NONE, NONE]]
    row, average = records(TABLES["agreement"](study(on_scale("1..7", values))))
    assert (row["norm"], row["items"], row["too_few_raters"], "A" in row) == ("(no norm)", 2, 1, False)
    assert (row["equal"], row["one_apart"], row["further_apart"]) == pytest.approx((700 / 12, 200 / 12, 25))
    assert average["mean_difference"] == pytest.approx(
        np.mean([b - a for a, b in combinations(values[0], 2)]) / 2
    )


def test_one_to_three_has_the_reports_figures():
    usual = ratings(rows("222 121 022 201 00n"))
    shifted = replace(usual, value=usual.value + 1, scales={"R": Scale.parse("1..3")})
    assert TABLES["agreement"](shifted).rows == TABLES["agreement"](usual).rows
    assert records(TABLES["distribution"](shifted))[0]["3"] == records(TABLES["distribution"](usual))[0]["2"]
    assert set(TABLES["coefficients"](usual).rows) < set(TABLES["coefficients"](shifted).rows)


def test_a_continuous_scale_has_bins_and_means_and_each_dimension_weighs_the_same():
    found = study(on_scale("0.0..1.5", [[0, 0.3, 0.9, 1.5]]), on_scale("0.0..1.5", [[1.5]], dimension="Mood"))
    overall, _ = records(TABLES["distribution"](found))
    bins = "0 to 0.3", "0.3 to 0.6", "0.6 to 0.9", "0.9 to 1.2", "1.2 to 1.5"
    assert [overall[name] for name in bins] == [25, 25, 0, 25, 25]
    assert (overall["mean"], overall["SD"]) == pytest.approx((0.675, np.std([0, 0.3, 0.9, 1.5], ddof=1)))
    (melody,) = records(TABLES["melodies"](found))
    assert (melody["mean"], melody[bins[-1]], melody["dimensions"]) == pytest.approx((1.0875, 62.5, 2))


def test_rounds_on_different_scales_stand_side_by_side_and_are_never_pooled():
    found = study(on_scale("1..7", SHROUT_AND_FLEISS[1:4:2]), on_scale("0..2", [[0, 1], [2, 2]], round_="S"))
    for name in TABLES.keys() - SIDE_BY_SIDE:
        with pytest.raises(ScaleError, match=r"“R” is on 1\.\.7, and “S” is on 0\.\.2"):
            TABLES[name](found)
    together, (alone,) = (
        records(TABLES["rounds"](found)),
        records(TABLES["rounds"](found.where(rounds=["R"]))),
    )
    assert together[0].items() <= alone.items()
    assert together[1]["mean_difference"] == 0.5


CHECKED = """reference,variant,rater,value,trial,purpose,expected_low,expected_high,seconds,left_out
a,p,A,1,,practice,,,99
a,a,A,7,,catch,6,7,4
a,b,A,1,,,,,10
a,c,A,4,,,,,20
a,d,A,6,,,,,30
a,b,A,2,2,,,,5
a,c,A,4,2,,,,6
a,a,B,NA,,catch,6,7
a,b,B,2
a,c,B,3
a,d,B,7
a,a,C,5,,catch,6,7,,yes
a,b,C,7,,,,,,yes
a,c,C,4,,,,,,yes
a,d,C,2,,,,,,yes
"""


def test_each_raters_checks_and_the_note_of_who_is_left_out():
    found = read_ratings(CHECKED.encode(), scale="1..7").ratings
    a, b, c = (row[2:] for row in TABLES["rater-checks"](found).rows)
    assert a == pytest.approx((6, 1, 1, 2, 0.5, None, 8, 3, np.corrcoef([1, 4, 6], [2, 3, 7])[0, 1], "no"))
    assert b[:7] == (4, 1, 0, 0, None, None, None)
    assert (c[2], *c[-2:]) == pytest.approx((0, np.corrcoef([7, 4, 2], [1.5, 3.5, 6.5])[0, 1], "yes"))
    assert TABLES["rater-checks"](found.where(raters=["C"])).rows[0][2:] == c
    assert records(TABLES["distribution"](found))[0]["ratings"] == 6
    for name in TABLES.keys() - {"rater-checks"}:
        assert "1 rater is left out of the results of “Ratings”: “C”." in TABLES[name](found).notes


@pytest.mark.filterwarnings("error")
def test_a_negative_icc_with_next_to_no_degrees_of_freedom_has_an_interval_that_holds_it():
    values = [[22, 11, 95, 100], [30, 10, 86, 100], [28, 27, 73, 100]]
    row = coefficients(study(on_scale("0..100", values, "A")))["Aicc_2_1"]
    assert row["low"] < row["value"] <= row["high"]
    assert not row["note"]
