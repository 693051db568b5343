"""A round that counts as large gives the same pages as a small one, from what is stored."""

import pickle
import re

import numpy as np
import pytest

from annotations.measures.scores import round_scores
from annotations.models import Rating
from annotations.results import selection, sizes
from annotations.results.blocks import PAGES
from annotations.results.exclusions import leave_raters_out
from annotations.results.packing import PackedRatings
from annotations.results.selection import load_ratings
from annotations.rounds.closed_rounds import rename_round, set_round_aside
from annotations.rounds.stages import close_round
from annotations.statistics.ratings import COLUMNS
from groundwork.derived.memory import forget_all
from groundwork.errors import Refused
from groundwork.models import HeavyValue, Job
from groundwork.roles import RATER
from tests.factories import make_norm, make_person, make_round, rate_round

WAITS = "This is computed once and kept"


def value(work, dimension, line):
    return ("0", "1", "2", "NA", "2")[(work.pk + len(dimension) + (line or 0)) % 5]


@pytest.fixture
def rated(client, curator):
    client.defaults["HTTP_ACCEPT"] = "text/html"
    raters = [make_person(f"Rater {n}", RATER) for n in "ABC"]
    return rate_round(make_round([make_norm(), make_norm("Moon")], raters), value, close=False)


@pytest.fixture
def enlarge(monkeypatch):
    def enlarge():
        for name in "LARGE", "SLOW_TO_FETCH", "SLOW":
            monkeypatch.setattr(sizes, name, 10)
        forget_all()

    return enlarge


def content(client, address):
    page = client.get(address).text
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", page[page.index("<main") :])


def test_a_job_makes_the_same_pages_once_for_all_processes(
    client, curator, rated, enlarge, run_jobs, monkeypatch
):
    close_round(rated, by=curator)
    assert not Job.objects.exists()
    round_scores.refresh(rated)
    addresses = [
        *(f"/{name.replace('-', '/')}/" for name in (*PAGES, "results-items")),
        "/results/raters/?rater=Rater+B",
        f"/discussion/{rated.pk}/",
        f"/measures/rounds/{rated.pk}/",
        f"/measures/rounds/{rated.pk}/hybrid/",
    ]
    small = [content(client, address) for address in addresses]
    enlarge()
    assert WAITS in client.get("/results/").text
    for address in addresses:
        while WAITS in client.get(address).text:
            assert run_jobs()
    forget_all()
    monkeypatch.setattr(selection, "fetch_rounds", None)
    assert [content(client, address) for address in addresses] == small


def test_results_are_made_ahead_and_follow_each_change(client, curator, rated, enlarge, run_jobs):
    enlarge()
    assert not len(load_ratings([rated]))
    close_round(rated, by=curator)
    run_jobs()
    make_person("Newcomer", RATER)
    forget_all()
    assert "Rater C" in client.get("/results/raters/").text
    leave_raters_out(rated, ["Rater C"], "Careless", by=curator)
    assert WAITS in client.get("/results/raters/").text
    assert "1 rater is left out" in client.get("/api/tables/raters/", HTTP_ACCEPT="*/*").text
    rename_round(rated, "Renamed", by=curator)
    rated.raters.filter(username="Rater A").update(username="Rater Z")
    run_jobs()
    forget_all()
    page = client.get("/results/raters/").text
    assert ("Rater Z" in page, "Rater A" in page, "results of “Renamed”" in page) == (True, False, True)
    set_round_aside(rated, True, by=curator)
    assert "Rater Z" not in client.get("/results/raters/").text


def test_a_failed_job_stays_in_view_and_can_be_tried_again(
    client, curator, rated, enlarge, run_jobs, monkeypatch
):
    close_round(rated, by=curator)
    enlarge()

    def fail(*_):
        raise Refused("No room.")

    with monkeypatch.context() as patch:
        patch.setattr(selection, "fetch_rounds", fail)
        client.get("/results/")
        [job] = run_jobs()
    assert "No room." in client.get("/results/").text
    client.post(f"/jobs/{job.pk}/again/")
    run_jobs()
    assert "Moon" in client.get("/results/").text


def test_packing_loses_nothing(curator, rated):
    Rating.objects.filter(dimension="rhythm").delete()
    close_round(rated, by=curator)
    leave_raters_out(rated, ["Rater C"], "Careless", by=curator)
    ratings = load_ratings()
    read = pickle.loads(pickle.dumps(PackedRatings(ratings))).ratings
    assert len(read) < len(read.raw)
    for one, other in (ratings, read), (ratings.raw, read.raw):
        assert (one.comparisons, one.raters, one.scales) == (other.comparisons, other.raters, other.scales)
        for name in COLUMNS:
            np.testing.assert_array_equal(getattr(one, name), getattr(other, name), strict=True)
    assert HeavyValue.objects.count() == 1  # of a small round, only how large it is
