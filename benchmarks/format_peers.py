"""The peers of `benchmarks.formats`. Run with a folder, this reads its files and does nothing else.

It imports only the peer that it needs, and nothing of Tunekin's, since its whole process is timed.
"""

import sys
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

_MUSIC21 = {".abc": "abc", ".musicxml": "musicxml", ".mxl": "musicxml", ".mei": "mei", ".mid": "midi"}
_VEROVIO = {".pae": "pae", ".esa": "esac"}
PEERS = dict.fromkeys(_MUSIC21, "music21") | dict.fromkeys(_VEROVIO, "Verovio")


def reader(extension: str) -> Callable[[bytes], object]:
    if extension in _VEROVIO:
        import verovio

        verovio.enableLog(verovio.LOG_OFF)
        toolkit = verovio.toolkit()
        toolkit.setOptions({"inputFrom": _VEROVIO[extension], "breaks": "none"})
        return lambda data: toolkit.loadData(data.decode())

    from music21 import converter

    def read(data: bytes) -> object:
        if extension == ".mxl":
            archive = ZipFile(BytesIO(data))
            data = archive.read(max(archive.infolist(), key=lambda member: member.file_size))
        return converter.parseData(data if extension == ".mid" else data.decode(), format=_MUSIC21[extension])

    return read


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).iterdir())
    read = reader(paths[0].suffix)
    for path in paths:
        read(path.read_bytes())
