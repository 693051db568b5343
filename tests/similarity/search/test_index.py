import numpy as np
import pytest

from corpus.melodies.versions import set_archived, set_lines
from corpus.models import MelodyRecord, Norm
from groundwork.derived.values import catch_up
from similarity.alignment import fragment_bounds, fragment_kernel, kernel, shifts
from similarity.alignment.fragments import Fragment
from similarity.alignment.pairing import pair_lines
from similarity.matching import kernels as matching
from similarity.measures import MEASURES
from similarity.measures.warm_up import warm_up
from similarity.models import EncodedMelody, NeighbourList, WrittenNotes
from similarity.search import held, index_building
from similarity.search.fragments import search_fragments
from similarity.search.index import index_status, search_index
from similarity.search.relatives import find_relatives, relatives_of, suggest_norms
from tests.factories import make_melody
from tests.similarity.alignment.tunes import tune

pytestmark = pytest.mark.django_db


def add(families, variants=range(3)):
    return [make_melody(f"{seed}-{n}", tune(seed, n)) for seed in families for n in variants]


def ids(results):
    return [result.record.pk for result in results]


def stored():
    return {pk: bytes(packed) for pk, packed in NeighbourList.objects.values_list("pk", "value")}


def rebuilt():
    NeighbourList.objects.all().delete()
    search_index.refresh()
    return stored()


def test_the_index_gives_the_scores_of_the_family_measure():
    records = add(range(40))
    search_index.refresh()
    expected = (
        MEASURES["family"].prepare([record.current.melody for record in records]).block(np.array([7]))[0]
    )
    found = find_relatives(records[7], limit=200)
    assert set(ids(found)[:2]) == {"2-0", "2-2"}
    assert len(found) == 96
    assert [one.score for one in found] == pytest.approx(
        [expected[records.index(one.record)] for one in found]
    )


def test_search_works_before_the_index_is_built():
    records = add(range(5))
    assert not index_status().complete
    assert set(ids(find_relatives(records[0], 2))) == {"0-1", "0-2"}
    assert ids(search_fragments([Fragment.of(records[3].current.melody, 0, 20)]))[0] == "1-0"


def test_a_melody_is_found_before_the_job_has_reached_it():
    first, *_ = add(range(5), [0])
    search_index.refresh()
    add([0], [1])
    assert ids(find_relatives(first, 1)) == ["0-1"]


def test_adding_a_melody_links_only_that_one_and_equals_a_rebuild():
    add(range(25))
    search_index.refresh()
    add([3], [9])
    assert search_index.refresh()["linked"] == 1
    assert stored() == rebuilt()
    assert search_index.refresh()["linked"] == 0


def test_an_archived_melody_never_appears_and_returns_when_restored(run_jobs):
    query, archived, *_ = add(range(25))
    fragment = Fragment.of(archived.current.melody, 0, 15)
    search_index.refresh()
    assert "0-1" in ids(search_fragments([fragment]))
    before = stored()
    set_archived(archived, True, by=None)
    for _ in range(2):
        assert "0-1" not in ids(find_relatives(query, 100)) + ids(search_fragments([fragment]))
        assert ids(find_relatives(query, 1)) == ["0-2"]
        search_index.refresh()
    assert set(ids(find_relatives(archived, 2))) == {"0-0", "0-2"}
    assert stored() == rebuilt()
    set_archived(archived, False, by=None)
    search_index.refresh()
    assert stored() == before


def test_a_line_edit_queues_the_job_and_hides_the_old_version(run_jobs, django_capture_on_commit_callbacks):
    query, edited, *_ = add(range(3))
    search_index.refresh()
    with django_capture_on_commit_callbacks(execute=True):
        set_lines(edited.current, [10], by=None)
    assert not index_status().complete
    for _ in range(2):
        versions = [one.record.current.number for one in find_relatives(query) if one.record == edited]
        assert versions == [2]
        run_jobs()
    assert index_status().complete
    assert search_index() == {"linked": 9, "melodies": 9}


def test_an_interrupted_job_resumes_from_what_it_saved(monkeypatch):
    add(range(70), range(2))
    link = index_building.link_melodies

    def interrupted(*arguments, **options):
        yield next(link(*arguments, **options))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(index_building, "SECONDS_BETWEEN_SAVES", -1)
        patch.setattr(index_building, "link_melodies", interrupted)
        with pytest.raises(KeyboardInterrupt):
            search_index.refresh()
    assert search_index.refresh()["linked"] == 140 - 128
    assert stored() == rebuilt()


def test_a_starting_worker_rebuilds_an_index_of_other_weights(run_jobs):
    records = add(range(3))
    search_index.refresh()
    before = stored()
    EncodedMelody.objects.update(edition="earlier", value=b"")
    NeighbourList.objects.update(edition="earlier", value=b"")
    assert set(ids(find_relatives(records[0], 2))) == {"0-1", "0-2"}
    catch_up()
    run_jobs()
    assert stored() == before


def test_a_starting_worker_makes_the_written_notes_that_an_index_lacks(run_jobs):
    records = add(range(3))
    search_index.refresh()
    WrittenNotes.objects.update(edition="earlier", value=b"")
    catch_up()
    run_jobs()
    assert len(WrittenNotes.objects.exclude(value=b"")) == len(records)


def test_the_status_shows_the_running_job_and_not_the_one_behind_it():
    running = search_index.start()
    running.task.status = "RUNNING"
    running.task.save()
    assert search_index.start() != running
    assert index_status().job == running


def test_a_request_makes_only_so_many_encodings(monkeypatch):
    add(range(3))
    monkeypatch.setattr(held, "MOST_IN_A_REQUEST", 4)
    assert [len(held.held_melodies().current) for _ in range(3)] == [4, 8, 9]


def test_an_empty_collection_and_one_of_a_single_melody():
    assert search_index.refresh()["linked"] == 0
    assert search_fragments([Fragment([60, 62, 64])]) == relatives_of([]) == suggest_norms([]) == []
    (only,) = add([0], [0])
    for _ in range(2):
        assert find_relatives(only) == []
        assert suggest_norms([only]) == [([], 1)]
        search_index.refresh()


def test_norms_are_suggested_in_a_fixed_number_of_queries(django_assert_max_num_queries):
    add(range(12))
    for seed in range(12):
        MelodyRecord.objects.filter(pk__startswith=f"{seed}-").update(norm=Norm.objects.create(name=seed))
    unsorted = add([*range(8), 99], [5])
    search_index.refresh()
    with django_assert_max_num_queries(7):
        *known, stranger = suggest_norms(unsorted)
    assert [one.norms[0].norm.name for one in known] == [str(seed) for seed in range(8)]
    assert all(one.norms[0].confidence > 0.8 and one.no_norm < 0.2 for one in known)
    assert known[0].norms[0].nearest.pk.startswith("0-")
    assert all(stranger.no_norm > one.confidence for one in stranger.norms)
    assert not MelodyRecord.objects.filter(pk__endswith="-5", norm__isnull=False).exists()


def test_searching_needs_no_code_that_warming_up_has_not_compiled():
    warm_up()
    kernels = (
        kernel.score,
        matching.log_odds,
        matching.likely_matches,
        matching.best_chain,
        kernel.own_scores,
        shifts.likeliest_shifts,
    )
    kernels += fragment_kernel.best_scores, fragment_kernel.match, fragment_bounds.best_bytes
    compiled = [one.signatures for one in kernels]
    query, other, *_ = add(range(6))
    find_relatives(query)
    search_index.refresh()
    assert search_fragments([Fragment.of(query.current.melody, 0, 9)])
    pair_lines(query.current.melody, other.current.melody)
    assert [one.signatures for one in kernels] == compiled
    assert list(map(len, compiled)) == [1, 1, 1, 1, 1, 1, 1, 1, 1]
