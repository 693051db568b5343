import csv

import numpy as np
import pytest
from lxml import etree

from corpus.fields.storing import Value, write_values
from corpus.models import Field, MelodyRecord
from corpus.norms.operations import move_melodies, rename_norm
from groundwork.models import Job
from similarity.map.colouring import Colouring
from similarity.map.job import places
from similarity.map.picture import map_picture
from tests.factories import make_melody
from tests.similarity.alignment.tunes import tune
from tests.similarity.collection import make_collection


def placed(client, query=""):
    return {row["melody"]: (row["x"], row["y"]) for row in client.get(f"/api/map/?{query}").json()["results"]}


def legend(client, query=""):
    """Each group's name and melodies, in the legend's order."""
    points = client.get(f"/map/points/?{query}").json()
    names, groups = points["colouring"]["names"], points["colouring"]["groups"]
    members = list(zip(points["ids"], groups, strict=True))
    return {name: [melody for melody, own in members if own == group] for group, name in enumerate(names)}


def test_an_empty_site_says_what_to_do_and_starts_no_job(client, curator):
    assert "Import some" in client.get("/map/").text
    assert placed(client) == {}
    assert client.get("/map/?download=picture.svg").status_code == 404
    assert not Job.objects.exists()


def test_the_map_follows_the_collection_and_keeps_its_places(client, curator, run_jobs):
    make_collection(indexed=False)
    assert "Building the search index" in client.get("/map/").text
    assert client.get("/api/map/").status_code == 503
    run_jobs()
    first = placed(client)
    assert len(first) == 19

    make_melody("new-elm", tune(4, 7))
    MelodyRecord.objects.filter(pk="lone").update(archived=True)
    places.refresh()  # a job that runs before the index is ready must not count
    assert "Not on the map yet: 1." in client.get("/map/").text
    assert set(client.get("/map/points/").json()["ids"]) == first.keys() - {"lone"}
    assert client.get("/map/?download=places.csv").status_code == 503
    run_jobs()
    second = placed(client)
    x, y = second.pop("new-elm")
    assert second == {melody: place for melody, place in first.items() if melody != "lone"}
    assert min(second, key=lambda other: abs(complex(*second[other]) - complex(x, y))).startswith("elm")

    for number in range(4):
        make_melody(f"more-{number}", tune(9, number))
    client.get("/map/")
    run_jobs()
    assert placed(client)["ash-0"] != first["ash-0"]  # so much was added that all is drawn anew


def test_colours_filters_and_downloads(client, curator, norms):
    places.refresh()
    assert legend(client)["Ash"] == ["ash-0", "ash-1", "ash-2", "ash-3"]
    move_melodies(["new-ash"], norms["Ash"], by=curator)
    assert legend(client)["Ash"][-1] == "new-ash"
    rename_norm(norms["Ash"], "=<Ash> & co", by=curator)
    assert "=<Ash> & co" in legend(client)
    points = client.get("/map/points/?unclassified=true").json()
    assert [points["ids"][row] for row in points["passing"]] == ["lone", "new-birch"]
    assert len(set(points["colouring"]["colours"])) == 4

    rows = list(csv.DictReader(client.get("/map/?q=birch&download=places.csv").text.splitlines()))
    assert [row["norm"] for row in rows] == ["Birch"] * 4 + [""]
    assert [(float(row["x"]), float(row["y"])) for row in rows] == list(placed(client, "q=birch").values())

    picture = etree.fromstring(client.get("/map/?download=picture.svg").content)
    assert {"=<Ash> & co (5)", "Unclassified (2)"} <= set(picture.itertext())
    assert len(picture.findall(".//{*}circle")) == 19 + 5
    assert b"<circle" not in client.get("/map/?download=picture.svg&view=900,900,901,901").content
    for query in "colour=Nothing", "view=1,1,1,2", "view=nan,0,1,1":
        assert client.get(f"/map/?download=picture.svg&{query}").status_code == 404

    melodies = points["ids"]
    for name, type_, texts, expected in [
        ("Place", "text", ["kyiv", "Kyiv", "Kyiv", *"abcdefgh"], {"Kyiv": 3, **dict.fromkeys("abcdef", 1)}),
        ("Date", "date", ["before 1850", "1.3.1920", "1920s", "spring"], {"1850": 1, "1920": 2}),
        ("Age", "number", [*"0123456789"], {f"{low} to {low + 1}": 2 for low in range(0, 10, 2)}),
        ("Sung", "number", [*"0" * 14, *"12345"], {"0": 14, "1": 1, "2": 1, "3": 1, "4 to 5": 2}),
        ("Unused", "date", [], {}),
    ]:
        field = Field.objects.create(name=name, type=type_)
        values = zip(melodies, texts, strict=False)
        write_values(((melody, field.pk), Value(text, "catalogue", "")) for melody, text in values)
        sizes = {group: len(members) for group, members in legend(client, f"colour={name}").items()}
        assert sizes == expected | ({"2 other values": 2} if name == "Place" else {})
        assert client.get(f"/map/?download=picture.svg&colour={name}").status_code == 200
    assert "Place: kyiv" in client.get("/map/melodies/?melody=ash-0&melody=gone&colour=place").text


def test_a_single_unsorted_melody_has_a_map(client, researcher, run_jobs):
    make_melody("only")
    client.get("/map/")
    run_jobs()
    assert placed(client) == {"only": pytest.approx((0, 0))}
    assert legend(client) == {}
    assert b"Unclassified (1)" in client.get("/map/?download=picture.svg").content
    assert "Move to this norm" not in client.get("/map/").text


def test_a_name_hides_no_melody():
    points = np.array([[0, 0], [0, 1.5], [0, 3], [0, -1.5], [90, 45], [90, -45]])
    colouring = Colouring(np.array([0, -1, 0, 0, -1, -1]), ["Ash"], ["#000"], "Unclassified", np.array([0]))
    picture = etree.fromstring(map_picture("Map", points, colouring, np.arange(6)))
    (plate,) = picture.findall(".//{*}rect[@fill-opacity]")
    middle = float(plate.get("y")) + 7.5
    away = [abs(float(dot.get("cy")) - middle) for dot in picture.iterfind(".//{*}circle")]
    assert 7.5 + 5 <= min(away) < 20
