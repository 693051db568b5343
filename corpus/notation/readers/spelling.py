"""Spelling for formats that give only MIDI numbers."""

from collections import Counter
from collections.abc import Iterable

from corpus.notation.pitch import Interval, Key, Pitch


def spell(midi: int, after: int, key: Key, quarter_tone: int = 0) -> Pitch:
    """The spelling nearest the key. Outside it, a note that moves by a semitone leans that way."""
    place = (7 * midi - key.sharps + 1) % 12 - 1  # F to B in C major are -1 to 5; F sharp to A sharp follow
    flat = place > (9 if key.mode == "minor" else 8)
    if place in (7, 8, 9) and abs(after - midi) == 1:
        flat = after < midi and not (key.mode == "minor" and place == 8)
    pitch = Pitch(midi, key.sharps + place - 12 * flat, quarter_tone)
    return pitch.transposed(Interval(0, 0)) if quarter_tone else pitch  # which respells past a double sharp


def likely_key(midi: Iterable[int]) -> Key:
    """The signature that needs the fewest accidentals."""
    counts = Counter(7 * number % 12 for number in midi)
    options = sorted(range(-5, 7), key=abs)
    return Key(max(options, key=lambda sharps: sum(counts[(sharps + n) % 12] for n in range(-1, 6))))


def key_of_spelled(pitches: Iterable[Pitch]) -> Key:
    """The same for pitches that are spelled already."""
    counts = Counter(pitch.fifths for pitch in pitches)
    options = sorted(range(-7, 8), key=abs)
    return Key(max(options, key=lambda sharps: sum(counts[sharps + n] for n in range(-1, 6))))
