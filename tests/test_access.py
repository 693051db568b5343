"""Roles and blindness, at every URL of the site.

Blindness is tested as non-interference: there are two worlds that differ only in one rater's answers in an
open round, and nobody else may be able to tell from any response which world they are in.
"""

import gc
import html
import re
from contextlib import contextmanager
from functools import _lru_cache_wrapper
from io import BytesIO
from urllib.parse import urljoin
from zipfile import ZipFile, is_zipfile

import pytest
from django.db import connection, transaction
from django.urls import URLResolver, get_resolver, reverse

from annotations.models.motifs import MotifQuerySet
from tests.access_study import Study, answer
from tests.access_table import EVERYONE, TABLE

CHANGEABLE = re.compile(r'(?<=name="csrfmiddlewaretoken" value=")\w+|\d\d:\d\d(:[\d.]+)?|\d+ \w+ ago|\bnow\b')


def patterns(resolver=None):
    for pattern in (resolver or get_resolver()).url_patterns:
        yield from patterns(pattern) if isinstance(pattern, URLResolver) else [pattern]


def address_of(name, things, query=True):
    access = TABLE[name]
    path = reverse(name, args=[things[part] for part in access.address.split()])
    return f"{path}?{access.query.format(**things)}" if query and access.query else path


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture
def study(db):
    return Study()


def test_every_url_is_in_the_table():
    names = [pattern.name or str(pattern.pattern) for pattern in patterns()]
    assert len(names) == len(set(names)), "Give each URL a name of its own."
    missing = [name for name in names if name not in TABLE]
    assert not missing, f"Add {missing} to tests/access_table.py, with who may read and who may write there."
    assert not TABLE.keys() - names, "tests/access_table.py has entries for URLs that are gone."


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


def test_who_gets_in(study):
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
    assert not faults, "\n".join(faults)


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
    content = response.content
    if is_zipfile(BytesIO(content)):
        archive = ZipFile(BytesIO(content))
        content = b"\n".join(name.encode() + archive.read(name) for name in archive.namelist())
    told = [response.status_code, response.get("Location"), response.get("Content-Disposition")]
    return CHANGEABLE.sub("", f"{told}\n{content.decode(errors='backslashreplace')}")


def seen_by(study, kind, names):
    """All that this person can get: each URL, aimed also at the open round, and every download it offers."""
    client, seen = study.clients[kind], {}
    for things in study.things(kind), study.secret_things(kind):
        for name in (name for name in names if kind in TABLE[name].read):
            for address in {address_of(name, things), address_of(name, things, query=False)} - seen.keys():
                seen[address] = readable(client.get(address))
                # An .xlsx or .tex download is made from the same table as the .csv.
                for link in re.findall(r'href="([^"]*download=[^"]*\.(?:csv|svg)[^"]*)"', seen[address]):
                    download = urljoin(address, html.unescape(link))
                    seen[download] = readable(client.get(download))
        if kind in TABLE["assignment-answers"].write:
            edits = [{"id": 0, "name": "contour", "value": "2", "previous": "1"}]
            for name in "assignment-answers", "assignment-submit":
                response = client.post(
                    address := address_of(name, things), {"edits": edits}, "application/json"
                )
                seen[f"POST {address}"] = readable(response)
    return seen


def in_both_worlds(study, kinds, names=TABLE):
    caches = [one for one in gc.get_objects() if type(one) is _lru_cache_wrapper]
    for world in 0, 1:
        # A table kept from the first world would hide a leak in the second.
        for cache in caches:
            if cache.__module__.startswith("annotations"):
                cache.cache_clear()
        with undone(), connection.cursor() as cursor:
            # Rolling back does not give ids back.
            cursor.execute("SELECT setval(oid, 1000000) FROM pg_class WHERE relkind = 'S'")
            answer(study.assignment("other"), world)
            study.derive()
            yield {
                (kind, address): text
                for kind in kinds
                for address, text in seen_by(study, kind, names).items()
            }


def test_nobody_can_tell_what_another_answered_in_an_open_round(study):
    answer(study.assignment("all roles"), 0)
    first, second = in_both_worlds(study, ["rater", "curator", "researcher", "all roles"])
    assert first.keys() == second.keys()
    for visited in first:
        assert first[visited] == second[visited], f"{visited} gives away another's answers"
    downloads = [text for (_, address), text in first.items() if "download=" in address]
    assert len(downloads) > 100
    assert any("Not related" in text for text in downloads), "The closed round's comments are among them."


def test_a_planted_leak_is_noticed(study, monkeypatch):
    monkeypatch.setattr(MotifQuerySet, "disclosed", lambda motifs: motifs)
    first, second = in_both_worlds(study, ["researcher"], ["motifs", "norms", "api-motif-list"])
    told = {address for kind, address in first if first[kind, address] != second[kind, address]}
    assert {"/results/motifs/?download=motifs.csv", "/api/motifs/"} <= told
    assert "/norms/" not in told
