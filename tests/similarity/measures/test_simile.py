import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.notation.sources import find_sources
from corpus.tabular.labels import read_labels
from similarity.evaluation.retrieval import evaluate, truth_from_norms
from similarity.measures import MEASURES, MeasureError, blocks, load_measure, measure, simile
from similarity.measures.reference import reference_page
from similarity.measures.simile import OPTIP
from testbed.shared_data import shared_data
from tests.similarity.measures.melodies import MELODIES, quick, tune

TOOLBOX = [one for one in MEASURES.values() if one.prepare.__module__ == simile.__name__]


def test_optip_and_opti3_worked_by_hand():
    a, b = tune("= 4c 4d 4e 4c = 2g 2c"), tune("= 4d 4e 8f# 8e 4d = 2a 2d")
    parts = {
        "joint412": 6 / 7,  # 1 0 1 1 3 3 and 1 0 1 0 1 3 3: one insertion
        "rawEd": 6 / 7,
        "connEd": 6 / 7,
        "harmCoEA": 1,
        "bGrCoorF": 2 / 5,
        "rhytFuzz": 5 / 7,
    }
    assert {name: MEASURES[name](a, b) for name in parts} == pytest.approx(parts)
    opti_p = (
        0.31 * 6 / 7 + 1.37 * 36 / 49 + 0.643 * 6 / 7 - 1.55 * 12 / 35 + 0.65 * 2 / 7 - 0.39 * 5 / 7 - 0.133
    )
    assert MEASURES["optiP"](a, b) == pytest.approx(opti_p)
    assert MEASURES["opti3"](a, b) == pytest.approx(0.505 * 0 + 0.417 * 5 / 7 + 0.24 * 1 - 0.146)


@quick
@given(MELODIES, MELODIES, st.integers(-13, 13))
def test_the_toolbox_is_symmetric_and_deaf_to_key(a, b, semitones):
    for one in TOOLBOX:
        scores = one.prepare([a, b, a.transposed(semitones)]).block(np.arange(3))
        np.testing.assert_allclose(scores, scores.T, atol=1e-9, err_msg=one.name)
        np.testing.assert_allclose(scores[0], scores[2], atol=1e-9, err_msg=one.name)
        assert scores[0, 1] == pytest.approx(one(a, b), nan_ok=True)
        if len(set(a.notes.midi)) > 1 or "Corr" not in one.name:
            assert scores[0, 2] == pytest.approx({"optiP": 0.9, "opti3": 1.016}.get(one.name, 1)), one.name


def test_retrieval_on_the_annotated_corpus_is_as_other_implementations_find():
    readings = [source.read()[0] for source in find_sources([shared_data("mtc-ann/krn")])]
    labels = read_labels(shared_data("mtc-ann/MTC-ANN-tune-family-labels.csv").read_bytes())
    truth = truth_from_norms([labels[reading.id].norm for reading in readings])
    for name, expected in ("optiP", 0.71), ("rawEd", 0.77):
        scorer = MEASURES[name].prepare([reading.melody for reading in readings])
        assert evaluate(scorer, truth, threads=2)["map"] == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize("size", [0, 1, 7, 8, 23])
def test_a_matrix_in_bands_and_threads_is_the_plain_one(monkeypatch, size):
    monkeypatch.setattr(blocks, "ROWS_IN_A_BAND", 7)
    monkeypatch.setattr(blocks, "MOST_QUERIES_IN_A_BLOCK", 2)
    scorer = MEASURES["optiP"].prepare([tune("4c 8d 4g " * (n % 5) + "4e " * (n + 1)) for n in range(size)])
    for symmetric in (True, False):
        found = blocks.score_matrix(scorer, symmetric=symmetric, threads=2)
        np.testing.assert_array_equal(found, scorer.block(np.arange(size)).astype(np.float32))


def test_a_formula_reads_as_written():
    assert str(OPTIP).startswith("0.31 joint412 + 1.37 rawEd × connEd + 0.643")
    assert str(OPTIP).endswith("− 0.39 harmCoEA × rhytFuzz − 0.133")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("melody,norm", "not a hybrid measure"),
        ('{"name": "x", "formula": {"intercept": 0, "terms": []}}', "formula.terms"),
        (
            '{"name": "x", "formula": {"intercept": 0, "terms": [{"weight": 1, "factors": ["y"]}]}}',
            "named 'y'",
        ),
    ],
)
def test_a_bad_hybrid_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "x.json").write_text(text)
    with pytest.raises(MeasureError, match=cause):
        load_measure(tmp_path / "x.json")


def test_a_measure_needs_a_new_name():
    with pytest.raises(MeasureError, match="name of its own"):
        measure("optiP")(simile.opti_p.prepare)


def test_listing_the_measures_does_not_load_numba():
    code = "import sys; from similarity.measures import MEASURES; print('numba' in sys.modules, *MEASURES)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", *MEASURES]


def test_the_reference_is_current():
    page = Path(__file__).parents[3] / "docs/reference/measure-list.md"
    assert page.read_text("utf-8") == reference_page(), "Run: python -m similarity.measures.reference"
