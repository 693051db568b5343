import pytest
from django.http import Http404
from django.template import Context, Template

from groundwork.pages.downloads import requested_download
from groundwork.tables.table import Table

pytestmark = pytest.mark.django_db  # downloads carry the collections' credits
TABLE = Table(["<norm>", "share"], [["<b>", 1 / 3], ["c", None], ["d", 0.0]], "<i>", ["<u>"], decimals=2)


def test_a_download_has_a_safe_name(rf):
    response = requested_download(rf.get("/?download=t.csv"), {"t": lambda: TABLE}, prefix='../a"\r\nb')
    assert response["Content-Disposition"] == 'attachment; filename="a-b-t.csv"'
    assert response.content.startswith(b"<norm>,share\n<b>,0.333333")
    assert requested_download(rf.get("/"), {"t": TABLE}) is None


@pytest.mark.parametrize("name", ["other.csv", "t.svg", "chart.csv", ""])
def test_an_unknown_download_is_not_found(rf, name):
    with pytest.raises(Http404):
        requested_download(rf.get("/", {"download": name}), {"t": TABLE, "chart": "<svg/>"})


def test_a_table_on_a_page_is_escaped_linked_and_cut_with_notice(rf):
    context = Context({"request": rf.get("/?rater=A"), "table": TABLE, "links": {(0, "share"): '?a="'}})
    html = Template('{% load tables %}{% show_table table "t" links=links limit=2 %}').render(context)
    assert '<td>&lt;b&gt;</td><td class="number"><a href="?a=&quot;">0.33</a></td>' in html
    assert not any(part in html for part in ("<norm>", "<i>", "<u>", "<td>d</td>"))
    assert all(part in html for part in ("–", "first 2 rows", "?rater=A&amp;download=t.xlsx"))
