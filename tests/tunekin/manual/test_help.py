import re

from django.conf import settings
from lxml import html

from testbed.access.visiting import patterns
from tunekin.manual.contents import contents
from tunekin.manual.help import PAGES, SUBJECTS, part_for, subject_of
from tunekin.manual.rendering import article

# No person sees what these answer.
NOT_PAGES = {"health", "logout"}
# The templates put these together from parts.
COMPOSED = {
    *("Start rating", "Continue rating", "Make a password link", "Mail a password link"),
    *("Make the archive", "Leave the ticked raters out"),
}


def pages():
    return [
        one
        for one in patterns()
        if one.name == "api-docs" or not (one.name.startswith("api-") or one.name in NOT_PAGES)
    ]


def test_every_page_has_a_part_of_the_manual():
    without = [one.name for one in pages() if part_for(one.name, one.callback) is None]
    assert without == [], "Give these a line in tunekin/manual/help.py."
    assert len(pages()) > 100


def test_every_line_is_for_a_page_that_exists():
    assert SUBJECTS.keys() <= {subject_of(one.callback) for one in pages()}
    assert {name for names in PAGES.values() for name in names} <= {one.name for one in pages()}


def test_every_part_exists():
    for part in {*SUBJECTS.values(), *PAGES} - {""}:
        name, _, anchor = part.partition("#")
        entry = contents()[name]
        assert anchor in {"", *(one.anchor for one in article(entry.file, entry.title).headings)}, part


def test_help_leads_to_the_part_for_the_page(client, curator):
    expected = {
        "/melodies/": "/manual/guide/melodies/",
        "/rounds/new/": "/manual/guide/rounds/#make-a-draft",
        "/manual/guide/rounds/": "/manual/",
        "/nowhere/": "/manual/",
    }
    found = {
        address: html.fromstring(client.get(address).content).xpath("string(//a[.='Help']/@href)")
        for address in expected
    }
    assert found == expected


def test_the_guide_calls_buttons_by_their_names():
    """Bold type in the guide is kept for what a page says."""
    folders = "templates", "static/js", "annotations", "corpus", "groundwork", "similarity", "tunekin"
    files = [file for folder in folders for file in (settings.BASE_DIR / folder).rglob("*")]
    source = "".join(file.read_text("utf-8") for file in files if file.suffix in (".html", ".js", ".py"))
    pages = [entry.file for entry in contents().values() if entry.is_guide]
    guide = " ".join(word for file in pages for word in file.read_text("utf-8").split())
    names = {name for path in re.findall(r"\*\*(.+?)\*\*", guide) for name in path.split(" › ")}
    assert len(names) > 100
    assert {name for name in names if name not in source} <= COMPOSED
