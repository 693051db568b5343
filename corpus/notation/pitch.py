"""Spelled pitches, intervals and keys.

Spelling is a place on the line of fifths (F is -1, C 0, G 1, F# 6, Bb -2), so transposing is addition.
"""

from typing import Self

from msgspec import Struct

LETTERS = "CDEFGAB"
_FIFTHS = dict(zip("FCGDAEB", range(-1, 6), strict=True))
_SEMITONES = dict(zip(LETTERS, (0, 2, 4, 5, 7, 9, 11), strict=True))

# How many fifths each mode's tonic lies above the major tonic of the same signature.
MODES = {"lydian": -1, "major": 0, "mixolydian": 1, "dorian": 2, "minor": 3, "phrygian": 4, "locrian": 5}


class Interval(Struct, frozen=True, array_like=True, gc=False):
    semitones: int
    fifths: int


class Pitch(Struct, frozen=True, array_like=True, gc=False):
    """The sounding pitch, whether or not an accidental is printed. Middle C is `C4`, MIDI 60.

    `midi`, `fifths` and `alter` are in whole semitones, and measures use those. A quarter tone lies beside
    them: E half flat is E with a `quarter_tone` of -1, and is spelled `Ed4`; F half sharp is `F+4`.
    """

    midi: int
    fifths: int
    quarter_tone: int = 0  # -1 or 1 if the note sounds that much lower or higher

    @classmethod
    def spelled(cls, letter: str, alter: float, octave: int) -> Self:
        """`alter` is in semitones, such as -0.5 for a half flat."""
        whole = int(alter)
        midi = 12 * (octave + 1) + _SEMITONES[letter] + whole
        return cls(midi, _FIFTHS[letter] + 7 * whole, int(2 * (alter - whole)))

    def altered(self, alter: float) -> "Pitch":
        """The letter with this alteration. A quarter tone next to the pitch keeps its `midi`."""
        if abs(alter - self.alter) == 0.5:
            return Pitch(self.midi, self.fifths, int(2 * (alter - self.alter)))
        return Pitch.spelled(self.letter, alter, self.octave)

    @property
    def exact_midi(self) -> float:
        return self.midi + self.quarter_tone / 2 if self.quarter_tone else self.midi

    @property
    def exact_alter(self) -> float:
        return self.alter + self.quarter_tone / 2 if self.quarter_tone else self.alter

    @property
    def letter(self) -> str:
        return LETTERS[self.fifths * 4 % 7]

    @property
    def alter(self) -> int:
        return (self.fifths + 1) // 7

    @property
    def octave(self) -> int:
        return (self.midi - self.alter) // 12 - 1

    def transposed(self, interval: Interval) -> "Pitch":
        """Respelled where it would need more than a double sharp or flat."""
        fifths = self.fifths + interval.fifths
        alter = (fifths + 1) // 7 + self.quarter_tone / 2
        fifths += 12 if alter < -2 else -12 if alter > 2 else 0
        return Pitch(self.midi + interval.semitones, fifths, self.quarter_tone)

    def __str__(self) -> str:
        alter = self.exact_alter
        whole = int(alter)
        half = "" if alter == whole else "+" if alter > 0 else "d"
        return f"{self.letter}{'#' * whole}{'b' * -whole}{half}{self.octave}"


class Key(Struct, frozen=True, array_like=True, gc=False):
    """A signature (`sharps` is negative for flats), with the tonic and mode if the file names them."""

    sharps: int = 0
    tonic: int | None = None  # on the line of fifths
    mode: str = ""  # a key of MODES

    def alter(self, letter: str) -> int:
        """The alteration that the signature gives a letter."""
        return (self.sharps + 5 - _FIFTHS[letter]) // 7

    def interval(self, semitones: int) -> Interval:
        """The spelling of a transposition that leaves the fewest sharps or flats in the signature."""
        if semitones % 12 == 0:
            return Interval(semitones, 0)
        sharps = (self.sharps + 7 * semitones + 5) % 12 - 5
        return Interval(semitones, sharps - self.sharps)

    def transposed(self, interval: Interval) -> "Key":
        tonic = None if self.tonic is None else self.tonic + interval.fifths
        return Key(self.sharps + interval.fifths, tonic, self.mode)
