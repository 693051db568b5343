"""What a Standard MIDI File says: its voices' notes, its signatures and its texts.

mido would make an object of every controller and pitch bend, which are the bulk of a large file, and refuses
a whole file for one odd key signature or unknown chunk.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from corpus.notation.errors import NotationError
from corpus.notation.pitch import Key
from corpus.notation.readers.lengths import meter_of
from corpus.notation.readers.midi_bends import RANGE_CONTROLS, Wheel
from corpus.notation.readers.quantise import Note
from corpus.notation.readers.staff import key_of
from corpus.notation.rhythm import Meter
from groundwork.text import decode_file

MAX_SIZE = 300_000  # notes, texts and signatures, in all tracks
_DRUMS = 9
_NOTE_ON, _CONTROL, _BEND, _META = 0x90, 0xB0, 0xE0, 0xFF
_TEXTS = {0x01: "text", 0x02: "copyright", 0x03: "track_name", 0x05: "lyrics"}
_END_OF_TRACK, _TEMPO, _METER, _KEY = 0x2F, 0x51, 0x58, 0x59


class Text(NamedTuple):
    kind: str
    track: int
    time: float
    text: str


@dataclass
class Performance:
    """Times are in quarter notes."""

    channels: dict[tuple[int, int], list[Note]] = field(default_factory=lambda: defaultdict(list))
    meters: dict[float, Meter] = field(default_factory=dict)
    keys: dict[float, Key] = field(default_factory=dict)
    texts: list[Text] = field(default_factory=list)
    tempo: float | None = None
    size: int = 0
    left_out: set[str] = field(default_factory=set)
    encoding: str = ""  # of the texts, unless that is Unicode


def load(data: bytes, encoding: str = "") -> Performance:
    data = data[20:] if data.startswith(b"RIFF") else data
    if not data.startswith(b"MThd"):
        raise NotationError("The MIDI file is damaged: it does not begin with MThd.")
    performance = Performance()
    try:
        ticks = data[12] << 8 | data[13]
        if not 0 < ticks < 0x8000:
            raise NotationError("The MIDI file is timed in film frames, and so has no beats.")
        for index, track in enumerate(_tracks(data)):
            _read_track(performance, index, track, ticks)
    except IndexError:
        raise NotationError("The MIDI file is cut short.") from None
    # Each byte is still a character. Together, the texts are long enough to tell their encoding.
    raw = "\t".join(text.text.replace("\t", " ").replace("\0", "") for text in performance.texts)
    joined, performance.encoding = decode_file(raw.encode("latin-1"), encoding)
    decoded = joined.split("\t")
    performance.texts = [old._replace(text=new) for old, new in zip(performance.texts, decoded, strict=False)]
    return performance


def _tracks(data: bytes) -> Iterator[bytes]:
    at, left = 0, int.from_bytes(data[10:12])
    while left:
        start = at + 8
        stop = start + int.from_bytes(data[at + 4 : start])
        if stop > len(data):
            raise IndexError
        if data.startswith(b"MTrk", at):
            left -= 1
            yield data[start:stop]
        at = stop


def _read_track(performance: Performance, index: int, track: bytes, ticks: int) -> None:
    sounding: dict[tuple[int, int], deque[float]] = defaultdict(deque)
    wheels: dict[int, Wheel] = defaultdict(Wheel)
    for tick, status, first, rest in _events(track, performance.left_out):
        time, channel = tick / ticks, status & 0x0F
        if time > 10**6:
            raise NotationError("The MIDI file is longer than a million beats.")
        if status == _META:
            performance.size += 1
            _read_meta(performance, index, time, first, rest)
        elif status & 0xF0 == _CONTROL:
            wheels[channel].control(first, rest[0])
        elif status & 0xF0 == _BEND:
            wheels[channel].turn(time, rest[0] << 7 | first)
        elif status & 0xF0 == _NOTE_ON and rest[0]:
            performance.size += 1
            sounding[channel, first].append(time)
        elif starts := sounding[channel, first]:
            start = starts.popleft()
            bend = wheels[channel].quarter_tone(start, time) if wheels else 0
            performance.channels[index, channel].append(Note(start, time, first, bend))
        if performance.size > MAX_SIZE:
            raise NotationError(f"The MIDI file has more than {MAX_SIZE:,} notes and texts in all.")
    if any(wheel.has_other_bends for wheel in wheels.values()):
        performance.left_out.add("pitch bends")
    for (channel, midi), starts in sounding.items():
        for start in starts:
            performance.channels[index, channel].append(Note(start, start + 1, midi))


def _events(track: bytes, left_out: set[str]) -> Iterator[tuple[int, int, int, bytes]]:
    """The tick, status, first byte and further bytes of each meta event, note and pitch bend. No drums."""
    at = tick = running = 0
    while at < len(track):
        delta, at = _quantity(track, at)
        tick += delta
        status = track[at] if track[at] >= 0x80 else running
        at += track[at] >= 0x80
        if 0x80 <= status < 0xF0:
            running = status
            if status < 0xA0 and status & 0x0F != _DRUMS:
                yield tick, status, min(track[at], 127), bytes([track[at + 1]])
            elif status < 0xA0:
                left_out.add("the drums")
            elif status >= _BEND or (status & 0xF0 == _CONTROL and track[at] in RANGE_CONTROLS):
                yield tick, status, track[at], bytes([track[at + 1]])
            at += 1 if 0xC0 <= status < 0xE0 else 2
        elif status in (0xF0, 0xF7, _META):
            kind = track[at]
            length, start = _quantity(track, at + (status == _META))
            at = start + length
            if status == _META and kind == _END_OF_TRACK:
                return
            if status == _META:
                yield tick, status, kind, track[start:at]
        else:
            raise NotationError("The MIDI file is damaged: a track holds bytes that are no event.")
    if at > len(track):
        raise IndexError


def _quantity(track: bytes, at: int) -> tuple[int, int]:
    """A number of up to four bytes, seven bits to the byte, and where it ends."""
    value = 0
    for place in (at, at + 1, at + 2, at + 3):
        value = value << 7 | track[place] & 0x7F
        if track[place] < 0x80:
            return value, place + 1
    raise NotationError("The MIDI file is damaged: a time or length does not end.")


def _read_meta(performance: Performance, track: int, time: float, kind: int, data: bytes) -> None:
    if kind in _TEXTS:
        performance.texts.append(Text(_TEXTS[kind], track, time, data.decode("latin-1")))
    elif kind == _METER and len(data) > 1 and data[0]:
        performance.meters[time] = meter_of(data[0], 2 ** min(data[1], 10))
    elif kind == _KEY and len(data) > 1 and abs(sharps := int.from_bytes(data[:1], signed=True)) <= 7:
        # Programs write "major" when they do not know the mode, so only "minor" is believed.
        performance.keys[time] = key_of(sharps, "minor" if data[1] == 1 else "")
    elif kind == _TEMPO and (microseconds := int.from_bytes(data[:3])):
        performance.tempo = performance.tempo or 60e6 / microseconds
