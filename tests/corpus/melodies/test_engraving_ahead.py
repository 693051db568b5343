from corpus.melodies import engraving, engraving_ahead
from corpus.melodies.derived import music
from corpus.models import Engraving
from groundwork.derived.values import catch_up, follow_change
from groundwork.jobs import background, enqueue, hour_passed, worker
from groundwork.models import Job
from tests.factories import make_norm


@background("count engravings")
def count_engravings():
    return Engraving.objects.count()


def test_no_page_has_to_engrave_a_melody_once_the_job_has_run(db, run_jobs, monkeypatch):
    norm = make_norm()
    follow_change(music)
    run_jobs()
    monkeypatch.delattr(engraving, "engrave_lines")
    assert [len(engraving.staves(record.current)) for record in norm.melodies.all()] == [2, 2, 2]
    catch_up()
    assert not Job.objects.unfinished().exists()
    monkeypatch.undo()
    Engraving.objects.all().delete()  # as after restoring a backup
    catch_up()
    run_jobs()
    assert count_engravings() == 3


def test_a_change_that_nobody_followed_is_caught_up_within_the_hour(db, run_jobs):
    make_norm()
    hour_passed.send(None)
    run_jobs()
    assert count_engravings() == 3
    hour_passed.send(None)
    assert not Job.objects.unfinished().exists()


def test_a_job_that_failed_is_not_started_again_every_hour(db, monkeypatch):
    make_norm()
    monkeypatch.delattr(engraving, "engrave_lines")
    hour_passed.send(None)
    assert any(job.error for job in worker.run_jobs())
    hour_passed.send(None)
    assert not Job.objects.unfinished().exists()


def test_the_job_makes_way_for_another_and_then_finishes(db, run_jobs, monkeypatch):
    monkeypatch.setattr(engraving_ahead, "BATCH", 1)
    make_norm()
    engraving_ahead.engrave_collection.start()
    other = enqueue(count_engravings, title="Counting", long=True)
    run_jobs()
    assert (Job.objects.get(pk=other.pk).result, count_engravings()) == (1, 3)
