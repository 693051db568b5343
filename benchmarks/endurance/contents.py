"""All that a site holds, in a form in which two runs of a job can be compared."""

import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from django.core.files.storage import default_storage

from groundwork.files.store import pieces_of
from groundwork.models import FilePart, HeavyValue, Job, StoredFile
from groundwork.sql import execute
from tunekin.accounts.links import find_link

Contents = dict[str, Counter[str]]

_TOLD_OTHERWISE = (
    "groundwork_job",
    "django_tasks_database_dbtaskresult",
    "groundwork_filepart",
    "groundwork_heavyvalue",
)
# These are random, or digests of the collection's random stamps.
_RANDOM = {
    ("auth_user", "password"),
    ("corpus_uploadoutcome", "id"),  # a preview that starts again makes its rows anew
    ("groundwork_storedfile", "key"),
    ("groundwork_derivedvalue", "state"),
    ("tunekin_signinlink", "digest"),
}
_AS_TEXT = {"bytea": "md5({})", "timestamp with time zone": "{} IS NULL", "uuid": "{} IS NULL"}
# The index notes how many melodies its last run had left to do.
_VALUE = {("groundwork_derivedvalue", "value"): "CASE WHEN name <> 'search index' THEN md5(value) END"}


def contents(home: Path) -> Contents:
    """Every row of every table, every stored file, and what is left in the store and the temporary folder."""
    found: Contents = defaultdict(Counter)
    for table, row in execute(_all_rows()):
        found[table][row] += 1
    found["heavy values"].update(_by_value(row.value) for row in HeavyValue.objects.all())
    files = list(StoredFile.objects.all())
    found["files"].update(f"{one.pk} {sha256(b''.join(pieces_of(one))).hexdigest()}" for one in files)
    keys = {*default_storage.listdir("")[1], *FilePart.objects.values_list("key", flat=True)}
    found["orphans"].update(keys - {one.key for one in files})
    found["orphans"].update(path.name for path in home.glob("scratch/*"))
    for job in Job.objects.select_related("task"):
        found["jobs"][f"{job.name}: {job.task.status} {job.error} {job.result}"] += 1
    for mail in sorted(home.glob("mail/*"), key=lambda path: path.stat().st_mtime)[-1:]:
        secret = re.findall(r"http://\S+/([^/\s]+)/", mail.read_text("utf-8"))[0]
        found["the last mail"][f"Its link works: {bool(find_link(secret))}"] += 1
    return found


def differences(wanted: Contents, found: Contents) -> Iterator[tuple[str, str]]:
    for table in sorted(wanted.keys() | found.keys()):
        if wanted[table] != found[table]:
            lacking, extra = wanted[table] - found[table], found[table] - wanted[table]
            example = f"{min(lacking, default='')[:200]} | {min(extra, default='')[:200]}"
            yield table, f"{lacking.total()} lacking, {extra.total()} too many: {example}"


def changed(before: Contents, after: Contents) -> list[str]:
    return [table for table, _ in differences(before, after) if table != "jobs"]


def _by_value(pickled: bytes | memoryview) -> str:
    """A pickle also tells which equal parts were one object, and that depends on what was in memory."""
    pickler = pickle.Pickler(written := BytesIO())
    pickler.fast = True
    pickler.dump(pickle.loads(pickled))
    return sha256(written.getvalue()).hexdigest()


@cache
def _all_rows() -> str:
    """Of a time it tells only whether there is one."""
    columns = defaultdict(list)
    for table, column, type_ in execute(
        "SELECT table_name, column_name, data_type FROM information_schema.columns"
        " WHERE table_schema = 'public' ORDER BY ordinal_position"
    ):
        if table not in _TOLD_OTHERWISE and (table, column) not in _RANDOM:
            usual = _AS_TEXT.get(type_, "{}").format(f'"{column}"')
            columns[table].append(_VALUE.get((table, column), usual))
    return " UNION ALL ".join(
        f"SELECT '{table}', ROW({', '.join(own)})::text FROM {table}" for table, own in columns.items()
    )
