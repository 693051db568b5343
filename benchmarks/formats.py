"""Each reader's speed beside its peer's on the same files: `python -m benchmarks.formats`.

Needs TUNEKIN_TEST_DATA. Times are processor times, for the files that the peer can read. Tunekin's include
proposing lines where a file marks none, which the peers do not do. music21 reads neither Plaine & Easie nor
EsAC, so Verovio stands in there.
"""

import argparse
import gc
import os
import re
import resource
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import music21
from msgspec.structs import replace

from benchmarks.format_peers import PEERS, reader
from benchmarks.harness import seconds
from corpus.notation.melody import Melody
from corpus.notation.reading import read_file
from corpus.notation.writers import mei, musicxml
from testbed import oracles
from testbed.shared_data import shared_data


class Case(NamedTuple):
    name: str
    extension: str
    files: list[bytes]
    by_command: bool = True


def readable_only(case: Case) -> Case:
    """Without the files on which the peer fails."""
    read, readable = reader(case.extension), set()
    for data in set(case.files):
        with suppress(Exception):
            read(data)
            readable.add(data)
    return case._replace(files=[data for data in case.files if data in readable])


def zipped(score: bytes) -> bytes:
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("score.xml", score)
    return file.getvalue()


def samples(tunes: list[str]) -> Iterator[Case]:
    """The real files of each format."""

    def files(kind: str) -> list[bytes]:
        return [path.read_bytes() for path in sorted((shared_data("formats") / kind).iterdir())]

    long_tune = "X:1\nM:4/4\nL:1/8\nK:D\n" + "AFdA BdAF|DFAF EE/E/ E2|\n" * 120
    yield Case("ABC", ".abc", [tune.encode() for tune in tunes[::40]], by_command=False)
    yield Case("ABC, 1,920 notes", ".abc", [long_tune.encode()], by_command=False)
    yield Case("MusicXML", ".musicxml", files("musicxml"))
    yield Case("MusicXML, compressed", ".mxl", [zipped(data) for data in files("musicxml")])
    # music21 fails on most of the real MEI files, so the MusicXML tunes are added as MEI.
    yield Case("MEI", ".mei", files("mei") + [mei.write(melody("a.xml", data)) for data in files("musicxml")])
    yield Case("MIDI", ".mid", files("midi"), by_command=False)
    yield Case("Plaine & Easie", ".pae", files("pae"))
    yield Case("EsAC", ".esa", files("esac"), by_command=False)
    yield Case("MusicXML, one file", ".musicxml", files("musicxml")[:1])
    yield Case("MEI, one file", ".mei", [mei.write(melody("a.xml", files("musicxml")[0]))])
    yield Case("Plaine & Easie, one incipit", ".pae", files("pae")[:1])
    yield Case("Plaine & Easie, folder", ".pae", files("pae") * 200)


def large_inputs() -> Iterator[Case]:
    """The folders are songs of MTC-FS-INST marked as one line each. Without the mark, lines are proposed."""
    with ZipFile(shared_data("mtc-fs-inst") / "krn.zip") as archive:
        songs = [melody(name, archive.read(name)) for name in islice(archive.namelist(), 0, None, 50)]
    songs = [replace(song, line_starts=(0,), lines_proposed=False) for song in songs]
    for name, extension, write in ("MusicXML", ".musicxml", musicxml.write), ("MEI", ".mei", mei.write):
        files = [write(song) for song in songs]
        yield Case(f"{name}, folder", extension, files)
        unmarked = [re.sub(rb"<(breath-mark|phrase)\b[^>]*/>", b"", data) for data in files[::5]]
        assert melody(f"a{extension}", unmarked[0]).lines_proposed
        yield Case(f"{name}, lines proposed", extension, unmarked, by_command=False)
    incipit = b"@clef:G-2\n@keysig:xFC\n@timesig:4/4\n@data:" + b"'8AF''D'AB''D'AF/DFAF8E6EE4E/" * 625
    longest = replace(melody("a.pae", incipit), line_starts=(0,), lines_proposed=False)
    yield Case("MusicXML, 10,000 notes", ".musicxml", [musicxml.write(longest)], by_command=False)
    yield Case("MEI, 10,000 notes", ".mei", [mei.write(longest)], by_command=False)
    yield Case("Plaine & Easie, 10,000 notes", ".pae", [incipit], by_command=False)
    quartet = Path(music21.corpus.getWork("haydn/opus74no1/movement1")).read_bytes()
    yield Case("MusicXML, string quartet", ".mxl", [quartet], by_command=False)


def melody(name: str, data: bytes) -> Melody:
    (reading,) = read_file(name, data)
    assert reading.melody, reading.error
    return reading.melody


def processor_time() -> float:
    """Of this process, and of its children that have ended."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def reading_seconds(read: Callable[[bytes], object], files: Collection[bytes]) -> float:
    """For each file."""
    gc.collect()  # or one reader would clear up after the other
    return seconds(lambda: all(read(data) is not None for data in files), repeats=1) / len(files)


def process_seconds(*arguments: str) -> float:
    """Of a Python process, from its start to its end, with the threads that a user's would have."""
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}

    def run() -> None:
        subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True)

    return seconds(run, repeats=1, clock=processor_time)


def in_turns(ours: Callable[[], float], theirs: Callable[[], float], budget: float) -> tuple[float, float]:
    """The least time of each. They take turns, so that other work on the machine slows both alike."""
    end = processor_time() + budget
    our_least, their_least = ours(), theirs()
    while processor_time() < end:
        our_least, their_least = min(our_least, ours()), min(their_least, theirs())
    return our_least, their_least


def compare_speed(case: Case, budget: float, *, with_command: bool) -> str:
    peer, ours, theirs = PEERS[case.extension], partial(melody, f"a{case.extension}"), reader(case.extension)
    ours(case.files[0])
    distinct = dict.fromkeys(case.files)
    library, parsing = in_turns(
        partial(reading_seconds, ours, distinct), partial(reading_seconds, theirs, distinct), budget
    )
    line = f"{case.name:29}{len(case.files):5} files  Tunekin {library * 1000:7.2f} ms  "
    line += f"{peer} {parsing * 1000:8.2f} ms  ratio {parsing / library:5.1f}"
    if not (with_command and case.by_command):
        return line
    with TemporaryDirectory() as folder:
        for number, data in enumerate(case.files):
            Path(folder, f"{number}{case.extension}").write_bytes(data)
        command, process = in_turns(
            partial(process_seconds, "-m", "tunekin", "notes", folder),
            partial(process_seconds, "-m", "benchmarks.format_peers", folder),
            budget,
        )
    line += f" | notes {command:5.2f} s  {peer} {process:5.2f} s  ratio {process / command:4.1f}"
    return line + f"  against its parsing alone {parsing * len(case.files) / command:4.1f}"


def compare_abc(tunes: list[str]) -> None:
    with TemporaryDirectory() as scratch:
        theirs = oracles.abc2midi(tunes, Path(scratch))
    differing = [
        reading.id
        for reading, notes in zip(read_file("CRE_clean.abc", "".join(tunes).encode()), theirs, strict=True)
        if not reading.melody
        or oracles.from_first_note(oracles.ours(reading.melody)) != oracles.from_first_note(notes)
    ]
    print(f"{len(tunes) - len(differing)} of {len(tunes)} tunes agree with abc2midi. The others:", *differing)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agreement", action="store_true", help="compare a whole tunebook with abc2midi")
    parser.add_argument(
        "--command", action="store_true", help="also time `tunekin notes` and the peer's process"
    )
    parser.add_argument("--large", action="store_true", help="add folders, long melodies and a score")
    parser.add_argument("--only", default="", metavar="REGEX", help="the cases with such a name")
    parser.add_argument("--seconds", type=float, default=2, help="for how long to repeat each comparison")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    tunes = re.split("(?m)^(?=X:)", (shared_data("formats") / "abc/CRE_clean.abc").read_text("utf-8"))[1:]
    if options.agreement:
        compare_abc(tunes)
        return

    def chosen(cases: Iterator[Case]) -> Iterator[Case]:
        return (case for case in cases if re.search(options.only, case.name))

    real = map(readable_only, chosen(samples(tunes)))
    for case in chain(real, chosen(large_inputs()) if options.large else ()):
        print(compare_speed(case, options.seconds, with_command=options.command), flush=True)


if __name__ == "__main__":
    main()
