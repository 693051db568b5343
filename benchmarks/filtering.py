"""Time the filtered list of 180,000 melodies with ten fields, against a signed-in request that does nothing.

The melodies are those of MTC-ANN, copied in the database, and their fields are simulated. "First" is a
request that finds nothing kept in memory, and "again" is the median of its repeats. The exit status is 1 if
a request is over its limit.
"""

import argparse
import time

from benchmarks.harness import scratch_site
from groundwork.sql import execute
from testbed.shared_data import shared_data

MELODIES = 180_000
LIMIT, FIRST_LIMIT = 50, 100
# Each field's type, the share of melodies that have it, and its text for a number n from 0 to 999,999.
FIELDS = {
    "Place": ("text", 0.9, "'Place ' || n % 500"),
    "Region": ("text", 1.0, "'Region ' || n % 12"),
    "Kind": ("text", 1.0, "(ARRAY['song', 'dance'])[n % 2 + 1]"),
    "Singer": ("text", 0.8, "'Singer ' || n % 20000"),
    "Collector": ("text", 1.0, "'Collector ' || n % 40"),
    "Shelf mark": ("text", 1.0, "'Box ' || n"),
    "Remark": ("text", 0.3, "'Sung at a wedding, and written down from tape ' || n"),
    "Date": ("date", 0.9, "(1800 + n % 200)::text"),
    "Born": ("date", 0.5, "(1750 + n % 200)::text"),
    "Age": ("number", 0.7, "(10 + n % 80)::text"),
}
QUERIES = [
    "",
    "where=Place=Place 7",
    "where=Kind=song",
    "where=Kind=song&page=1500",
    "where=Date=1850..1950",
    "where=Remark~wedding",
    "where=Singer~123",
    "where=Place=",
    "where=Region!=Region 3",
    "where=Region=Region 3&where=Date=1900..1930&where=Age=60..",
    "where=Kind=song&where=Date=1850..1950&sort=-Date",
    "where=Region=Region 3&sort=Singer",
    "where=Region=Region 3&sort=title",
    "where=Region=Region 3&q=heer",
    "q=wedding",
    "q=zzzz",
    "q=zq",
    "sort=Place",
    "sort=title",
    "sort=norm",
    "sort=-notes",
    "sort=lines",
]


def build() -> None:
    from corpus.importing.melodies import import_melodies
    from corpus.models import Field, MelodyRecord
    from corpus.notation.sources import find_sources

    import_melodies(find_sources([shared_data("mtc-ann/krn")]))
    execute("SET session_replication_role = replica")  # no triggers, and no checks of foreign keys
    execute(
        """INSERT INTO corpus_norm (name) SELECT 'Norm ' || n FROM generate_series(1, 30000) n;
        INSERT INTO corpus_melodyversion (record_id, number, source_id, music, digest, fingerprint,
            note_count, line_count, lines_proposed)
        SELECT n || '-' || record_id, 1, source_id, music, digest, md5(n || fingerprint), note_count,
            line_count, false
        FROM generate_series(1, %s) n, corpus_melodyversion;
        INSERT INTO corpus_melodyrecord (id, current_id, norm_id, title, archived)
        SELECT record_id, version.id, nullif(version.id %% 50000 * (version.id %% 50000 <= 30000)::int, 0),
            title, false
        FROM corpus_melodyversion version
        JOIN corpus_melodyrecord own ON own.id = split_part(record_id, '-', 2)
        """,
        [MELODIES // MelodyRecord.objects.count() - 1],
    )
    for name, (type_, share, text) in FIELDS.items():
        spans = {"text": "NULL, NULL", "number": "text::int, text::int"}
        span = spans.get(type_, "text::int * 10000 + 101, text::int * 10000 + 1231")
        field = Field.objects.create(name=name, type=type_).pk
        execute(
            f"""INSERT INTO corpus_fieldvalue (record_id, field_id, origin, catalogued, text, key, low, high)
            SELECT id, {field}, 'catalogue', '', text, lower(text), {span}
            FROM corpus_melodyrecord, LATERAL (SELECT abs(hashtext({field} || id) % 1000000) AS n) chance,
                LATERAL (SELECT {text} AS text) written
            WHERE abs(hashtext(id || {field}) % 100) < {share * 100} ORDER BY id"""
        )
    execute(
        """INSERT INTO corpus_melodytext (record_id, words) SELECT id, words FROM corpus_melodyrecord
        JOIN corpus_melodytext own ON own.record_id = split_part(id, '-', 2)"""
    )
    execute("RESET session_replication_role")
    execute("VACUUM ANALYZE")


def measure(processor_time: bool) -> None:
    from django.conf import settings
    from django.contrib.auth.models import User

    from benchmarks.site import requests
    from benchmarks.site.visits import Visit
    from corpus.models import FieldValue, MelodyRecord
    from groundwork.roles import CURATOR, set_roles

    if processor_time:  # which would leave out PostgreSQL's further processes
        execute("SET max_parallel_workers_per_gather = 0")
    set_roles(person := User.objects.create_user("Visitor"), [CURATOR])
    settings.ROOT_URLCONF = "benchmarks.site.urls"
    visitor = requests.Visitor(person, requests.processor_clock() if processor_time else time.perf_counter)
    visitor.send(Visit("", "/melodies/?" + "&".join(f"column={name}" for name in ("norm", *FIELDS))))
    print(
        f"{MelodyRecord.objects.count():,} melodies, {FieldValue.objects.count():,} values; all ten are shown"
    )
    print(f"{'':60} {'first':>14} {'again':>14}")
    over = []
    for query in QUERIES:
        answer, first, again, nothing, _ = visitor.time(Visit("", f"/melodies/?{query}"))
        times = "".join(f"{1000 * one:7.0f} ms {one / nothing:3.0f}x" for one in (first, again))
        print(f"{query:60} {times} {answer.size / 1000:5.0f} kB", flush=True)
        if answer.status != 200 or first > FIRST_LIMIT * nothing or again > LIMIT * nothing:
            over.append(query)
    if over:
        raise SystemExit(f"Over the limit, or failed: {over}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processor-time", action="store_true", help="for a Linux machine that is busy")
    options = parser.parse_args()
    with scratch_site():
        build()
        measure(options.processor_time)


if __name__ == "__main__":
    main()
