"""Roles and blindness, at every URL of the site.

Blindness is tested as non-interference: there are two worlds that differ only in the answers of one rater
and one participant in an open round, and nobody else may be able to tell from any response which
world they are in.
"""

import re
import sys
from io import BytesIO
from urllib.parse import quote
from zipfile import ZipFile, is_zipfile

import pytest
from django.db import connection
from django.urls import reverse

from annotations.models.motifs import MotifQuerySet
from groundwork.derived.memory import forget_all
from groundwork.pages.downloads import requested_download
from testbed.access import TABLE
from testbed.access.visiting import address_of, patterns, undone
from testbed.access.who import EVERYONE
from tests.access_study import Study, answer

CHANGEABLE = re.compile(
    r'(?<=name="csrfmiddlewaretoken" value=")\w+|(?<=name="key" value=")[\w-]+'
    r"|\d\d:\d\d(:[\d.]+)?|\d+ \w+ ago|\bnow\b"
)


@pytest.fixture
def study(db):
    return Study()


@pytest.fixture
def offered(monkeypatch):
    """Collects the downloads that the pages visited have behind `?download=`, linked or not."""
    found = {}

    def spy(request, offers, *rest, **more):
        if request.method == "GET" and "download" not in request.GET:
            match, start = request.resolver_match, f"{request.path}?{request.GET.urlencode()}"
            for name in offers:
                key = match.func, match.kwargs.get("pk"), request.GET.urlencode(), name
                found.setdefault(key, (match.url_name, f"{start}&download={quote(name)}"))
        return requested_download(request, offers, *rest, **more)

    list(patterns())  # imports the views
    for name, module in list(sys.modules.items()):
        if ".pages" in name and vars(module).get("requested_download") is requested_download:
            monkeypatch.setattr(module, "requested_download", spy)
    return found


def test_every_url_is_in_the_table():
    names = [pattern.name or str(pattern.pattern) for pattern in patterns()]
    assert len(names) == len(set(names)), "Give each URL a name of its own."
    missing = [name for name in names if name not in TABLE]
    assert not missing, f"Add {missing} to testbed/access/, with who may read and who may write there."
    assert not TABLE.keys() - names, "testbed/access/ has entries for URLs that are gone."


def writing_methods(view):
    known = getattr(view, "actions", None) or dir(getattr(view, "cls", None))
    return [method for method in ("POST", "PUT", "PATCH", "DELETE") if method.lower() in known] or ["POST"]


def visit(study, kind, method, address, with_token=False):
    """The status, with 401 for being sent to sign in, and whether anything was written. Nothing lasts."""
    client, statements = study.clients[kind], []
    cookies = client.cookies.output(header="")
    headers = {"Authorization": f"Bearer {study.tokens[kind]}"} if with_token else {}
    if with_token:
        client.cookies.clear()

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    with undone(), connection.execute_wrapper(note):
        response = client.generic(method, address, headers=headers)
    client.cookies.clear()
    client.cookies.load(cookies)
    sent_away = response.status_code == 302 and response.url.startswith(f"{reverse('login')}?next=")
    wrote = any(re.match(r"(INSERT|UPDATE|DELETE)(?!.*(apitoken|engraving))", sql) for sql in statements)
    return 401 if sent_away else response.status_code, wrote


@pytest.mark.slow
def test_who_gets_in(study, offered):
    study.derive()
    faults = []
    for kind in sorted(EVERYONE):
        things = study.things(kind)
        for pattern in (pattern for pattern in patterns() if pattern.name in TABLE):
            access, address = TABLE[pattern.name], address_of(pattern.name, things)
            in_api = address.startswith("/api/")
            for method in ["GET", *writing_methods(pattern.callback)]:
                # Scripts read with a token and write with a session here, so that both are tried.
                with_token = in_api and method == "GET" and kind != "anonymous"
                status, wrote = visit(study, kind, method, address, with_token)
                if kind in (access.read if method == "GET" else access.write):
                    right = status < 400 or (method != "GET" and status in (400, 409))
                elif method != "GET" and kind in access.read and not access.write:
                    right = status < 500 and not wrote  # a page that takes any method for GET
                else:
                    right = status in (401, 403, 405) and not wrote
                if not right:
                    faults.append(f"{kind}: {method} {address} gave {status}{', and wrote' * wrote}")
    assert len(offered) > 40
    for name, download in list(offered.values()):
        for kind in EVERYONE - TABLE[name].read:
            if visit(study, kind, "GET", f"{download}.csv")[0] not in (401, 403):
                faults.append(f"{kind} is not refused {download}.csv")
    assert not faults, "\n".join(faults)


@pytest.mark.slow
def test_odd_addresses_crash_nothing(study):
    study.derive()
    things, client = study.things("all roles"), study.clients["all roles"]
    client.raise_request_exception = False
    huge, crashed = "9" * 25, []
    parameters = ["q", "page", "round", "norm", "version", "first", "last", "dimension", "rater"]
    for name, access in TABLE.items():
        plain = address_of(name, things, query=False)
        odd = [
            f"{plain}?q=a%00",
            *(f"{plain}?{'&'.join(f'{p}={v}' for p in parameters)}" for v in (huge, "²")),
        ]
        odd += [address_of(name, things | {part: huge}) for part in access.address.split()]
        for address in odd if access.read else []:
            with undone():
                if client.get(address).status_code >= 500:
                    crashed.append(address)
    assert not crashed, "\n".join(crashed)


def readable(response):
    """A response, without what differs between any two."""
    content = response.getvalue()
    if is_zipfile(BytesIO(content)):
        archive = ZipFile(BytesIO(content))
        content = b"\n".join(name.encode() + archive.read(name) for name in archive.namelist())
    told = [response.status_code, response.get("Location"), response.get("Content-Disposition")]
    return CHANGEABLE.sub("", f"{told}\n{content.decode(errors='backslashreplace')}")


def seen_by(study, offered, kind, names):
    """All that this person can get: each URL, aimed also at the open round, and every download it offers."""
    client, seen = study.clients[kind], {}
    for things in study.things(kind), study.secret_things(kind):
        for name in (name for name in names if kind in TABLE[name].read):
            for address in sorted({address_of(name, things, query) for query in (True, False)} - seen.keys()):
                seen[address] = readable(client.get(address))
        edits = [{"id": 0, "name": "contour", "value": "2", "previous": "1"}]
        for name in "assignment-answers", "assignment-submit", "study-answers", "study-submit":
            if kind in TABLE[name].write:
                response = client.post(
                    address := address_of(name, things), {"edits": edits}, "application/json"
                )
                seen[f"POST {address}"] = readable(response)
    while offered:
        _, (_, download) = offered.popitem()
        # An .xlsx or .tex file is made from the same table as the .csv.
        table = client.get(f"{download}.csv")
        response = table if table.status_code == 200 else client.get(f"{download}.svg")
        assert response.status_code == 200, download
        seen[download] = readable(response)
    return seen


def in_both_worlds(study, offered, kinds, names=TABLE):
    for world in 0, 1:
        # A table kept from the first world would hide a leak in the second.
        forget_all()
        with undone(), connection.cursor() as cursor:
            # Rolling back does not give ids back.
            cursor.execute("SELECT setval(oid, 1000000) FROM pg_class WHERE relkind = 'S'")
            study.let_others_answer(world)
            study.derive()
            yield {
                (kind, address): text
                for kind in kinds
                for address, text in seen_by(study, offered, kind, names).items()
            }


@pytest.mark.slow
def test_nobody_can_tell_what_another_answered_in_an_open_round(study, offered):
    answer(study.assignment("all roles"), 0)
    first, second = in_both_worlds(study, offered, sorted(EVERYONE))
    assert first.keys() == second.keys()
    for visited in first:
        assert first[visited] == second[visited], f"{visited} gives away another's answers"
    downloads = [text for (_, address), text in first.items() if "download=" in address]
    assert len(downloads) > 100
    assert any("Not related" in text for text in downloads), "The closed round's comments are among them."
    assert any("Shawm" in text for text in downloads), "So is its questionnaire."


def test_a_planted_leak_is_noticed(study, offered, monkeypatch):
    monkeypatch.setattr(MotifQuerySet, "counted", lambda motifs: motifs)
    first, second = in_both_worlds(study, offered, ["researcher"], ["motifs", "norms", "api-motif-list"])
    told = {address for kind, address in first if first[kind, address] != second[kind, address]}
    assert {"/results/motifs/?&download=motifs", "/api/motifs/"} <= told
    assert "/norms/" not in told
