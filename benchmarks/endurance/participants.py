"""Participants take a listening study, many at once: no errors, and every acknowledged answer is stored."""

import time
from concurrent.futures import ThreadPoolExecutor

import click

from benchmarks.endurance.listeners import Listener, check_listeners, note_ratings
from benchmarks.endurance.study import new_study


@click.command(help=__doc__)
@click.option("--participants", default=500, show_default=True)
@click.option("--at-once", default=100, show_default=True)
@click.option("--share", default=10, show_default=True, help="Pairs for each.")
@click.option("--pause", default=2.0, show_default=True, help="Mean seconds of listening to a pair.")
def main(participants: int, at_once: int, share: int, pause: float) -> None:
    with new_study() as study:
        study.serve("--port=0")
        study.seed(0, share=0, rounds=0, pairs=share)
        listeners = [Listener(number, study, pause) for number in range(participants)]
        start = time.monotonic()
        with ThreadPoolExecutor(at_once) as pool:
            list(pool.map(Listener.take_part, listeners))
        print(f"{participants} participants, {at_once} at once, in {time.monotonic() - start:.0f} s")
        study.close(study.listening)
        note_ratings(study, listeners)
        check_listeners(study, listeners, share)
        study.check_answers()
        study.check_undisturbed()
        held = study.ledger.report()
    raise SystemExit(not held)


if __name__ == "__main__":
    main()
