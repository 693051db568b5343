"""The whole load: raters in the first round, participants in the listening study, and a curator's uploads."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from threading import Event

from benchmarks.endurance.listeners import Listener, check_listeners, note_ratings
from benchmarks.endurance.raters import rating
from benchmarks.endurance.study import Study
from benchmarks.endurance.uploads import Uploader

PAIRS = 3  # for each participant


class Crowd:
    def __init__(self, study: Study, raters: int, at_once: int, pause: float) -> None:
        """`at_once` participants are at work. When one has finished, the next joins."""
        study.seed(raters, share=raters, pairs=PAIRS)
        self.study, self.at_once, self.pause = study, at_once, pause
        self.uploader, self.numbers = Uploader(study, 2 * pause), count()
        self.listeners: list[Listener] = []

    def __str__(self) -> str:
        return f"{len(self.listeners)} participants, {self.at_once} at once. Uploaded: {self.uploader}"

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """On leaving, every request has been answered, and all that was acknowledged has been checked."""
        stop, earlier = Event(), len(self.listeners)
        with ThreadPoolExecutor(self.at_once + 1) as pool, rating(self.study, 1, self.pause):
            tasks = [self.uploader.upload, *[self._listen] * self.at_once]
            running = [pool.submit(task, stop) for task in tasks]
            try:
                yield
            finally:
                stop.set()
        for one in running:
            one.result()
        note_ratings(self.study, self.listeners[earlier:])
        self.study.check_history()
        self.uploader.check()

    def finish(self) -> None:
        """Close both rounds, and check their exports."""
        self.study.close(1)
        self.study.close(self.study.listening)
        check_listeners(self.study, self.listeners, PAIRS)
        self.study.check_answers()
        self.study.ledger.require(not self.study.ledger.refusals, "An open round refused an edit.")
        self.study.ledger.require(self.uploader.ratings, "Not every kind of file was uploaded.")

    def _listen(self, stop: Event) -> None:
        while not stop.is_set():
            self.listeners.append(listener := Listener(next(self.numbers), self.study, self.pause))
            listener.take_part()
