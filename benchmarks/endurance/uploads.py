"""A curator who uploads melodies, a recording and simulated ratings in turn, and what was stored."""

import io
import threading
from collections import Counter
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from benchmarks.endurance.browser import patiently
from benchmarks.endurance.study import IMPORTED, JOBS, Study, zip_of
from testbed.sites import wait_for
from testbed.sounds import tones

IN_A_ZIP = 3


class Uploader:
    """A file whose answer got lost is sent again. It must then be stored once."""

    def __init__(self, study: Study, pause: float) -> None:
        self.study, self.pause, self.turns = study, pause, count()
        self.pairs = sorted({work[3:] for own in study.work(1).values() for work in own})
        self.zips: dict[str, bytes] = {}  # by name
        self.recordings: dict[int, bytes] = {}  # by the id of the attachment
        self.ratings: dict[str, list[tuple[str, str, str]]] = {}  # by the name of the round

    def __str__(self) -> str:
        counts = len(self.zips), len(self.recordings), len(self.ratings)
        return "{} zips of melodies, {} recordings and {} ratings files".format(*counts)

    def upload(self, stop: threading.Event) -> None:
        while not stop.wait(self.pause):
            number, kind = divmod(next(self.turns), 3)
            (self._melodies, self._recording, self._ratings)[kind](number)

    def _melodies(self, number: int) -> None:
        name, archive = f"songs-{number}.zip", zip_of(IN_A_ZIP, start=number * IN_A_ZIP, prefix="sent")
        self._post("upload melodies", "/api/uploads/", {"files": (name, archive)})
        self.zips[name] = archive

    def _recording(self, number: int) -> None:
        sound, melody = tones((200 + number, 660), seconds=10), self.pairs[number % len(self.pairs)][1]
        files = {"file": (f"sung-{number}.wav", sound)}
        self.recordings[self._post("attach a recording", "/api/attachments/", files, melody=melody)] = sound

    def _ratings(self, number: int) -> None:
        name = f"{IMPORTED}{number}"
        rows = [(*pair, str((number + place) % 3)) for place, pair in enumerate(self.pairs)]
        text = "reference,variant,value,rater\n" + "".join(f"{','.join(row)},Simulated\n" for row in rows)
        files = {"files": (f"{name}.csv", text.encode())}
        self._post("upload ratings", "/api/uploads/", files, kind="ratings", scale="0..2", round=name)
        self.ratings[name] = rows

    def _post(self, what: str, path: str, files: dict[str, Any], **form: str) -> int:
        browser = self.study.browser()
        response = patiently(
            self.study.ledger, what, lambda: browser.request("POST", path, files=files, data=form)
        )
        return response.json()["id"]

    def check(self) -> None:
        """Everything that was acknowledged so far is stored, whole and once."""
        study = self.study
        own = "job.name = 'prepare_media' OR job.id IN (SELECT run_id FROM corpus_upload)"
        wait_for(lambda: not study.query(f"SELECT FROM {JOBS} WHERE finished_at IS NULL AND ({own})"), 600)
        self._check_melodies()
        self._check_recordings()
        self._check_ratings()
        study.check_jobs()

    def _check_melodies(self) -> None:
        sent = Counter(
            (Path(name).stem, sha256(archive.read(name)).hexdigest())
            for archive in map(ZipFile, map(io.BytesIO, self.zips.values()))
            for name in archive.namelist()
        )
        stored = self.study.query(
            """SELECT record_id, encode(sha256(content), 'hex') FROM corpus_melodyversion
               JOIN corpus_sourcefile source ON source.sha256 = source_id
               WHERE starts_with(record_id, 'sent-')"""
        )
        self._require_same("melodies", sent, Counter(stored))

    def _check_recordings(self) -> None:
        copies = self.study.query(
            """SELECT attachment.id, count(copy.id) FROM corpus_attachment attachment
               LEFT JOIN corpus_mediacopy copy USING (media_id) GROUP BY attachment.id"""
        )
        self._require_same("listening copies", Counter((pk, 1) for pk in self.recordings), Counter(copies))
        for pk, sound in self.recordings.items():
            original = self.study.browser().download(f"/api/attachments/{pk}/file/")
            self.study.ledger.require(original == sound, f"Recording {pk} is damaged.")
        for key, size in self.study.files_outside_the_database().items():
            path = self.study.home / "files" / key
            self.study.ledger.require(path.exists() and path.stat().st_size == size, f"{key} is not whole.")

    def _check_ratings(self) -> None:
        sent = Counter((name, *row) for name, rows in self.ratings.items() for row in rows)
        stored = Counter(
            (row["round"], row["reference"], row["variant"], row["value"])
            for row in self.study.browser().table("/results/exchange/?download=ratings.csv")
            if row["round"].startswith(IMPORTED)
        )
        self._require_same("imported ratings", sent, stored)

    def _require_same(self, what: str, sent: Counter[Any], stored: Counter[Any]) -> None:
        lost, extra = list(sent - stored)[:3], list(stored - sent)[:3]
        self.study.ledger.require(sent == stored, f"Of the {what}, lost: {lost}, too many: {extra}")
