"""The memory that a running site needs to take in, serve, back up and restore one large recording.

The recording is constructed: a tone in 24-bit stereo at 96 kHz, as archives keep their masters.
"""

import argparse
import hashlib
import json
import threading
import time
import wave
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPResponse
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import numpy as np
import psutil

from testbed.s3 import s3_server
from testbed.sites import Site, wait_for

AIM_MB, RATE, STALLED_READERS = 300, 96_000, 8
TUNE = Path(__file__).parent.parent / "tunekin/demo/tunes/twinkle.krn"
MAKE_TOKEN = """
from tunekin.accounts.people import add_person
from tunekin.accounts.tokens import create_token
print(create_token("Benchmark", by=add_person("Curator", ["Curator"], by=None)))
"""


class Caller:
    def __init__(self, url: str, token: str) -> None:
        self.host, self.headers = url.removeprefix("http://"), {"Authorization": f"Bearer {token}"}

    @contextmanager
    def asking(self, path: str, body: Any = None, **headers: str) -> Iterator[HTTPResponse]:
        with closing(HTTPConnection(self.host, timeout=600)) as connection:
            connection.request("POST" if body else "GET", f"/api/{path}", body, self.headers | headers)
            response = connection.getresponse()
            if response.status >= 300:
                raise SystemExit(f"{path}: {response.status} {response.read(500)!r}")
            yield response

    def json(self, path: str, body: Any = None, **headers: str) -> Any:
        with self.asking(path, body, **headers) as response:
            return json.load(response)

    def attach(self, path: Path) -> Any:
        part = "--part\r\nContent-Disposition: form-data; name="
        start = f'{part}"melody"\r\n\r\n{TUNE.stem}\r\n{part}"file"; filename="{path.name}"\r\n\r\n'.encode()
        end = b"\r\n--part--\r\n"
        headers = {
            "Content-Type": "multipart/form-data; boundary=part",
            "Content-Length": str(len(start) + path.stat().st_size + len(end)),
        }
        with path.open("rb") as file:
            return self.json(
                "attachments/", chain([start], iter(lambda: file.read(1 << 20), b""), [end]), **headers
            )

    def require_original(self, attachment: int, digest: str) -> None:
        with self.asking(f"attachments/{attachment}/file/") as response:
            if hashlib.file_digest(response, "sha256").hexdigest() != digest:
                raise SystemExit("The file that came back is another.")


def write_recording(path: Path, size: int) -> str:
    samples = (2**29 * np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE)).astype("<i4").repeat(2)
    second = samples.view("u1").reshape(-1, 4)[:, 1:].tobytes()
    with wave.open(str(path), "wb") as sound:
        sound.setparams((2, 3, RATE, 0, "NONE", ""))
        for _ in range(-(-size // len(second))):
            sound.writeframes(second)
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def resident() -> dict[int, float]:
    """The megabytes of each process that this one has started, other than the database's and S3's servers."""
    found = {}
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if process.name() not in ("postgres", "weed"):
                found[process.pid] = process.memory_info().rss / 1e6
    return found


@contextmanager
def measured(step: str, peaks: list[float]) -> Iterator[None]:
    seen, done, start = [resident()], threading.Event(), time.perf_counter()

    def watch() -> None:
        while not done.wait(0.1):
            seen.append(resident())

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
    peaks.append(max(max(sample.values(), default=0) for sample in seen))
    growth = max(sum(sample.values()) for sample in seen) - sum(seen[0].values())
    print(f"{step:<34}{time.perf_counter() - start:>8.0f}{peaks[-1]:>14.0f}{growth:>14.0f}", flush=True)


def run(folder: Path, size: int, variables: dict[str, str]) -> list[float]:
    peaks: list[float] = []
    digest = write_recording(recording := folder / "tape.wav", size)
    print(f"{recording.stat().st_size:,} bytes\n{'':<34}{'seconds':>8}{'largest, MB':>14}{'added, MB':>14}")
    site, serving = Site(folder / "first", **variables), ("serve", "--port", "0", "--processes", "1")
    site.run("import", TUNE)
    token = site.run("manage", "shell", "--no-imports", "-c", MAKE_TOKEN).stdout.split()[-1]
    with site.started(*serving) as running:
        caller = Caller(running.url, token)
        wait_for(lambda: _is_idle(running.children()), 900)
        with measured("Upload", peaks):
            attachment = caller.attach(recording)["id"]
        recording.unlink()
        with measured("Make the listening copy", peaks):
            wait_for(lambda: time.sleep(1) or caller.json(f"attachments/{attachment}/")["ready"], 1800)
        with measured(f"Download, beside {STALLED_READERS} stalled readers", peaks), ExitStack() as stalled:
            for _ in range(STALLED_READERS):
                stalled.enter_context(caller.asking(f"attachments/{attachment}/file/"))
            caller.require_original(attachment, digest)
    with measured("Back up", peaks):
        site.run("backup", folder / "site.backup")
    elsewhere = {name: f"{value}-restored" for name, value in variables.items() if name == "TUNEKIN_FILES"}
    site = Site(folder / "second", **variables | elsewhere)
    site.run("manage", "migrate")
    with measured("Restore", peaks):
        site.run("restore", folder / "site.backup")
    with site.started(*serving) as running:
        Caller(running.url, token).require_original(attachment, digest)
    return peaks


def _is_idle(processes: list[psutil.Process]) -> bool:
    """A site that has just started compiles its measures and builds its index."""
    with suppress(psutil.NoSuchProcess):
        before = sum(process.cpu_times().user for process in processes)
        time.sleep(3)
        return sum(process.cpu_times().user for process in processes) - before < 0.15
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--s3", action="store_true", help="Keep the files on an S3 server on loopback.")
    given = parser.parse_args()
    with TemporaryDirectory() as folder, ExitStack() as stack:
        Path(folder).chmod(0o755)  # under root, PostgreSQL runs as another user
        variables = (
            stack.enter_context(s3_server(Path(gettempdir(), "tunekin-seaweedfs"))) if given.s3 else {}
        )
        peak = max(run(Path(folder), given.megabytes * 10**6, variables))
    if peak >= AIM_MB:
        raise SystemExit(f"A process took {peak:.0f} MB, and the aim is under {AIM_MB}.")


if __name__ == "__main__":
    main()
