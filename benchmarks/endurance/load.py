"""Raters, participants and uploads during a large import: no errors, and nothing acknowledged is lost."""

import time

import click

from benchmarks.endurance.crowd import Crowd
from benchmarks.endurance.study import ALL_MELODIES, new_study, zip_of
from testbed.sites import wait_for


@click.command(help=__doc__)
@click.option("--raters", default=50, show_default=True)
@click.option("--participants", default=10, show_default=True, help="At work at once.")
@click.option("--melodies", default=ALL_MELODIES, show_default=True)
@click.option("--pause", default=1.0, show_default=True, help="Mean seconds between a rater's saves.")
def main(raters: int, participants: int, melodies: int, pause: float) -> None:
    archive = zip_of(melodies)
    with new_study() as study:
        study.serve("--port=0")
        crowd = Crowd(study, raters, participants, pause)
        with crowd.at_work():
            start, upload = time.monotonic(), study.upload(archive)
            while not study.is_imported(upload) and time.monotonic() - start < 1800:
                time.sleep(1)
            seconds = time.monotonic() - start
            wait_for(lambda: crowd.uploader.ratings)
        print(f"{melodies:,} melodies were imported in {seconds:.0f} s, under {raters} raters and {crowd}")
        crowd.finish()
        study.check_imports([upload], archive)
        study.check_undisturbed()
        held = study.ledger.report()
    raise SystemExit(not held)


if __name__ == "__main__":
    main()
