from random import Random

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import RequestFactory
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from groundwork.files.serving import serve_file
from groundwork.files.store import store

CONTENT = Random(1).randbytes(1000)
PLACES = st.integers(0, 1100)


@pytest.fixture(params=["FolderStorage", "DatabaseStorage"])
def file(db, settings, monkeypatch, request):
    settings.STORAGES = {"default": {"BACKEND": f"groundwork.files.storages.{request.param}"}}
    for name in "store.SMALL_BYTES", "storages.PART_BYTES", "storages._READ_AT_ONCE":
        monkeypatch.setattr(f"groundwork.files.{name}", 128)
    return store([("secret name", ContentFile(CONTENT))])[0]


def fetch(file, part=None, method="get", **headers):
    return serve_file(getattr(RequestFactory(), method)("/", headers=headers), file, "audio/mpeg", part=part)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(first=PLACES, length=st.none() | PLACES, start=st.integers(0, 300))
def test_a_range_gives_just_those_bytes_of_the_part(file, first, length, start):
    last, whole = "" if length is None else first + length, CONTENT[start:900]
    response = fetch(file, range(start, 900), Range=f"bytes={first}-{last}")
    if expected := whole[first:][: None if length is None else length + 1]:
        assert (response.status_code, response.getvalue()) == (206, expected)
        assert response["Content-Range"] == f"bytes {first}-{first + len(expected) - 1}/{len(whole)}"
        assert response["Content-Length"] == str(len(expected))
    else:
        assert (response.status_code, response["Content-Range"]) == (416, f"bytes */{len(whole)}")


def test_other_ways_of_asking(file):
    whole = fetch(file)
    assert (whole.status_code, whole.getvalue()) == (200, CONTENT)
    assert "secret" not in str(whole.headers)
    assert fetch(file, Range="bytes=-10").getvalue() == CONTENT[-10:]
    for odd in "bytes=5-2", "bytes=0-1,5-6", "lines=1-2", "bytes=-", f"bytes={'9' * 30}-":
        assert fetch(file, Range=odd).getvalue() == CONTENT
    assert fetch(file, If_None_Match=whole["ETag"]).status_code == 304
    assert fetch(file, range(10), If_None_Match=whole["ETag"]).status_code == 200
    assert fetch(file, Range="bytes=5-", If_Range=whole["ETag"]).getvalue() == CONTENT[5:]
    assert fetch(file, Range="bytes=5-", If_Range='"another"').getvalue() == CONTENT
    head = fetch(file, method="head")
    assert (head.getvalue(), head["Content-Length"]) == (b"", "1000")
    default_storage.delete(file.key)
    assert fetch(file).status_code == 404
