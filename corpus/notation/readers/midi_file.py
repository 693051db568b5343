"""What a Standard MIDI File says, through mido: its voices' notes, its signatures and its texts."""

from collections import defaultdict
from dataclasses import dataclass, field
from io import BytesIO
from typing import NamedTuple

import mido

from corpus.notation.errors import NotationError
from corpus.notation.pitch import Key, Pitch
from corpus.notation.readers.lengths import meter_of
from corpus.notation.readers.quantise import Note
from corpus.notation.readers.staff import key_of
from corpus.notation.rhythm import Meter
from corpus.notation.text import decode_text

MAX_BYTES = 1_000_000  # room for 150,000 notes
_DRUMS = 9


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


def load(data: bytes) -> Performance:
    if len(data) > MAX_BYTES:
        raise NotationError(f"The MIDI file is larger than {MAX_BYTES // 10**6} MB.")
    try:
        file = mido.MidiFile(file=BytesIO(data[20:] if data.startswith(b"RIFF") else data), clip=True)
    except EOFError:
        raise NotationError("The MIDI file is cut short.") from None
    except (OSError, ValueError, LookupError, mido.KeySignatureError) as error:
        raise NotationError(f"The MIDI file is damaged: {error}.") from None
    if file.ticks_per_beat <= 0:
        raise NotationError("The MIDI file is timed in film frames, and so has no beats.")
    performance = Performance()
    for index, track in enumerate(file.tracks):
        _read_track(performance, index, track, file.ticks_per_beat)
    # mido hands over each byte as a character. Together, the texts are long enough to tell their encoding.
    raw = "\t".join(text.text.replace("\t", " ").replace("\0", "") for text in performance.texts)
    decoded = (raw if raw.isascii() else decode_text(raw.encode("latin-1"))).split("\t")
    performance.texts = [old._replace(text=new) for old, new in zip(performance.texts, decoded, strict=False)]
    return performance


def _read_track(performance: Performance, index: int, track: mido.MidiTrack, ticks: int) -> None:
    sounding: dict[tuple[int, int], list[float]] = defaultdict(list)
    now = 0
    for message in track:
        now += message.time
        if now > ticks * 10**6:
            raise NotationError("The MIDI file is longer than a million beats.")
        kind, time = message.type, now / ticks
        if kind in ("note_on", "note_off") and message.channel != _DRUMS:
            starts = sounding[message.channel, message.note]
            if kind == "note_on" and message.velocity:
                starts.append(time)
            elif starts:
                performance.channels[index, message.channel].append(Note(starts.pop(0), time, message.note))
        elif kind == "time_signature":
            performance.meters[time] = meter_of(message.numerator, min(message.denominator, 999))
        elif kind == "key_signature":
            performance.keys[time] = _key(message.key)
        elif kind == "set_tempo" and message.tempo:
            performance.tempo = performance.tempo or 60e6 / message.tempo
        elif kind in ("track_name", "lyrics", "text", "copyright"):
            text = message.name if kind == "track_name" else message.text
            performance.texts.append(Text(kind, index, time, text))
    for (channel, midi), starts in sounding.items():
        for start in starts:
            performance.channels[index, channel].append(Note(start, start + 1, midi))


def _key(name: str) -> Key:
    """Programs write "major" when they do not know the mode, so only "minor" is believed."""
    tonic = Pitch.spelled(name[0], name.count("#") - name.count("b"), 4).fifths
    return key_of(tonic - 3, "minor") if name.endswith("m") else key_of(tonic)
