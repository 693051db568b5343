from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from groundwork.charts.bars import grouped_bars, stacked_shares
from groundwork.charts.heat import heat_map
from groundwork.charts.points import Estimate, dots_and_intervals, scatter
from groundwork.charts.svg import Scale

NAME = '<script>"&\x01'


def parts(chart, tag):
    return ElementTree.fromstring(chart).findall(f".//{{*}}{tag}")


@pytest.mark.parametrize("value", [0.5, 0, None, float("nan")])
def test_every_chart_is_well_formed_named_and_free_of_style_and_script(value):
    for chart in (
        stacked_shares(NAME, [(NAME, [value, 50, 50])]),
        grouped_bars(NAME, [NAME], {NAME: [value]}, NAME, NAME),
        dots_and_intervals(NAME, [Estimate(NAME, value, value, value)], NAME),
        scatter(NAME, [value], [value], NAME, NAME, [NAME]),
        heat_map(NAME, [NAME], [NAME], [[value]], links={(0, 0): NAME}),
    ):
        assert ElementTree.fromstring(chart).get("aria-label") == '<script>"& '
        assert not any(word in chart for word in (" style=", "<style", "nan"))
        assert not parts(chart, "script")


def test_shares_are_drawn_to_scale_in_the_values_colours_with_their_digits():
    chart = stacked_shares("Values", [("rhythm", [20, 0, 80])])
    bars = [(bar.get("fill"), float(bar.get("width"))) for bar in parts(chart, "rect") if len(bar)]
    (first, narrow), (second, wide) = bars
    assert (first, second, wide) == ("#d55e00", "#0072b2", pytest.approx(4 * narrow, abs=0.3))
    assert {"0: 20%", "2: 80%"} < {text.text for text in parts(chart, "text")}


def test_an_undefined_estimate_has_no_dot():
    chart = dots_and_intervals("Alpha", [Estimate("a", None), Estimate("b", 0.0, -0.2, 0.3)])
    assert [dot[0].text for dot in parts(chart, "circle")] == ["b: 0 (-0.2 to 0.3)"]
    assert "undefined" in chart


def test_a_signed_heat_map_tells_the_signs_apart():
    chart = heat_map("Differences", ["a"], ["x", "y", "z"], [[-1, 0, 1]], signed=True)
    assert [cell.get("fill") for cell in parts(chart, "rect") if len(cell)] == [
        "#35605a",
        "#fbf6f1",
        "#7a2340",
    ]


@given(st.lists(st.floats(-1e9, 1e9), min_size=1))
def test_a_scale_covers_its_values_in_a_few_steps(values):
    scale = Scale.covering(values, 0, 100)
    assert all(-0.01 <= scale(value) <= 100.01 for value in values)
    assert 2 <= len(scale.ticks) <= 9


def test_a_long_name_is_given_whole_and_broken_between_its_words():
    name = "Er_reed_er_eens_een_ruiter_al_door_het_groene_woud · contour (lines)"
    for chart in (
        stacked_shares("", [(name, [1, 1, 98]), ("next", [1, 1, 98])]),
        dots_and_intervals("", [Estimate(name, 1), Estimate("next", 1)]),
        heat_map("", [name, "next"], ["x"], [[1], [1]]),
    ):
        y = {text.text: float(text.get("y")) for text in parts(chart, "text")}
        first, second = (line for line in y if line and line in name and len(line) > 8)
        assert first + second == name or f"{first} {second}" == name
        assert name[len(first) - 1] == "_" or name[len(first)] == " "
        assert y[first] + 12 < y[second] < y["next"] - 12


@pytest.mark.parametrize("name", ["rhythm", "Der Abendgang (Q0019, machine-sorted) · contour (whole)"])
def test_a_chart_of_rows_fits_a_phone_and_keeps_most_of_its_width_for_the_figures(name):
    bars, dots = stacked_shares("Values", [(name, [0, 0, 100])]), dots_and_intervals("", [Estimate(name, 1)])
    assert {ElementTree.fromstring(chart).get("width") for chart in (bars, dots)} == {"420"}
    [bar] = (rect for rect in parts(bars, "rect") if len(rect))
    assert 250 < float(bar.get("width")) <= 420 - float(bar.get("x"))
    above = [float(text.get("y")) < float(bar.get("y")) for text in parts(bars, "text") if text.text in name]
    assert above[-1] == (name != "rhythm")


def test_a_long_title_takes_more_lines_and_leaves_the_chart_its_size():
    title = "The number of lines in " + "the long name of a norm, " * 5 + "normalised"
    short, long = (ElementTree.fromstring(scatter(one, [1], [1])) for one in ("Lines", title))
    assert long.get("width") == short.get("width")
    assert int(long.get("height")) > int(short.get("height"))
    assert " ".join(line.text for line in long.findall("{*}text")) == title
