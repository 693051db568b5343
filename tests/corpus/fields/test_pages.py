import pytest
from playwright.sync_api import expect

from corpus.fields.queries import field_named
from corpus.history.entries import newest_step
from tests.corpus.fields.test_fields import CATALOGUE, MUSIC, bring, edit, types, values


def test_a_stale_form_overwrites_nothing(client, curator):
    bring(MUSIC | {"list.csv": CATALOGUE})
    client.force_login(curator)
    place, age, seen = field_named("Place").pk, field_named("Age").pk, newest_step()
    listed = client.get("/fields/edit/?where=Place%3DKyiv").context["listed"]
    edit("001", "Place", "Kyiv")
    form = {"seen": seen, f"was-{place}": "Odessa", f"value-{place}": "Odessa", f"was-{age}": "71"}
    client.post("/melodies/001/fields/", form | {f"value-{age}": "72"})
    refused = client.post("/melodies/001/fields/", form | {f"value-{place}": "Lviv"}, follow=True)
    assert "“Place” of 001 has been changed since" in refused.text
    bulk = {"listed": listed, "field": age, "value": "1"}
    assert "The list has changed" in client.post("/fields/edit/?where=Place%3DKyiv", bulk).text
    assert (values("Place")["001"], values("Age")) == ("Kyiv", {"001": "72", "b": "8"})


def test_a_job_changes_very_many_values_and_overrules_nobody(client, curator, run_jobs, monkeypatch):
    monkeypatch.setattr("corpus.fields.jobs.MOST_VALUES_AT_ONCE", 1)
    bring(MUSIC | {"list.csv": CATALOGUE})
    client.force_login(curator)
    age = field_named("Age").pk
    form = {"listed": client.get("/fields/edit/").context["listed"], "field": age}
    assert "cannot be read as one" in client.post("/fields/edit/", form | {"value": "old"}).text
    job = client.post("/fields/edit/", form | {"value": "5"}).url
    edit("b", "Age", "9")
    run_jobs()
    assert "“Age” of b has been changed since" in client.get(job).text
    assert values("Age") == {"001": "71", "b": "9"}
    body = {"melodies": ["001", "b"], "value": "1.200"}
    assert client.post(f"/api/fields/{age}/edit/", body, content_type="application/json").status_code == 202
    client.post(f"/fields/{age}/change/", {"name": "Years", "type": "number-decimal-comma"})
    assert (types()["Age"], values("Age")["b"]) == ("number", "9")
    run_jobs()
    assert client.get("/api/melodies/?where=Years%3D1000..1300").json()["count"] == 2
    assert "“Age” of 001 and b is now “1.200”" in client.get("/history/").text


def test_fields_by_api(client, curator):
    bring(MUSIC)
    client.force_login(curator)

    def call(method, address, **body):
        return getattr(client, method)(f"/api/fields/{address}", body, content_type="application/json")

    pk = call("post", "", name="Sung", type="date").json()["id"]
    assert call("post", f"{pk}/edit/", melodies=["001", "b"], value="1930s").json()["melodies"] == 2
    assert "no melody “c”" in call("post", f"{pk}/edit/", melodies=["c"], value=None).json()["detail"]
    assert call("patch", f"{pk}/", name="Heard").json()["effects"] == [
        "The field “Sung” is now named “Heard”."
    ]
    assert client.get(f"/api/fields/{pk}/values/").json()["results"] == [{"value": "1930s", "melodies": 2}]
    row = {"melody": "001", "Region": "Fryslân", "Date": None, "Heard": "1930s"}
    assert client.get("/api/fields/catalogue/").json()["results"][0] == row
    call("delete", f"{pk}/")
    assert [field["name"] for field in client.get("/api/fields/").json()["results"]] == ["Region", "Date"]


@pytest.mark.slow
def test_a_catalogue_is_corrected_in_its_preview_and_its_values_are_edited(page, sign_in, curator, run_jobs):
    def press(name, has_job=False):
        page.get_by_role("button", name=name, exact=True).click()
        if has_job:
            expect(page.get_by_text("You can leave this page")).to_be_visible()
            run_jobs()
            expect(page.get_by_text("You can leave this page")).to_have_count(0, timeout=20_000)

    bring(MUSIC)
    sign_in(page, curator)
    page.goto("/import/")
    page.set_input_files(
        "#chooser", {"name": "list.csv", "mimeType": "text/csv", "buffer": CATALOGUE.encode()}
    )
    press("Preview", has_job=True)
    expect(page.get_by_label("Shelf").locator(":checked")).to_have_text("The melody’s id")
    page.get_by_label("Age", exact=True).select_option("Text")
    press("Import", has_job=True)
    assert (types()["Age"], types()["Year"]) == ("text", "date")

    page.goto("/melodies/b/")
    page.get_by_text("Edit the fields").click()
    page.get_by_label("Year").fill("soon")
    page.keyboard.press("Enter")
    expect(page.get_by_text("“soon” cannot be read as one")).to_be_visible()
    expect(page.get_by_label("Year")).to_have_value("soon")
    page.get_by_label("Year").fill("12.3.1935")
    press("Save the fields")
    expect(page.get_by_role("link", name="12.3.1935")).to_be_visible()

    page.set_viewport_size({"width": 768, "height": 1024})
    page.goto("/melodies/?column=norm&column=Place&column=Year&column=Age&column=Region&column=notes")
    assert page.locator(".scroll").evaluate("list => list.scrollWidth - list.clientWidth") == 0
    page.get_by_label("Select all on this page").check()
    press("Edit a field")
    page.get_by_label("Field").select_option("Place")
    page.get_by_label("New value").fill("Lviv")
    press("Save for 2 melodies")
    expect(page.get_by_text("“Place” of 001 and b is now “Lviv”")).to_be_visible()
    press("Undo")
    expect(page.get_by_text("Undone:")).to_be_visible()
    assert values("Place") == {"001": "Odessa", "b": "Kyiv"}
