"""The map: how well it keeps norms together, and with `--melodies N` how fast it is on a site of that size.

Nothing was chosen on `mtc-ann` or on the `test` split. The site's melodies are stand-ins of a few notes,
with the norms and the lists of neighbours of the `fit` split, repeated until there are enough.
"""

import argparse
import os
import shutil
import tracemalloc
from typing import Any

import numpy as np

from benchmarks.harness import scratch_site, seconds
from similarity.alignment.linking import find_neighbours
from similarity.alignment.neighbours import Neighbours
from similarity.alignment.tracks import make_tracks
from similarity.layout.places import lay_out
from testbed.maps import share_among, share_of_own_norm
from testbed.meertens import numbered, read_labelled

FRAMES = 120
ZOOMING = """async (frames) => {
  for (let step = 0; step < frames; step++) {
    const wheel = { deltaY: step < frames / 2 ? -15 : 15, clientX: 400 + step, clientY: 400 };
    document.querySelector("#map canvas").dispatchEvent(new WheelEvent("wheel", wheel));
    await new Promise(requestAnimationFrame);
  }
}"""


def quality(name: str) -> None:
    melodies, names = read_labelled(name)
    norms, neighbours = numbered(names), find_neighbours(make_tracks(melodies))
    points, new = lay_out(neighbours), np.arange(len(melodies)) % 10 == 0
    before = np.full_like(points, np.nan)
    before[~new] = lay_out(find_neighbours(make_tracks([melodies[n] for n in np.flatnonzero(~new)])))
    grown = lay_out(neighbours, before)
    for most in 1, 10:
        shares = {
            "by align": share_among(neighbours.melodies[:, :most], norms),
            "on the map": share_of_own_norm(points, norms, most),
            "a tenth of them": share_of_own_norm(points, norms, most)[new],
            "that tenth, added later": share_of_own_norm(grown, norms, most)[new],
        }
        print(f"{name}, nearest {most}:", "; ".join(f"{k} {np.nanmean(v):.3f}" for k, v in shares.items()))


def furnish(size: int, neighbours: Neighbours, names: list[str]) -> None:
    from django.db import connection, transaction

    from corpus.importing.melodies import import_melodies
    from corpus.models import MelodyRecord, MelodyVersion, Norm
    from corpus.notation.sources import find_sources
    from groundwork.tables.table import batches
    from similarity.search.index import search_index
    from similarity.search.index_rows import WRITTEN, store_lists
    from tunekin.demo.study import FOLDER

    import_melodies(list(find_sources([FOLDER / "tunes" / "twinkle.krn"])))
    MelodyRecord.objects.update(archived=True)
    model = MelodyVersion.objects.values().get()
    first = model.pop("id") + 1
    (notes,) = WRITTEN.computed([first - 1]).values()
    norm_of = [f"{names[n % len(names)]} {n // len(names) + 1}" for n in range(size)]
    norms = {norm.name: norm for norm in Norm.objects.bulk_create(Norm(name=n) for n in sorted({*norm_of}))}
    for some in batches(range(size)):
        with transaction.atomic():
            MelodyVersion.objects.bulk_create(
                MelodyVersion(**model | {"id": first + n, "record_id": f"stand-in-{n}"}) for n in some
            )
            MelodyRecord.objects.bulk_create(
                MelodyRecord(id=f"stand-in-{n}", current_id=first + n, norm=norms[norm_of[n]]) for n in some
            )
        copy, rows = np.divmod(some, len(names))
        listed = neighbours.melodies[rows] + copy[:, None] * len(names)
        listed = np.where(listed < size, listed, listed % len(names))
        store_lists([first + n for n in some], Neighbours(first + listed, neighbours.scores[rows]))
        WRITTEN.write({first + n: notes for n in some})
    connection.cursor().execute("ANALYZE")
    search_index.refresh()


def time_job() -> None:
    from groundwork.models import DerivedValue
    from similarity.map.job import places

    lay_out(Neighbours(np.array([[1], [0]]), np.ones((2, 1))))  # loads the kernels
    print(f"The job: {seconds(places.refresh, 1):.1f} s of processor time")
    DerivedValue.objects.filter(name=places.name).delete()
    tracemalloc.start()
    places.refresh()
    print(f"  at most {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB allocated")
    tracemalloc.stop()


def signed_in_client() -> Any:
    from django.contrib.auth.models import User
    from django.test import Client

    from groundwork.roles import CURATOR, set_roles

    person, client = User.objects.create_user("Curator"), Client(headers={"host": "localhost"})
    set_roles(person, [CURATOR])
    client.force_login(person)
    return client


def open_map(browser: Any, client: Any, **options: Any) -> Any:
    """The browser's requests are answered in this process."""

    def answer(route: Any) -> None:
        response = client.get(route.request.url)
        route.fulfill(status=response.status_code, headers=dict(response.headers), body=response.getvalue())

    page = browser.new_page(**{"viewport": {"width": 1366, "height": 768}} | options)
    page.route("**/*", answer)
    page.goto("http://localhost/map/")
    page.wait_for_selector("#map[aria-busy=false]")
    return page


def time_frames(browser: Any, client: Any) -> None:
    for density in 1, 2:
        page = open_map(browser, client, device_scale_factor=density)
        session, used = page.context.new_cdp_session(page), []
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        for _ in range(2):  # the first time, the script is still being compiled
            page.evaluate(ZOOMING, FRAMES)
            metrics = session.send("Performance.getMetrics")["metrics"]
            used += [metric["value"] for metric in metrics if metric["name"] == "TaskDuration"]
        each = 1000 * (used[1] - used[0]) / FRAMES
        print(f"A frame while zooming, at a pixel density of {density}: {each:.1f} ms of the page's thread")
        page.close()


def main() -> None:
    from playwright.sync_api import sync_playwright

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--melodies", type=int)
    if not (size := parser.parse_args().melodies):
        for name in "mtc-ann", "test":
            quality(name)
        return
    melodies, names = read_labelled("fit")
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in this thread
    with scratch_site(), sync_playwright() as playwright:
        furnish(size, find_neighbours(make_tracks(melodies)), names)
        time_job()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        time_frames(browser, signed_in_client())


if __name__ == "__main__":
    main()
