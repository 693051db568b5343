"""Constructed melodies."""

from itertools import accumulate

from corpus.notation.melody import Bar, Event, Melody
from corpus.notation.pitch import Key, Pitch
from corpus.notation.readers.kern import read
from corpus.notation.rhythm import Value


def tune(tokens, meter="3/4"):
    return read("\n".join(["**kern", *([f"*M{meter}"] if meter else []), *tokens.split(), "*-", ""]))


def pitch(midi):
    return Pitch(midi, (7 * midi + 5) % 12 - 5)


def of_pitches(*midis):
    return Melody(tuple(Event(pitch(midi), Value(2)) for midi in midis), (Bar(0, None, Key()),))


def of_intervals(*semitones):
    return of_pitches(*accumulate(semitones, initial=60))
