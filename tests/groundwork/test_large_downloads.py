from datetime import timedelta

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from groundwork.models import Job, StoredFile
from groundwork.pages import downloads
from groundwork.roles import CURATOR, RATER, set_roles
from similarity.aligned import pages as aligned
from tests.factories import make_norm, make_person

ADDRESS = "/melodies/?q=&download=melodies.csv"


@pytest.fixture
def norm(client, curator, monkeypatch):
    """Every table is large, and the client is a browser."""
    client.defaults["HTTP_ACCEPT"] = "text/html"
    monkeypatch.setattr(downloads, "MOST_CELLS_IN_A_REQUEST", dict.fromkeys(["csv", "zip", "tex", "xlsx"], 1))
    return make_norm("Stér")


@pytest.mark.parametrize("name", ["melodies.csv", "melodies.xlsx", "melodies.tex", "alignment.svg"])
def test_the_job_makes_the_file_that_a_script_gets_at_once(client, norm, run_jobs, monkeypatch, name):
    monkeypatch.setattr(aligned, "MOST_DRAWN_AT_ONCE", 1)
    address = (
        f"/melodies/?download={name}" if "melodies" in name else f"/norms/{norm.pk}/aligned/?download={name}"
    )
    at_once = client.get(address, HTTP_ACCEPT="*/*")
    ready = client.get(address).url
    assert client.get(address).url == ready
    assert "Waiting for its turn" in (waiting := client.get(ready)).text
    assert f"Making {name}" in client.get("/jobs/").text
    assert (waiting.status_code, len(run_jobs())) == (409, 1)
    made = client.get(ready)
    assert made.getvalue() == at_once.getvalue()
    assert all(made[header] == at_once[header] for header in ("Content-Disposition", "Content-Type"))


def test_only_the_person_who_asked_can_fetch_it_and_only_for_a_day(client, curator, norm, run_jobs):
    ready = client.get(ADDRESS).url
    run_jobs()
    client.force_login(make_person("Colleague", CURATOR))
    assert "That download is not here" in client.get(f"{ADDRESS}&made=earlier").text
    client.force_login(curator)
    set_roles(curator, [RATER])
    assert client.get(ready).status_code == 403
    set_roles(curator, [CURATOR])
    StoredFile.objects.update(kept_until=timezone.now())
    assert "That download is not here" in client.get(ready).text


@pytest.mark.parametrize("fetched", [True, False])
def test_an_earlier_file_is_not_taken_for_the_present_one(client, norm, run_jobs, fetched):
    ready = client.get(ADDRESS).url
    run_jobs()
    if fetched:
        client.get(ready)
    else:
        DBTaskResult.objects.update(finished_at=timezone.now() - timedelta(minutes=3))
    make_norm("Moon")
    assert "has none of the changes since then" in client.get(ready).text
    assert b"Moon" not in client.get(f"{ADDRESS}&made=earlier").getvalue()
    assert client.get(ADDRESS, follow=True).status_code == 409
    run_jobs()
    assert b"Moon" in client.get(ready).getvalue()


def test_the_job_has_no_more_rights_than_the_person_and_can_be_run_again(client, curator, norm, run_jobs):
    ready = client.get(ADDRESS).url
    set_roles(curator, [RATER])
    assert "The page has changed" in run_jobs()[0].error
    assert not StoredFile.objects.exists()
    set_roles(curator, [CURATOR])
    assert "Make it again" in client.get(ready).text
    client.get(ADDRESS)
    run_jobs()
    assert (Job.objects.count(), "Stér-2" in client.get(ready).getvalue().decode()) == (2, True)
