"""New fragment searches on the page, against a signed-in request that does nothing.

The site is built on the first run and kept. Each fragment is taken from another melody, so nothing is known
of its hits. They are timed as they are once the engraving job has run, and again with nothing engraved.
Times are the processor's, PostgreSQL's included.
"""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from tunekin.database.site import open_site

SEARCHES = 7
NAMES = "C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B"


def measure(count: int) -> None:
    from django.conf import settings
    from django.contrib.auth.models import User

    from benchmarks.site import collection, requests
    from benchmarks.site.blanks import visits_for_blanks
    from benchmarks.site.visits import Visit
    from corpus.melodies.records import unarchived
    from corpus.models import Engraving
    from groundwork.derived.memory import forget_all
    from groundwork.roles import CURATOR
    from similarity.measures.warm_up import warm_up
    from similarity.search import fragments
    from similarity.search.index import search_index
    from tunekin.accounts.people import add_person

    person = User.objects.first() or add_person("Curator", [CURATOR], by=None)
    if not unarchived().exists():
        collection.import_collection(count, by=person)
    search_index.refresh()
    warm_up()
    settings.ROOT_URLCONF = "benchmarks.site.urls"
    visitor = requests.Visitor(person, requests.processor_clock())
    records = unarchived().filter(current__note_count__gt=40).select_related("current").order_by("current_id")
    versions = [record.current for record in records[:SEARCHES]]

    def search(query: dict) -> tuple[float, float]:
        """The time for the page, and for the slowest of the requests that draw its blank staves."""
        fragments._hits.kept.cache_clear()
        answer = visitor.send(visit := Visit("", f"/search/?{urlencode(query)}"))
        if answer.status != 200 or b"marked" not in answer.start:
            raise SystemExit(f"{query} found nothing.")
        drawing = [visitor.send(one).seconds for one in visits_for_blanks(visit, answer.start)]
        return answer.seconds, max(drawing, default=0)

    def typed(notes: int, octaves: bool) -> list[dict]:
        pitches = [version.melody.notes.midi[:notes] for version in versions]
        return [{"q": " ".join(NAMES[m % 12] + str(m // 12 - 1) * octaves for m in midi)} for midi in pitches]

    kinds = {
        "8 notes, typed": typed(8, True),
        "8 notes, typed without octaves": typed(8, False),
        "12 notes, selected": [{"version": version.pk, "first": 3, "last": 14} for version in versions],
        "30 notes, selected": [{"version": version.pk, "first": 3, "last": 32} for version in versions],
    }
    search(typed(5, True)[0])
    print(f"{count:,} melodies")
    for name, queries in kinds.items():
        times = []
        for query in queries:
            Engraving.objects.all().delete()
            bare, drawing = search(query)
            engraved, _ = search(query)
            forget_all()  # as any change to the collection does
            changed, _ = search(query)
            nothing = min(visitor.send(requests.NOTHING).seconds for _ in range(5))
            times.append((engraved, bare, drawing, changed, nothing))
        *medians, nothing = map(median, zip(*times, strict=True))
        shown = [f"{1000 * seconds:.0f} ms, {seconds / nothing:.0f} times" for seconds in medians]
        print(
            "{}: {} nothing (at most 50); with nothing engraved {}, and its slowest staves {}; "
            "after a change {}".format(name, *shown)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--melodies", type=int, default=18_000)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "tunekin-timing"))
    options = parser.parse_args()
    os.environ.update(TUNEKIN_HOME=str(options.folder / f"fragments-{options.melodies}"), DATABASE_URL="")
    with open_site():
        measure(options.melodies)


if __name__ == "__main__":
    main()
