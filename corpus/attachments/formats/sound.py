"""Sound files, through FFmpeg's libraries.

The listening copy is an MP3 of constant bit rate with no header, no tags and no bit reservoir. So a time is a
place in the file, every browser seeks exactly, any run of frames is a file of its own, and nothing in it
names the song. Stored copies and marks depend on the two constants for a frame.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, groupby
from math import ceil
from pathlib import Path
from typing import Any

from corpus.attachments.formats.facts import Facts
from groundwork.errors import Refused

COPY_TYPE = "audio/mpeg"
FRAME_BYTES, FRAME_SECONDS = 576, 0.024
MOST_HOURS = 10
_RATE, _BITS_A_SECOND = 48_000, 192_000
_LEAD_IN = 3  # frames; a decoder needs some before its sound is right
_TOO_LONG = f"It lasts more than {MOST_HOURS} hours, which is the limit. Split it."
# By FFmpeg's names. Its other formats include playlists, which would open further files.
_TYPES = {
    "aac": "audio/aac",
    "aiff": "audio/aiff",
    "asf": "audio/x-ms-wma",
    "au": "audio/basic",
    "caf": "audio/x-caf",
    "flac": "audio/flac",
    "matroska": "audio/x-matroska",
    "mov": "audio/mp4",
    "mp3": "audio/mpeg",
    "ogg": "audio/ogg",
    "w64": "audio/x-w64",
    "wav": "audio/wav",
}


def examine(path: Path) -> Facts | None:
    """None if it is no sound file."""
    import av

    with suppress(av.FFmpegError), _opened(path) as container:
        if any(not s.disposition & av.stream.Disposition.attached_pic for s in container.streams.video):
            raise Refused("It is a film. Save its sound as a file of its own, and attach that.")
        if not container.streams.audio:
            return None
        if next(_frames(container), None) is None:
            raise Refused("It is a sound file, but is damaged or holds no sound.")
        if (seconds := (container.duration or 0) / av.time_base) > MOST_HOURS * 3600:
            raise Refused(_TOO_LONG)
        return Facts(_TYPES[container.format.name.partition(",")[0]], seconds=seconds)
    return None


def write_copy(path: Path, copy: Path, progress: Callable[[float], None]) -> None:
    """`progress` is told the seconds that are done."""
    import av

    with _opened(path) as container, copy.open("wb") as file:
        encoder: Any = av.CodecContext.create("libmp3lame", "w")
        encoder.layout = "mono" if container.streams.audio[0].channels == 1 else "stereo"
        encoder.format, encoder.sample_rate, encoder.bit_rate = "fltp", _RATE, _BITS_A_SECOND
        encoder.options = {"reservoir": "0", "compression_level": "7"}
        for frame in chain(_converted(container, encoder), [None]):
            file.writelines(map(bytes, encoder.encode(frame)))
            if (seconds := seconds_of(file.tell())) > MOST_HOURS * 3600:
                raise Refused(_TOO_LONG)
            progress(seconds)


def seconds_of(copy_bytes: int) -> float:
    return round(copy_bytes // FRAME_BYTES * FRAME_SECONDS, 3)


def stretch(first: float, last: float, copy_bytes: int) -> range:
    """The bytes of a listening copy that hold the sound between these times."""
    start, stop = max(0, int(first / FRAME_SECONDS) - _LEAD_IN), ceil(last / FRAME_SECONDS) + 1
    return range(copy_bytes)[start * FRAME_BYTES : stop * FRAME_BYTES]


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import av

    allowed = {"format_whitelist": ",".join(_TYPES)}
    with (
        path.open("rb") as file,
        av.open(file, container_options=allowed, metadata_errors="replace") as container,
    ):
        yield container


def _frames(container: Any) -> Iterator[Any]:
    """As a player does, it passes over a damaged packet, and ends where the file is cut off."""
    import av

    with suppress(av.FFmpegError):
        for packet in container.demux(container.streams.audio[0]):
            with suppress(av.FFmpegError):
                yield from packet.decode()


def _converted(container: Any, encoder: Any) -> Iterator[Any]:
    """A file that was joined from several may change its rate or channels on the way."""
    import av

    for _, frames in groupby(_frames(container), lambda f: (f.format.name, f.layout.name, f.sample_rate)):
        resampler = av.AudioResampler(encoder.format, encoder.layout, _RATE)
        for frame in chain(frames, [None]):
            for converted in resampler.resample(frame):
                converted.pts = None
                yield converted
