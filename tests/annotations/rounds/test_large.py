"""A draft that counts as large is checked, opened and handed over by jobs."""

import pytest

from annotations.models import Assignment, Round
from annotations.rounds import dealing, drafts, readiness
from annotations.rounds.pages import rounds as pages
from annotations.scheme import VOLK_2008
from corpus.norms.operations import rename_norm
from groundwork.errors import Refused
from groundwork.roles import RATER
from tests.factories import make_melody, make_norm, make_person


@pytest.fixture
def draft(client, curator, monkeypatch):
    client.defaults["HTTP_ACCEPT"] = "text/html"
    for name in "LARGE", "SLOW":
        monkeypatch.setattr(readiness, name, 2)
    raters = [make_person(f"Rater {n}", RATER) for n in "AB"]
    round_ = drafts.save_draft(
        Round(), name="Big", scheme=VOLK_2008, norms=[make_norm()], raters=raters, by=curator
    )
    drafts.propose_comparisons(round_.pk)
    return round_


def page(client, draft):
    return client.get(f"/rounds/{draft.pk}/")


def act(client, draft, seen, action="open"):
    return client.post(f"/rounds/{draft.pk}/draft/", {"action": action, "seen": seen}, follow=True).text


def test_its_page_follows_the_collection(client, curator, draft, run_jobs):
    assert page(client, draft).context["obstacles"] == []
    rename_norm(draft.norms.get(), "Sun", by=curator)
    assert "Checking the draft" in page(client, draft).text
    run_jobs()
    assert "Changed: Star-1" in page(client, draft).text
    drafts.propose_comparisons(draft.pk)
    assert page(client, draft).context["obstacles"] == []


def test_its_page_moves_on_if_the_check_ends_meanwhile(client, curator, draft, run_jobs, monkeypatch):
    assert "Open the round" in page(client, draft).text
    rename_norm(draft.norms.get(), "Sun", by=curator)
    monkeypatch.setattr(pages, "summary", lambda _: {"jobs run": run_jobs()})
    text = page(client, draft).text
    assert ("Finished." in text, "data-job=" in text, "groundwork/jobs.js" in text) == (True, True, True)
    assert "Open the round" in page(client, draft).text


def test_it_opens_once_however_often_that_is_asked_or_run(client, draft, run_jobs):
    seen = page(client, draft).context["seen"]
    for _ in range(2):
        waiting = act(client, draft, seen)
        assert ("Opening “Big”" in waiting, "Open the round" in waiting) == (True, False)
    assert "is still going on" in act(client, draft, seen, "confirm")
    run_jobs()
    assert "The round is open. Its raters" in page(client, draft).text
    assert "The round is open." not in page(client, draft).text

    client.post(f"/rounds/{draft.pk}/raters/", {"rater": make_person("Rater C", RATER).pk})
    assert Assignment.objects.count() == 4
    run_jobs()
    assert Assignment.objects.count() == 6


def test_it_stays_a_draft_if_it_changes_before_the_jobs_turn(client, draft, run_jobs):
    act(client, draft, page(client, draft).context["seen"])
    make_melody("Star-9", norm=draft.norms.get())
    run_jobs()
    assert "have changed since this page was shown" in page(client, draft).text
    assert Round.objects.get().status == "draft"


def test_a_failure_halfway_leaves_nothing_and_it_opens_the_next_time(client, draft, run_jobs, monkeypatch):
    def fail(done, *_):
        if done:
            raise Refused("No room.")

    seen = page(client, draft).context["seen"]
    with monkeypatch.context() as patch:
        patch.setattr(dealing, "report_progress", fail)
        act(client, draft, seen)
        run_jobs()
    assert "nothing was changed. No room." in page(client, draft).text
    assert not Assignment.objects.exists()
    act(client, draft, seen)
    run_jobs()
    assert (Round.objects.get().status, Assignment.objects.count()) == ("open", 4)
