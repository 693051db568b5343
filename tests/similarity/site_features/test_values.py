import pytest

from corpus.importing.melodies import import_melodies
from corpus.melodies.records import unarchived
from corpus.melodies.versions import set_archived, set_lines
from corpus.models import MelodyRecord
from corpus.notation.sources import find_sources
from groundwork.derived import Waiting
from groundwork.jobs import worker_started
from groundwork.models import Job
from groundwork.roles import CURATOR
from similarity.features.matrix import packed_features
from similarity.models import FeatureValues
from similarity.site_features import values as features
from similarity.site_features.values import collection_histograms, load_features
from tests.factories import kern, make_melody, make_person


@pytest.fixture
def imported(db, tmp_path):
    for form in ("AB", "ABC", "ABCD"):
        (tmp_path / f"{form}.krn").write_text(kern(form))
    import_melodies(list(find_sources([tmp_path])))


def all_are_current(count):
    stored = features.FEATURES.current()
    return len(stored) == count and all(
        [bytes(s.value)] == packed_features([s.version.melody]) for s in stored
    )


def counted():
    return next(one.counts.sum() for one in collection_histograms() if one.feature.name == "Range")


def test_an_import_stores_the_features(imported):
    assert all_are_current(3)
    assert load_features(unarchived().order_by("pk"))["JESnumlines"].tolist() == [2, 3, 4]


def test_a_version_from_the_line_editor_has_its_own(imported):
    set_lines(MelodyRecord.objects.get(pk="AB").current, [2, 4, 6, 8], by=make_person("Curator 1", CURATOR))
    assert all_are_current(4)
    assert load_features(unarchived().order_by("pk"))["JESnumlines"].tolist() == [5, 3, 4]


def test_changed_definitions_are_never_shown_and_are_recomputed_when_a_worker_starts(
    imported, run_jobs, monkeypatch
):
    monkeypatch.setattr(features, "AT_ONCE", 2)
    FeatureValues.objects.update(edition="older", value=b"other features")
    assert load_features(unarchived().order_by("pk"))["JESnumlines"].tolist() == [2, 3, 4]
    worker_started.send(None)
    run_jobs()
    assert all_are_current(3)


def test_the_histograms_follow_the_collection(imported, django_capture_on_commit_callbacks):
    assert counted() == 3
    make_melody("unannounced")
    assert counted() == 4
    with django_capture_on_commit_callbacks(execute=True):
        set_archived(MelodyRecord.objects.get(pk="AB"), True, by=make_person("Curator 1", CURATOR))
    assert counted() == 3


def test_a_large_collection_is_counted_by_one_job(imported, run_jobs, monkeypatch):
    monkeypatch.setattr(features, "AT_ONCE", 2)
    jobs = Job.objects.count()
    for _ in range(2):
        with pytest.raises(Waiting):
            collection_histograms()
    assert Job.objects.count() == jobs + 1
    run_jobs()
    assert counted() == 3
