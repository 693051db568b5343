"""The one filter: what it finds, and that every page and call finds the same."""

import csv
from itertools import combinations

import pytest
from django.utils.http import urlencode
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from annotations.models import Round
from annotations.rounds.drafts import save_draft
from annotations.scheme import VOLK_2008
from corpus.fields.conditions import read_condition
from corpus.melodies import search
from corpus.melodies.listing import Sort, count_melodies, ordered_ids
from corpus.melodies.search import select_melodies
from corpus.models import Field, FieldValue, MelodyRecord
from corpus.norms.operations import create_norm, rename_norm
from groundwork.jobs.worker import run_jobs
from groundwork.roles import CURATOR, RATER
from similarity.features import compute_features
from similarity.features.discrimination import discriminate
from tests.corpus.collection import listed
from tests.corpus.melodies.catalogued import make_catalogued
from tests.factories import make_person, make_round


@pytest.fixture
def star(db):
    return make_catalogued()


def address(**query):
    return urlencode(query, doseq=True)


def test_conditions_find_their_melodies(researcher_api, star):
    for conditions, found in {
        ("place = odessa",): ["Star-0", "Star-1"],
        ("Place~odes",): ["m2", "Star-0", "Star-1"],
        ("Place~<B> near",): ["m2"],
        ("Place~%",): [],
        ("Place=Odessa", "Place=Kyiv"): ["Star-0", "Star-1", "Star-2"],
        ("Place!=Odessa", "Place!=Kyiv"): ["m2", "m10", "m11"],
        ("Place=",): ["m10", "m11"],
        ("Place=-", "Place=Kyiv"): ["m10", "m11", "Star-2"],
        ("Place!=", "Age="): ["m2"],
        ("Date=1935",): ["Star-1"],
        ("Date=1925..1930",): ["m10", "Star-0"],
        ("Date=..11.3.1935", "Date!=19th century"): ["m10", "Star-0"],
        ("Date=1930..", "Place=Odessa", "Age=9"): ["Star-0"],
        ("Date=Spring",): ["m2"],
        ("Age=9.5..70,5",): ["Star-1", "Star-2"],
    }.items():
        assert researcher_api.column("id", "melodies/", where=conditions) == found, conditions
    assert researcher_api.column("id", "melodies/", collection="dances", norm=star.pk) == ["Star-2"]


def test_words_are_found_in_fields_but_not_by_raters(researcher_api, client, star):
    assert researcher_api.column("id", "melodies/", q="kyiv star") == ["Star-2"]
    client.force_login(rater := make_person("Rater 1", RATER))
    own = f"/rate/round/{make_round([star], [rater]).pk}/"
    assert [len(client.get(own, {"q": words}).context["rows"]) for words in ("star", "kyiv")] == [2, 0]


def test_a_rare_pair_of_letters_is_found_in_fields_before_any_sign(star, monkeypatch):
    monkeypatch.setattr(search, "_is_rare", lambda term: True)
    value = FieldValue.objects.filter(record="Star-2", field__name="Place")
    for key, found in {"azq": 1, "zqa": 1, "zq, a": 1, "zq%": 1, "zqж": 1, "z q": 0}.items():
        value.update(key=key)
        assert select_melodies(False, q="zq").count() == found, key


VALUES = {
    "Place": ("=Odessa", "=Kyiv", "!=Odessa"),
    "Date": ("=1930..", "=spring", "!=1920s"),
    "Age": ("=9", "=..10", "!=70.5"),
}
CONDITIONS = st.sampled_from(["Place", "Date", "Age"]).flatmap(
    lambda name: st.sampled_from([f"{name}{test}" for test in ("=", "!=", "~9", "~o", *VALUES[name])])
)


def test_counts_and_sorted_lists_agree_with_the_filter(star):
    MelodyRecord.objects.filter(pk="Star-1").update(archived=True)
    fields = list(Field.objects.all())

    @settings(max_examples=20)
    @given(st.lists(CONDITIONS, max_size=4), st.sampled_from(fields))
    def check(texts, field):
        filters = {
            "archived": False,
            "duplicates": False,
            "where": tuple(read_condition(t, fields) for t in texts),
        }
        found = sorted(select_melodies(**filters).values_list("pk", flat=True))
        assert count_melodies(**filters) == len(found)
        assert sorted(ordered_ids(Sort(field), **filters)) == found

    check()


def test_a_list_sorted_by_norm_follows_a_new_name(client, curator, star):
    other, _ = create_norm("Sun", ["m2"], by=curator)
    assert listed(client, "sort=norm")[0] == "Star-0"
    rename_norm(other, "Moon", by=curator)
    assert listed(client, "sort=norm")[0] == "m2"


def test_a_wrong_filter_is_refused_with_its_cause(researcher_api, client, curator, star):
    for query, cause in {
        "where=Town=Odessa": "no field “Town”. The fields are “Place”, “Date”, “Age”",
        "where=Odessa": "Write FIELD=VALUE",
        "where=Date=winter": "Date is a date, and “winter” is not",
        "where=Age=10..9": "ends before it begins",
        "where=Date=..": "at least one end",
        "where=Place~": "Give some words",
        "collection=Songs": "no collection “Songs”",
        "sort=-Town": "no column “Town”",
    }.items():
        assert cause in researcher_api.error(400, f"melodies/?{query}")
    assert "Date is a date" in client.get("/melodies/?where=Date=winter").text
    assert client.get("/filter/?where=Date=winter").json()["error"].startswith("Date is a date")


def test_an_address_outlasts_a_new_name_and_follows_changes(researcher_api, star):
    def count():
        return researcher_api.ok("melodies/", where="Place=Odessa")["count"]

    assert count() == 2
    Field.objects.filter(name="Place").update(name="a=b", earlier_names=["Place"])
    assert researcher_api.column("id", "melodies/", where="a=b=Kyiv") == ["Star-2"]
    FieldValue.objects.filter(record="Star-0").update(text="", key="")
    assert count() == 1
    MelodyRecord.objects.filter(pk="Star-1").update(archived=True)
    assert count() == 0


def test_lists_are_sorted_by_type_with_the_unknown_last(researcher_api, star):
    for sort, order in {
        "Date": "Star-2 m10 Star-0 Star-1 m2 m11",
        "-date": "Star-1 Star-0 m10 Star-2 m2 m11",
        "Place": "Star-2 m2 Star-0 Star-1 m10 m11",
        "-title": "m2 m10 m11 Star-0 Star-1 Star-2",
        "norm": "Star-0 Star-1 Star-2 m2 m10 m11",
        "-melody": "Star-2 Star-1 Star-0 m11 m10 m2",
    }.items():
        assert researcher_api.column("id", "melodies/", sort=sort) == order.split(), sort
    assert researcher_api.column("id", "melodies/", sort="-Age", norm=star.pk) == [
        "Star-2",
        "Star-1",
        "Star-0",
    ]
    ids = ordered_ids(Sort(Field.objects.get(name="Date")), duplicates=False)
    whole = list(ids)
    for start, stop in combinations(range(8), 2):
        assert ids[start:stop] == whole[start:stop]


def test_the_page_its_download_and_the_call_give_one_table(researcher_api, client, curator, star):
    query = address(where="Place~odes", sort="-Date")
    assert listed(client, query) == ["Star-1", "Star-0", "m2"]
    download = client.get(f"/melodies/?{query}&download=melodies.csv").text
    assert download == researcher_api.get(f"/api/melodies/?{query}&format=csv").text
    assert download.splitlines()[::3] == [
        "melody,norm,reference,title,notes,lines,collection,Place,Date,Age",
        f"m2,,,Zon,{MelodyRecord.objects.get(pk='m2').current.note_count},2,Dances,Near Odessa <b>,spring,",
    ]
    assert client.get("/norms/?download=norms.csv").text == researcher_api.get("/api/norms/?format=csv").text
    melody = researcher_api.ok("melodies/m2/")
    assert (melody["collection"], melody["fields"]) == (
        "Dances",
        {"Place": "Near Odessa <b>", "Date": "spring"},
    )
    page = client.get("/melodies/?" + address(where="Place~<b>")).text
    assert "Near Odessa &lt;b&gt;" in page
    assert "<b>" not in page


def test_chosen_columns_are_kept_and_a_filtered_one_is_shown(client, researcher, star):
    def columns(query=""):
        return [column.name for column in client.get(f"/melodies/?{query}").context["columns"].shown]

    assert columns() == ["norm", "collection", "Place", "Date", "lines", "notes"]
    assert columns("column=Age&column=notes") == columns() == ["Age", "notes"]
    assert columns("where=Place=Kyiv&sort=Date") == ["Place", "Date", "Age", "notes"]


def test_search_and_features_take_the_filter(researcher_api, client, curator, star):
    odessa = {"where": "Place=Odessa"}
    assert researcher_api.column("melody", "features/", **odessa) == ["Star-0", "Star-1"]
    relatives = researcher_api.column(
        "melody", "search/relatives/", melody="m11", limit=1, where="Place~near"
    )
    assert relatives == ["m2"]
    notes = " ".join(str(e.pitch) for e in star.reference.current.melody.events[:7])
    search = {"notes": notes, "limit": 1}
    assert researcher_api.column("melody", "search/fragment/", **search) == ["Star-0"]
    assert researcher_api.column("melody", "search/fragment/", **search, where="Place=Kyiv") == ["Star-2"]
    assert researcher_api.column("melody", "search/fragment/", **search, where="Place=Lviv") == []
    hits = client.get("/search/?" + address(q=notes, words="star", collection="Dances")).context["hits"]
    assert [hit.record.pk for hit, _ in hits] == ["Star-2"]


def test_a_filtered_group_has_the_power_of_a_norm_of_the_same_melodies(researcher_api, client, curator, star):
    melodies = [(record.pk, record.current.melody) for record in MelodyRecord.objects.order_by("pk")]
    name = "Date is from 1920 to 1930"
    expected = discriminate(compute_features(melodies), {"Star-0": name, "m10": name})
    answer = researcher_api.ok("features/power/", where="Date=1920..1930", page_size=200)
    assert [list(row.values()) for row in answer["results"]] == list(expected.rows)
    assert "Give a `norm`, or a filter" in researcher_api.error(400, "features/power/")
    page = client.get("/features/group/?where=Date=1920..1930")
    assert "2 melodies</a> against the other 4" in page.text
    members = client.get(page.context["telling"].links[0, "feature"] + "&download=members.csv").text
    assert [row["melody"] for row in csv.DictReader(members.splitlines())] == ["m10", "Star-0"]


def test_a_draft_keeps_its_filter_when_the_field_changes(curator_api, star):
    draft = save_draft(Round(), name="R", scheme=VOLK_2008, norms=[], raters=[], by=curator_api.person)

    def choose(*where):
        return curator_api.ok(f"round-pairs/{draft.pk}/choose/", "post", kind="all", where=where)["effects"][
            0
        ]

    assert "(Place has “odes”; Date is from 1900)" in choose("Place~odes", "Date=1900..")
    assert "already has this" in choose("date=1900..", "place~odes")
    Field.objects.filter(name="Place").update(name="Town", state=Field.State.DELETED)
    run_jobs()
    assert list(draft.comparisons.values_list("reference__record", "variant__record")) == [
        ("Star-0", "Star-1")
    ]


def test_a_filter_is_built_on_the_page_and_in_a_draft(page, sign_in):
    make_catalogued()
    sign_in(page, curator := make_person("Curator 1", CURATOR))
    ids, panel = page.locator("tbody th"), page.locator(".filter summary")
    page.goto("/melodies/?sort=-Date")
    panel.click()
    page.get_by_role("button", name="Odessa 2").click()
    expect(ids).to_have_text(["Star-1", "Star-0"])

    panel.press("Enter")
    page.get_by_label("Field", exact=True).select_option("Date")
    page.get_by_label("Up to").fill("winter")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Date is a date")
    page.get_by_label("Up to").fill("1930")
    page.keyboard.press("Enter")
    expect(ids).to_have_text(["Star-0"])
    page.get_by_label("Remove: Place is Odessa").click()
    expect(ids).to_have_text(["Star-0", "m10", "Star-2"])
    page.get_by_label("Play the opening").first.click()
    expect(page.locator(".incipit .sounding")).to_have_count(1)

    draft = save_draft(Round(), name="R", scheme=VOLK_2008, norms=[], raters=[], by=curator)
    page.goto(f"/rounds/{draft.pk}/pairs/")
    panel.click()
    page.get_by_label("Field", exact=True).select_option("Collection")
    page.get_by_label("Value", exact=True).fill("dan")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="2 melodies pass")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Collection is Dances")).to_be_visible()
    page.get_by_role("button", name="Add the pairs").click()
    expect(page.get_by_role("status").first).to_contain_text("pass the filter (Collection is Dances)")
