"""Time the Aligned tab, its jobs and a correction, for a real norm and for one of 1,000 simulated variants.

The variants are the melodies of a norm of MTC-ANN, with one note in eight moved by a tone. Times are
processor time, of Python and PostgreSQL, on Linux. The exit status is 1 if the page is over its limit.
"""

import csv
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from benchmarks.harness import scratch_site
from corpus.notation.pitch import Interval
from corpus.notation.readers.kern import read
from corpus.notation.writing import WRITERS
from testbed.shared_data import shared_data

NORM, VARIANTS = "Daar_ging_een_heer_1", 1000
LIMIT, FIRST_LIMIT = 25, 50
PAGES = ["", "page=2", "sort=tree", "sort=title", "q=01"]


def build() -> None:
    from corpus.importing.melodies import import_melodies
    from corpus.notation.sources import find_sources
    from corpus.tabular.labels import Label

    labelled = csv.reader(shared_data("mtc-ann/MTC-ANN-tune-family-labels.csv").read_text().splitlines())
    real = [shared_data(f"mtc-ann/krn/{melody}.krn") for melody, norm in labelled if norm == NORM]
    melodies, chance = [read(path.read_text("utf-8")) for path in real], random.Random(0)
    labels = {path.stem: Label("Real", path == real[0], "") for path in real}
    steps = [Interval(2, 2), Interval(-2, -2), *[Interval(0, 0)] * 14]
    with TemporaryDirectory() as folder:
        for n in range(VARIANTS):
            melody = melodies[n % len(melodies)]
            events = [
                replace(e, pitch=e.pitch and e.pitch.transposed(chance.choice(steps))) for e in melody.events
            ]
            Path(folder, f"v{n}.krn").write_bytes(
                WRITERS["kern"].write(replace(melody, events=tuple(events)))
            )
            labels[f"v{n}"] = Label("Simulated", n == 0, "")
        import_melodies(find_sources([*real, Path(folder)]), labels)


def measure() -> None:
    from django.conf import settings
    from django.contrib.auth.models import User

    from benchmarks.site import requests
    from benchmarks.site.visits import Visit
    from corpus.models import Norm
    from groundwork.roles import CURATOR, set_roles
    from similarity.aligned.alignments import alignment_of, stored_alignment, stored_tree
    from similarity.aligned.correcting import correct_alignment

    set_roles(person := User.objects.create_user("Visitor"), [CURATOR])
    settings.ROOT_URLCONF, clock = "benchmarks.site.urls", requests.processor_clock()
    visitor, over = requests.Visitor(person, clock), []
    for norm in Norm.objects.all():
        address = f"/norms/{norm.pk}/aligned/"
        if norm.name == "Real":
            visitor.send(Visit("", address))  # loads the code
        print(f"{norm}: {norm.melodies.count():,} variants")
        for job in (stored_alignment, stored_tree):
            start = clock()
            job.refresh(norm)
            print(f"  {job.name:30} {clock() - start:7.2f} s", flush=True)
        for query in PAGES:
            answer, first, again, nothing, _ = visitor.time(Visit("", f"{address}?{query}"))
            times = "".join(f"{1000 * one:7.0f} ms {one / nothing:4.0f}x" for one in (first, again))
            print(f"  {query:30} first, again: {times} {answer.size / 1000:5.0f} kB", flush=True)
            if answer.status != 200 or first > FIRST_LIMIT * nothing or again > LIMIT * nothing:
                over.append(f"{norm} {query}")
        start = clock()
        correct_alignment(norm, alignment_of(norm).state, str(norm.reference_id), 0, [-0.5], by=person)
        visitor.send(Visit("", address))
        print(f"  {'a correction, and the page':30} {clock() - start:7.2f} s")
    if over:
        raise SystemExit(f"Over the limit, or failed: {over}")


if __name__ == "__main__":
    with scratch_site():
        build()
        measure()
