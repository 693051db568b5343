"""Compiling the measures' kernels ahead of their first use."""

from corpus.notation.melody import Bar, Event, Melody
from corpus.notation.pitch import Key, Pitch
from corpus.notation.rhythm import Meter, Value
from similarity.alignment.fragments import Fragment, find_fragment
from similarity.alignment.pairing import align
from similarity.alignment.tracks import make_tracks
from similarity.measures import MEASURES
from similarity.multiple.columns import align_all


def warm_up() -> None:
    """Run every measure once, which leaves its compiled code in Numba's cache for all later processes."""
    events = tuple(Event(Pitch.spelled(letter, 0, 4), Value(2)) for letter in "CDEG")
    melody = Melody(events, (Bar(0, Meter(4, 4), Key()),))
    for measure in MEASURES.values():
        measure(melody, melody)
    align(melody, melody)  # also compiles what marks matched notes
    align_all([melody] * 3)
    find_fragment(Fragment.of(melody), make_tracks([melody]))
