import numpy as np
import pytest
from django.contrib.auth.models import User
from django.db.models import Avg, FloatField
from django.db.models.functions import Cast
from django.test import Client

from annotations.models import Assignment, Consensus, Description, Motif, Rating, Round, RoundLink
from annotations.participants.links import path_of
from annotations.rating.saving import unfinished
from annotations.results.selection import load_ratings
from annotations.scheme import PRESETS
from annotations.statistics.tables import TABLES
from corpus.models import MelodyRecord
from corpus.notation.sources import find_sources
from similarity.discovery.job import proposed_norms
from similarity.discovery.listing import waiting_counts
from similarity.search.index import search_index
from tunekin.demo import ballads, study


def test_the_tunes_have_marked_lines_full_bars_and_a_credit():
    melodies = [source.read()[0].melody for source in find_sources([study.FOLDER / "tunes"])]
    assert len(melodies) == 16
    for melody in melodies:
        assert len(melody.line_starts) >= 4
        assert not melody.lines_proposed
        assert set(np.diff(melody.downbeats)) == {melody.bars[0].meter.quarters * melody.ticks}
        assert any("Model-encoded" in value for _, value in melody.metadata)


def test_an_interrupted_start_leaves_nothing_behind(db, monkeypatch):
    def interrupt():
        assert MelodyRecord.objects.exists()
        raise KeyboardInterrupt

    monkeypatch.setattr(ballads, "ballad_sources", interrupt)
    with pytest.raises(KeyboardInterrupt):
        study.build_study()
    assert not User.objects.exists()
    assert not MelodyRecord.objects.exists()


@pytest.mark.slow
def test_the_study_is_ready_for_every_role(db, monkeypatch):
    monkeypatch.setattr(ballads, "BOOKS", ballads.BOOKS[:1])
    monkeypatch.setattr(study, "BALLAD_NORMS_RATED", 1)
    study.build_study()
    study.build_study()

    essen = MelodyRecord.objects.filter(pk__startswith="essen-").select_related("current", "norm")
    assert len(essen) == 107
    assert all(ballads.CREDIT in dict(record.current.melody.metadata).values() for record in essen)
    classified = [record for record in essen if record.norm]
    assert 3 <= len(classified) < len(essen) / 2
    assert np.mean([record.pk[:11] == record.norm.reference_id[:11] for record in classified]) > 0.5
    assert all("machine-sorted" in record.norm.name for record in classified)
    assert all(record.norm.acceptance.by is None for record in classified)
    search_index.refresh()
    proposed_norms.refresh()
    assert waiting_counts()["new"] >= 3

    closed = Round.objects.filter(status="closed")
    assert all(list(table(load_ratings(closed[:1])).rows) for table in TABLES.values())
    assert all(model.objects.exists() for model in (Consensus, Description, Motif))
    assert not Rating.objects.exclude(assignment__rater__username__startswith="Simulated").exists()
    visitor = User.objects.get(username="Demo rater")
    assert {a.comparison.round.scheme for a in unfinished(visitor)} == set(PRESETS.values())
    assert not Assignment.objects.filter(submitted_at=None).exclude(rater=visitor).exists()
    assert "I agree" in Client().get(path_of(RoundLink.objects.get())).text

    of_rhythm = Rating.objects.filter(dimension="rhythm").values_list(
        "assignment__comparison__variant__record"
    )
    means = dict(of_rhythm.annotate(mean=Avg(Cast("value", FloatField()))))
    assert means["vader-jacob"] > means["baa-baa-black-sheep"] + 0.3
