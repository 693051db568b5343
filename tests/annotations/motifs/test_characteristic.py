import csv

import pytest
from django.core.exceptions import PermissionDenied
from django.test import RequestFactory
from playwright.sync_api import expect

from annotations.models import Motif
from annotations.rounds.stages import close_round
from corpus.models import MelodyRecord, Norm
from groundwork.jobs.worker import run_jobs
from groundwork.roles import CURATOR, RESEARCHER, ROLES
from similarity.aligned.marking import marks_for
from similarity.motifs.found import motifs_of
from tests.caller import Caller
from tests.factories import make_melody, make_person, make_round, rate_round
from tests.similarity.characteristic.test_motifs import collection


def planted():
    """The best motif is in four of the norm's five melodies, and in `stray`."""
    texts, _, norms = collection()
    norm = Norm.objects.create(name="Own <b>")
    for name in ("stray", *norms, *(f"other-{n}" for n in range(10))):
        make_melody(name, texts[name], norm if name in norms else None)
    norm.reference_id = "own-0"
    norm.save()
    return norm


def mark(round_, name):
    """The planted notes."""
    assignment = round_.comparisons.first().assignments.get()
    places = {"reference_first": 4, "reference_last": 7, "variant_first": 4, "variant_last": 7}
    Motif.objects.create(assignment=assignment, name=name, **places)


@pytest.fixture
def norm(db):
    return planted()


def test_a_job_finds_them_and_they_follow_the_norm_and_the_collection(norm, researcher_api):
    api, address = researcher_api, f"characteristic-motifs/?norm={norm.pk}"
    holders = {"address": "characteristic-motifs/melodies/", "norm": norm.pk, "motif": "m1"}

    def counts():
        api.error(503, address)
        run_jobs()
        best = api.ok(address)["results"][0]
        return [best[name] for name in ("inside", "members", "outside", "others")]

    assert counts() == [4, 5, 1, 11]
    assert api.column("melody", **holders) == ["own-0", "own-1", "own-2", "own-3"]
    assert api.column("melody", **holders, q="own-2") == ["own-2"]
    assert api.column("melody", **holders, side="outside") == ["stray"]
    assert "no motif M99" in api.error(404, **holders | {"motif": "M99"})
    assert api.column("motif", "characteristic-motifs/occurrences/", norm=norm.pk).count("M1") == 4

    MelodyRecord.objects.filter(pk="other-0").update(norm=Norm.objects.create(name="Another"))
    assert motifs_of.is_current(norm), "Sorting other melodies changes nothing here."
    MelodyRecord.objects.filter(pk="stray").update(norm=norm)
    assert counts() == [5, 6, 0, 10]
    MelodyRecord.objects.filter(pk="own-1").update(archived=True, norm=None)
    assert counts() == [4, 5, 0, 10]


def test_a_rater_of_an_open_round_sees_none_and_nobody_sees_what_was_marked_in_it(norm, client, researcher):
    person = make_person("Curator and rater", *ROLES)
    round_ = rate_round(make_round([norm], [person], name="Stage 1"), close=False)
    mark(round_, "zigzag")
    motifs_of.refresh(norm)
    page, api = f"/norms/{norm.pk}/characteristic/", Caller(person)
    addresses = [page, f"{page}M1/", f"{page}?download=occurrences.csv", f"{page}M1/?download=inside.csv"]
    calls = ["?", "occurrences/?", "melodies/?motif=M1&"]
    request = RequestFactory().get("/?motif=M1")
    request.user = person

    assert "4 of 5 in this norm" in client.get(page).text
    assert "zigzag" not in client.get(page).text
    client.force_login(person)
    for address in addresses:
        response = client.get(address)
        assert response.status_code == 403
        assert "open round “Stage 1”" in response.text
    for call in calls:
        assert "open round" in api.error(403, f"characteristic-motifs/{call}norm={norm.pk}")
    with pytest.raises(PermissionDenied):
        marks_for(request, norm)
    aligned = client.get(f"/norms/{norm.pk}/aligned/").text
    assert ("Mark motifs" in aligned, page in aligned) == (False, False)

    close_round(round_, by=person)
    aligned = client.get(f"/norms/{norm.pk}/aligned/").text
    assert ("Mark motifs" in aligned, page in aligned) == (True, True)
    assert "People marked these notes as" in client.get(page).text
    assert "zigzag" in client.get(page).text
    rows = list(csv.DictReader(client.get(addresses[3]).text.lstrip("\ufeff").splitlines()))
    assert [(row["melody"], int(row["first"]), int(row["last"]), "M1", 0) for row in rows] == marks_for(
        request, norm
    )
    assert len(rows) == 4
    assert "no motif M99" in client.get(f"/norms/{norm.pk}/aligned/?motif=M99").text
    best = client.get(f"/norms/{norm.pk}/aligned/?motif=best").text
    assert best.count('class="mark"') == sum(len(one.occurrences) for one in motifs_of(norm).motifs[:6])


def test_a_norm_without_motifs_says_why(db, client, researcher):
    norm = Norm.objects.create(name="Empty")
    motifs_of.refresh(norm)
    assert "needs at least two" in client.get(f"/norms/{norm.pk}/characteristic/").text


def test_the_page_marks_and_plays_a_motif_and_each_count_leads_to_its_melodies(page, sign_in):
    norm = planted()
    motifs_of.refresh(norm)
    sign_in(page, make_person("Researcher 1", RESEARCHER, CURATOR))
    page.goto(f"/norms/{norm.pk}/characteristic/")
    card = page.locator("#M1")
    expect(card.locator("rect.motif")).to_have_count(1)
    card.get_by_role("button", name="Motif").press("Enter")
    expect(card.locator(".sounding")).to_have_attribute("data-note", "5")
    card.get_by_role("link", name="1 of 11 elsewhere").click()
    expect(page.locator(".holder")).to_contain_text(["stray"])
    expect(page.locator(".holder rect.motif")).to_have_count(1)
    page.get_by_role("link", name="4 of 5 in this norm").click()
    expect(page.locator(".holder")).to_have_count(4)
