"""Two requests at the same moment. The first is held in mid-transaction until the second waits for it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from uuid import uuid4

import pytest
from django.db import connection, transaction

from annotations.models import Rating, Round
from annotations.rating import saving
from annotations.rounds import assignments, drafts, locks, stages
from annotations.scheme import VOLK_2008
from corpus.melodies.storing import changing_collection
from corpus.norms.operations import merge_norms
from groundwork.roles import CURATOR, RATER
from testbed.sites import wait_for
from tests.factories import make_norm, make_person, make_round


@pytest.fixture
def round_(transactional_db):
    return make_round([make_norm()], [make_person(f"Rater {n}", RATER) for n in (1, 2)])


@pytest.fixture
def curator(round_):
    return make_person("Curator", CURATOR)


def save(assignment, name, value):
    [outcome], _ = saving.save_answers(
        assignment.pk, [saving.Edit(uuid4(), name, value)], by=assignment.rater
    )
    return outcome


def waiting():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_stat_clear_snapshot()")
        cursor.execute(
            "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )
        return cursor.rowcount


@contextmanager
def other_requests():
    """Gives a function that starts a request, and returns once that waits for a lock or has ended."""

    def request(function):
        try:
            return function()
        finally:
            connection.close()

    def start(function):
        before, future = waiting(), pool.submit(request, function)
        wait_for(lambda: future.done() or waiting() > before)
        return future

    with ThreadPoolExecutor(2) as pool:
        yield start


def test_closing_waits_for_an_edit_under_way_and_later_ones_cannot_keep_it_waiting(round_, curator):
    mine, theirs = assignments.in_round(round_).order_by("pk")[:2]
    with other_requests() as start, saving.editing(mine.pk, by=mine.rater) as sheet:
        sheet.write("contour", "2")
        sheet.save()
        start(lambda: stages.close_round(round_, by=curator))
        late = start(lambda: save(theirs, "contour", "0"))
    assert late.result()[1:] == ("refused", saving.CLOSED)
    assert [one.value for one in Rating.objects.disclosed()] == ["2"]


@pytest.mark.parametrize("other", ["the rater's other tab", "a curator who adds a rater"])
def test_a_mode_reaches_the_raters_other_comparisons_without_a_deadlock(round_, curator, monkeypatch, other):
    first, second = round_.raters.first().assignments.order_by("pk")
    newcomer, requests = make_person("Rater 3", RATER), []
    for assignment in (first, second):
        save(assignment, "variant_mode", "major")
    apply = saving.follow_modes

    def interfere(*arguments):
        if "tab" in other:
            requests.append(start(lambda: save(first, "contour", "1")))
        else:
            requests.append(start(lambda: assignments.change_raters(round_, rater=newcomer, by=curator)))
        return apply(*arguments)

    monkeypatch.setattr(saving, "follow_modes", interfere)
    with other_requests() as start:
        assert save(second, "reference_mode", "major").status == "saved"
    requests[0].result()
    assert first.ratings.get(dimension="mode").value == "2"


def test_merging_a_drafts_norms_does_not_deadlock_with_confirming_its_lines(curator):
    one, other = make_norm("One"), make_norm("Other")
    draft = drafts.save_draft(Round(), name="Draft", scheme=VOLK_2008, norms=[one], raters=[], by=curator)
    with other_requests() as start, transaction.atomic():
        locks.hold_round(draft, Round.Status.DRAFT)
        merging = start(lambda: merge_norms(one, other, by=curator))
        with changing_collection(curator):
            pass
    merging.result()
    assert draft.norms.get() == other
