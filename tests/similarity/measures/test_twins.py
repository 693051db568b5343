"""A tune with repeat signs and its written-out copy are the same tune."""

from importlib import import_module

import numpy as np
import pytest
from django.apps import apps
from django.db import IntegrityError, connection

from corpus.melodies.search import duplicates_of
from corpus.models import MelodyVersion
from corpus.notation import storage
from corpus.notation.reading import read_file
from similarity.measures import MEASURES
from similarity.measures.blocks import score_matrix
from similarity.measures.pairs import compare_lines
from tests.factories import kern, make_melody

A, B, LAST = "G|c2c cde|d2B G2", "e|f2f fed|e2c G2c|dcB", " c2"


def abc(music):
    return read_file("jig.abc", f"X:1\nM:6/8\nL:1/8\nK:C\n{music}|]\n".encode())[0].melody


REPEATED, WRITTEN_OUT = abc(f"|:{A}::{B}{LAST}:"), abc(f"{A}{A}\n{B}{LAST}{B}{LAST}").transposed(2)
DA_CAPO = abc(f"{A[:-2]}!fine!G2||{B}!D.C.!{LAST}"), abc(f"{A}{B}{LAST}{A}")
OTHER = abc(f"{B}{LAST}{A}")


@pytest.mark.parametrize("twins", [(REPEATED, WRITTEN_OUT), DA_CAPO], ids=["repeats", "da capo"])
def test_twins_are_duplicates_and_score_as_identical(twins):
    assert storage.fingerprint(twins[0]) == storage.fingerprint(twins[1]) != storage.fingerprint(OTHER)
    for measure in (measure for measure in MEASURES.values() if not measure.contextual):
        identical = pytest.approx(measure(twins[1], twins[1]), abs=1e-6)
        assert (measure(*twins), measure(*twins[::-1])) == (identical, identical), measure.name
        matrix = score_matrix(measure.prepare([twins[0], OTHER, twins[1]]), symmetric=True)
        assert matrix[0, 2] == identical
        assert matrix[0, 1] == pytest.approx(measure(twins[0], OTHER), abs=1e-6)


def test_twins_are_equally_far_from_a_third_melody():
    assert MEASURES["rawEd"](REPEATED, OTHER) == MEASURES["rawEd"](WRITTEN_OUT, OTHER) < 1


def test_a_line_is_taken_once():
    table = compare_lines(abc(f"|:{A}:").with_lines([]), abc(A).with_lines([]), [MEASURES["rawEd"]])
    assert list(table.rows) == [(1, 1, "rawEd", 1)]


def test_a_melody_with_too_many_repeats_to_play_is_taken_as_written():
    endless = abc("".join(f"|:{note}6" for note in "CDEFGABc") + "C6:::::::|" * 8)
    assert storage.fingerprint(endless) == storage.fingerprint_as_written(endless)
    assert np.isclose(MEASURES["rawEd"](endless, endless), 1)


@pytest.mark.django_db
def test_twins_that_were_stored_earlier_become_duplicates(monkeypatch):
    monkeypatch.setattr(storage, "fingerprint", storage.fingerprint_as_written)
    repeated, twin = make_melody("signs", kern("AB").replace("==", "=:|!")), make_melody("out", kern("ABAB"))
    monkeypatch.undo()
    assert not duplicates_of(twin)
    connection.check_constraints()
    with connection.schema_editor() as editor:
        import_module("corpus.migrations.0026_fingerprints_as_played").renew_fingerprints(apps, editor)
    assert list(duplicates_of(twin)) == [repeated]
    with pytest.raises(IntegrityError, match="never changes"):
        MelodyVersion.objects.update(fingerprint="")
