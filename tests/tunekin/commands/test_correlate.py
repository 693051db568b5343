import csv
import io
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from scipy.stats import pearsonr, spearmanr

from testbed.shared_data import shared_data
from tunekin.cli import main

# rawEd of a against b, c, d and e is 3/4, 1/2, 1/4 and 1. Only e has no rhythm.
TUNES = {
    "a": (60, 62, 64, 65),
    "b": (60, 62, 64, 72),
    "c": (60, 62, 80, 72),
    "d": (60, 90, 80, 72),
    "e": (62, 64, 66, 67),
}
NOTES = "melody,midi,duration\n" + "".join(
    f"{name},{midi},{'' if name == 'e' else 1}\n" for name, pitches in TUNES.items() for midi in pitches
)
GIVEN = {"b": (6, 7), "c": (2, 4), "d": (3, 4), "e": (7, 7)}
RATINGS = "reference,variant,rater,value,trial\n" + "".join(
    f"a,{variant},P{rater},{value},1\n"
    for variant, values in GIVEN.items()
    for rater, value in enumerate(values)
)


def correlate(*arguments):
    result = CliRunner().invoke(main, ["correlate", *map(str, arguments)])
    rows = csv.DictReader(io.StringIO(result.stdout))
    return result, {(row["dimension"], row["measure"]): row for row in rows}


@pytest.fixture
def run(tmp_path):
    def run(ratings, *options):
        (tmp_path / "notes.csv").write_text(NOTES)
        (tmp_path / "ratings.csv").write_text(ratings)
        return correlate(tmp_path / "ratings.csv", tmp_path, "--measure", "rawEd", *options)

    return run


def test_the_figures_are_scipys_and_a_later_trial_plays_no_part(run):
    result, rows = run(RATINGS + "a,b,P0,1,2\n", "--scale", "1..7", "--measure", "rhytGaus")
    assert result.stdout.startswith("dimension,measure,pearson,spearman,low,high,items,ceiling,")
    assert result.exit_code == 0
    row, scores, means = rows["overall", "rawEd"], [0.75, 0.5, 0.25, 1], [6.5, 3, 3.5, 7]
    assert float(row["pearson"]) == pytest.approx(pearsonr(scores, means).statistic)
    assert float(row["spearman"]) == pytest.approx(spearmanr(scores, means).statistic)
    # Cronbach's alpha, over the items that each measure scores.
    assert float(row["ceiling"]) ** 2 == pytest.approx(0.96)
    constant = rows["overall", "rhytGaus"]
    assert (constant["pearson"], constant["items"]) == ("", "3")
    assert float(constant["ceiling"]) ** 2 == pytest.approx(42 / 43)


def test_ratings_of_a_melody_that_is_missing_or_another_version_are_left_out(run):
    more = "a,x,P0,1,1,\nc,d,P0,1,1,0123\n"
    result, rows = run(RATINGS.replace("trial", "trial,reference_version") + more, "--scale", "1..7")
    assert (result.exit_code, rows["overall", "rawEd"]["items"]) == (1, "4")
    assert "There is no melody x." in result.stderr
    assert "c was rated with other notes or lines" in result.stderr


def test_the_scale_is_never_guessed_and_scales_are_never_pooled(run):
    assert "--scale" in run(RATINGS)[0].stderr
    assert "is not a scale" in run(RATINGS, "--scale", "1-7")[0].stderr
    two = "round,scale,reference,variant,rater,value\nA,1..7,a,b,P,7\nB,0..10,a,c,P,7\n"
    assert "different scales" in run(two)[0].stderr
    assert run(two, "--round", "B")[1]["overall", "rawEd"]["items"] == "1"


def test_the_manuals_figures_on_the_two_studies():
    manual = (Path(__file__).parents[3] / "docs/reference/measures.md").read_text("utf-8").replace("−", "-")
    stated = re.findall(r"^\| `(\w+)` \| (.* to .*) \| (\S+ \| .* to .*\)) \|$", manual, re.MULTILINE)
    measures = [option for name, *_ in stated for option in ("--measure", name)]
    assert len(stated) == 7
    ceilings = []
    for column, (study, scale) in enumerate([("ifolk", "0.0..2.0"), ("listeners", "0..10")]):
        folder = shared_data(f"studies/{study}")
        _, rows = correlate(folder / "ratings.csv", folder, "--scale", scale, *measures)
        for name, *cells in stated:
            figures = [float(rows["overall", name][key]) for key in ("pearson", "spearman", "low", "high")]
            assert "{:.2f} | {:.2f} ({:.2f} to {:.2f})".format(*figures) == cells[column], name
        ceilings.append(float(rows["overall", "align"]["ceiling"]))
    assert "ceiling | {:.2f} | | {:.2f} |".format(*ceilings) in manual
