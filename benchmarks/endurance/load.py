"""Raters save while a large import runs: no errors, and the export holds all that was acknowledged."""

import time

import click

from benchmarks.endurance.raters import rating
from benchmarks.endurance.study import ALL_MELODIES, new_study, zip_of


@click.command(help=__doc__)
@click.option("--raters", default=50, show_default=True)
@click.option("--melodies", default=ALL_MELODIES, show_default=True)
@click.option("--pause", default=1.0, show_default=True, help="Mean seconds between a rater's saves.")
def main(raters: int, melodies: int, pause: float) -> None:
    archive = zip_of(melodies)
    with new_study() as study:
        study.serve("--port=0")
        study.seed(raters, share=raters)
        with rating(study, 1, pause):
            start, upload = time.monotonic(), study.upload(archive)
            while not study.is_imported(upload) and time.monotonic() - start < 1800:
                time.sleep(1)
            seconds = time.monotonic() - start
        print(f"{raters} raters, while {melodies:,} melodies were imported in {seconds:.0f} s")
        study.close(1)
        study.check_answers()
        study.check_imports([upload], archive)
        study.check_undisturbed()
        study.ledger.require(not study.ledger.refusals, "An open round refused an edit.")
        held = study.ledger.report()
    raise SystemExit(not held)


if __name__ == "__main__":
    main()
