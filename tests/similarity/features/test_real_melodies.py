"""Against music21 and the report. `python -m benchmarks.features --values` covers all of mtc-ann."""

from pathlib import Path

import pytest

from corpus.notation.sources import find_sources
from testbed.features import PITCH_AND_LINE_FEATURES, correlation, differences, extractors, table4
from testbed.shared_data import shared_data


@pytest.fixture(scope="module")
def table():
    return table4(shared_data("volk2008"))


def test_the_pitch_and_line_features_follow_table_4(table):
    assert correlation(table, PITCH_AND_LINE_FEATURES) >= 0.9
    assert [round(own, 3) for own, _ in table["JESdminsecond"].values()] == [0.064, 0.767, 0.514, 0.681]


def test_the_manual_shows_our_present_values_beside_the_reports(table):
    page = (Path(__file__).parents[3] / "docs/reference/features.md").read_text(encoding="utf-8")
    assert len(table) == 23
    for feature, row in table.items():
        assert f"| `{feature}` | {' | '.join(f'{a:.3f} ({b:.3f})' for a, b in row.values())} |" in page
    assert f"r = {correlation(table, list(table)):.2f}" in page


def test_music21_differs_only_where_the_manual_says():
    sources = list(find_sources([shared_data("mtc-ann/krn")]))[::12]
    assert (len(sources), len(extractors())) == (30, 35)
    for source in sources:
        for name, (own, theirs) in differences(source).items():
            if name.endswith("Meter"):
                assert (own, theirs) == (None, 0)
            elif name == "Interval_Between_Strongest_Pitch_Classes":
                assert own == 12 - theirs or has_tied_classes(source), source.name
            else:
                assert "Rhythmic_Pulse" in name, (source.name, name, own, theirs)


def has_tied_classes(source):
    classes = [midi % 12 for midi in source.read()[0].melody.notes.midi]
    _, second, third, *_ = sorted(map(classes.count, range(12)), reverse=True)
    return second == third
