"""A melody as stored bytes, and the hashes that identify its music.

The bytes are MessagePack of `Melody`'s fields in their order. Stored melodies outlive releases, so a
new field goes at the end of its class, with a default.
"""

from hashlib import sha256
from itertools import pairwise
from math import gcd

from msgspec import msgpack

from corpus.notation.melody import Melody

_decoder = msgpack.Decoder(Melody)


def encode(melody: Melody) -> bytes:
    return msgpack.encode(melody)


def decode(data: bytes | memoryview) -> Melody:
    return _decoder.decode(data)


def digest(melody: Melody) -> str:
    """A content hash of all that a rater sees: notes, lyrics, bars and lines, but no title or metadata."""
    return sha256(msgpack.encode((melody.events, melody.bars, melody.line_starts))).hexdigest()[:32]


def fingerprint(melody: Melody) -> str:
    """A hash that exact duplicates share, in whatever key: of the intervals and the times between onsets."""
    notes = melody.notes
    gaps = [after - before for before, after in pairwise(notes.onset)]
    unit = gcd(melody.ticks, *gaps)
    shape = (
        [midi - notes.midi[0] for midi in notes.midi],
        [gap // unit for gap in gaps],
        melody.ticks // unit,
    )
    return sha256(msgpack.encode(shape)).hexdigest()[:32]
