from collections import Counter

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from annotations.domain import assignments, drafts, rounds
from annotations.models import Rating, Round
from annotations.scheme import VOLK_2008, Scheme
from corpus.domain.versions import set_lines
from corpus.errors import Refused
from corpus.models import MelodyRecord, Norm
from corpus.roles import CURATOR, RATER
from tests.factories import kern, make_melody, make_norm, make_person, rate_round


@pytest.fixture
def curator(db):
    return make_person("Curator", CURATOR)


@pytest.fixture
def raters(db):
    return [make_person(f"Rater {n}", RATER) for n in range(1, 5)]


@pytest.fixture
def draft(curator, raters):
    def draft(*norms, scheme=VOLK_2008, **options):
        options = {"name": "Stage 1", "raters": raters} | options
        round_ = drafts.save_draft(Round(), scheme=scheme, norms=norms, by=curator, **options)
        drafts.propose_comparisons(round_.pk)
        return round_

    return draft


def shares(round_):
    work = assignments.in_round(round_)
    per_rater, per_comparison = (
        Counter(work.values_list(field, flat=True)) for field in ("rater", "comparison")
    )
    return sorted(per_rater.values()), set(per_comparison.values())


def test_lines_are_paired_by_likeness(draft):
    round_ = draft(make_norm(forms=("ABCD", "abCDCD")))
    assert round_.comparisons.get().pairing == [1, 2, 3, 4, 3, 4]


def test_only_a_curator_opens_a_round(draft, raters):
    with pytest.raises(PermissionDenied):
        rounds.open_round(draft(make_norm()), by=raters[0])


def test_a_scheme_rates_something(draft):
    with pytest.raises(Refused, match="at least one"):
        draft(make_norm(), scheme=Scheme((), ()))


def test_a_norm_without_a_reference_holds_the_round_up(draft, curator):
    round_ = draft(make_norm(), Norm.objects.create(name="Leaderless"))
    with pytest.raises(Refused, match="reference melody for Leaderless"):
        rounds.open_round(round_, by=curator)


def test_norms_without_a_reference_can_take_their_most_typical_melody(draft, curator, run_jobs):
    chosen, unchosen = make_norm("Moon", ("DD", "AB", "aB")), make_norm("Star", ("aB", "AB", "Ab"))
    alone, empty = make_norm("Sun", ("CD",)), Norm.objects.create(name="Void")
    Norm.objects.exclude(pk=chosen.pk).update(reference=None)
    round_ = draft(chosen, unchosen, alone, empty)
    job = drafts.queue_references(round_, by=curator)
    assert drafts.latest_preparation(round_) == job
    run_jobs()
    assert dict(Norm.objects.values_list("name", "reference")) == {
        "Moon": "Moon-0",
        "Star": "Star-1",
        "Sun": "Sun-0",
        "Void": None,
    }
    assert round_.comparisons.count() == 4
    assert rounds.obstacles(round_) == ["Choose a reference melody for Void."]


def test_a_draft_that_is_out_of_date_is_updated_first_and_keeps_its_review(draft, curator):
    norm = make_norm(forms=("AB", "aB"))
    round_ = draft(norm)
    drafts.review_comparison(round_.comparisons.get(), [2, 2], 5, by=curator)
    make_melody("Late", kern("Ab"), norm)
    with pytest.raises(Refused, match="Update them"):
        rounds.open_round(round_, by=curator)
    drafts.propose_comparisons(round_.pk)
    rounds.open_round(round_, by=curator)
    proposed = round_.comparisons.order_by("pk").values_list("pairing", "transposition")
    assert list(proposed) == [([2, 2], 5), ([1, 2], 0)]


def test_a_review_of_a_comparison_that_has_just_gone_is_refused(draft, curator):
    round_ = draft(make_norm(forms=("AB", "aB")))
    seen = round_.comparisons.get()
    set_lines(seen.variant, [3], by=curator)
    drafts.propose_comparisons(round_.pk)
    with pytest.raises(Refused, match="no longer has this comparison"):
        drafts.review_comparison(seen, [2, 2], 0, by=curator)


def test_a_draft_that_has_just_been_deleted_is_refused(draft, curator):
    round_ = draft(make_norm())
    drafts.delete_draft(Round.objects.get(), by=curator)
    with pytest.raises(Refused, match="deleted by someone else"):
        rounds.open_round(round_, by=curator)


def test_proposed_lines_are_confirmed_first(draft, curator):
    norm = make_norm(forms=("AB",))
    make_melody("Unmarked", kern("aB").replace("{", "").replace("}", ""), norm)
    round_ = draft(norm)
    with pytest.raises(Refused, match="lines of 1 melody are only proposed"):
        rounds.open_round(round_, by=curator)
    drafts.confirm_proposed_lines(round_, by=curator)
    drafts.propose_comparisons(round_.pk)
    rounds.open_round(round_, by=curator)
    assert not round_.comparisons.get().variant.lines_proposed


def test_later_changes_leave_an_open_round_as_it_was(draft, curator):
    round_ = draft(make_norm(forms=("AB", "aB")))
    rounds.open_round(round_, by=curator)
    set_lines(MelodyRecord.objects.get(pk="Star-1").current, [3, 6, 9], by=curator)
    Norm.objects.update(name="Renamed")
    drafts.propose_comparisons(round_.pk)
    comparison = round_.comparisons.get()
    assert (comparison.norm_name, comparison.variant.line_count) == ("Star", 2)


def test_each_rater_has_an_order_of_their_own_with_norms_together(draft, curator, raters):
    rounds.open_round(draft(make_norm("One", "A" * 6), make_norm("Two", "B" * 6)), by=curator)
    orders = [
        tuple(rater.assignments.order_by("position").values_list("comparison__variant__record", flat=True))
        for rater in raters
    ]
    assert len(set(orders)) == 4
    assert all(len({name[:3] for name in order[:5]}) == 1 for order in orders)


@pytest.mark.parametrize(("k", "before", "after"), [(3, [7, 7, 8, 8], [6] * 5), (None, [10] * 4, [10] * 5)])
def test_work_is_shared_evenly_also_with_a_newcomer(draft, curator, k, before, after):
    round_ = draft(make_norm(forms="A" * 11), raters_per_comparison=k)
    rounds.open_round(round_, by=curator)
    assert shares(round_) == (before, {k or 4})
    assignments.add_rater(round_, make_person("Newcomer", RATER), by=curator)
    assert shares(round_) == (after, {k or 5})


def test_a_replacement_takes_over_what_is_not_submitted(draft, curator, raters):
    round_ = draft(make_norm(), raters=raters[:1])
    rounds.open_round(round_, by=curator)
    rate_round(round_, close=False)
    count = Rating.objects.count()
    raters[0].assignments.filter(position=1).update(submitted_at=None, touched_at=timezone.now())
    assignments.replace_rater(round_, raters[0], raters[1], by=curator)
    assert shares(round_) == ([1, 1], {1})
    assert Rating.objects.count() == count


def test_closing_is_final(draft, curator):
    round_ = draft(make_norm())
    rounds.open_round(round_, by=curator)
    rounds.close_round(round_, by=curator)
    with pytest.raises(Refused, match="already closed"):
        rounds.open_round(round_, by=curator)
