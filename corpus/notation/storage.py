"""A melody as stored bytes, and the hashes that identify its music.

The bytes are MessagePack of `Melody`'s fields in their order. Stored melodies outlive releases, so a
new field goes at the end of its class, with a default. Hashes outlive releases too: what format 1 (release
0.1.0) could hold is hashed as it was then, and what came later is added only where a melody has it.
"""

from hashlib import sha256
from itertools import pairwise
from math import gcd

from msgspec import msgpack
from msgspec.structs import replace

from corpus.notation.melody import Melody
from corpus.notation.repeats import as_played

_decoder = msgpack.Decoder(Melody)


def encode(melody: Melody) -> bytes:
    return msgpack.encode(melody)


def decode(data: bytes | memoryview) -> Melody:
    return _decoder.decode(data)


def digest(melody: Melody) -> str:
    """A content hash of all that a rater sees: notes, the first verse, bars, jumps and lines.

    Title, metadata and further verses are no part of it.
    """
    later = _beyond_format_1(melody)
    return _hash((*_format_1(melody), later) if later else _format_1(melody))


def format_1_digest(melody: Melody) -> str:
    """The hash that the melody had when it was read with no quarter tones, groups, jumps or repeat counts."""
    return _hash(_format_1(melody))


def as_format_1(melody: Melody) -> Melody:
    """The melody without those four things. Its `digest` is the `format_1_digest`."""
    events = [replace(e, pitch=e.pitch and replace(e.pitch, quarter_tone=0), jumps=()) for e in melody.events]
    bars = [replace(b, meter=b.meter and replace(b.meter, groups=()), plays=2) for b in melody.bars]
    return replace(melody, events=tuple(events), bars=tuple(bars))


def _format_1(melody: Melody) -> tuple[object, ...]:
    events = [
        (p and (p.midi, p.fifths), e.value, e.lyric, e.tied, e.grace, e.slur_starts, e.slur_stops, e.marks)
        for e in melody.events
        for p in [e.pitch]
    ]
    bars = [
        (b.start, b.meter and (b.meter.count, b.meter.unit), b.key, b.barline, b.opens_repeat, b.ending)
        for b in melody.bars
    ]
    return events, bars, melody.line_starts


def _beyond_format_1(melody: Melody) -> list[tuple[str, int, object]]:
    events = [(n, e) for n, e in enumerate(melody.events) if e.jumps or (e.pitch and e.pitch.quarter_tone)]
    bars = list(enumerate(melody.bars))
    return [
        *[("quarter tone", n, e.pitch.quarter_tone) for n, e in events if e.pitch and e.pitch.quarter_tone],
        *[("jumps", n, sorted(e.jumps)) for n, e in events if e.jumps],
        *[("groups", n, b.meter.groups) for n, b in bars if b.meter and b.meter.groups],
        *[("plays", n, b.plays) for n, b in bars if b.plays != 2],
    ]


def _hash(content: object) -> str:
    return sha256(msgpack.encode(content)).hexdigest()[:32]


def fingerprint(melody: Melody) -> str:
    """A hash that exact duplicates share, in whatever key, and whether or not repeats are written out."""
    return fingerprint_as_written(as_played(melody))


def fingerprint_as_written(melody: Melody) -> str:
    """A hash of the written notes' intervals and the times between their onsets."""
    notes = melody.notes
    gaps = [after - before for before, after in pairwise(notes.onset)]
    unit = gcd(melody.ticks, *gaps)
    shape = (
        [midi - notes.midi[0] for midi in notes.midi],
        [gap // unit for gap in gaps],
        melody.ticks // unit,
    )
    return _hash(shape)
