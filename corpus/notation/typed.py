"""A few notes as someone types them: note names, or ABC with or without its header."""

import re
from itertools import pairwise
from typing import NamedTuple

from corpus.notation.errors import NotationError
from corpus.notation.melody import Bar, Event, Melody
from corpus.notation.pitch import LETTERS, Key, Pitch
from corpus.notation.readers import abc
from corpus.notation.rhythm import Value

NOTATIONS = {"names": "note names", "abc": "ABC"}
MAX_LENGTH = 2000

_ALTERS = {"": 0, "♮": 0, "#": 1, "♯": 1, "##": 2, "x": 2, "𝄪": 2, "b": -1, "♭": -1, "bb": -2, "𝄫": -2}
_NAME = re.compile(rf"(?P<letter>[A-Ga-g])(?P<sign>{'|'.join(_ALTERS)})(?P<octave>[0-8]?)")
_WORD = re.compile(r"[^\s,;–-]+")
_ABC_HEADER = [(0, "L:1/8"), (0, "K:C")]
_NEAR_MIDDLE = Pitch.spelled("G", 0, 4)


class Typed(NamedTuple):
    melody: Melody
    notation: str  # a key of NOTATIONS

    @property
    def has_rhythm(self) -> bool:
        """Notes that all have one length were typed for their pitch alone."""
        return len(set(self.melody.notes.duration)) > 1


def read_typed(text: str, notation: str = "") -> Typed:
    """Without a `notation`, text that could be either is read as what it more likely is."""
    if len(text) > MAX_LENGTH:
        raise NotationError(f"A fragment has at most {MAX_LENGTH:,} characters.")
    if not _WORD.search(text):
        raise NotationError("Type some notes first.")
    if notation and notation not in NOTATIONS:
        raise NotationError(f"A fragment is typed as {' or '.join(NOTATIONS.values())}.")
    notation = notation or ("names" if _looks_like_names(text) else "abc")
    melody = _read_names(text) if notation == "names" else _read_abc(text)
    return Typed(melody.checked(), notation)


def _looks_like_names(text: str) -> bool:
    """`Bb` and `G4` are ABC too, where a digit is a length and a small letter or a comma gives the octave."""
    if re.search(r"[|:^_='/<>\[(]", text):
        return False
    names = [name for word in _WORD.findall(text) if (name := _NAME.fullmatch(word))]
    if len(names) < len(_WORD.findall(text)):
        return bool(re.search("[#♯♭]", text)) or all(len(word) == 1 for word in text.split())
    if any(name["sign"] for name in names):
        return True
    if octaves := [int(name["octave"]) for name in names if name["octave"]]:
        leaps = [abs(a.midi - b.midi) for a, b in pairwise(_pitches(text))]
        return len(octaves) == len(names) and min(octaves) > 2 and max(leaps, default=0) <= 16
    commas_separate = text.count(",") in (0, len(names) - 1)
    return commas_separate and (text.isupper() or text.islower())


def _read_names(text: str) -> Melody:
    return Melody(tuple(Event(pitch, Value(2)) for pitch in _pitches(text)), (Bar(0, None, Key(), "none"),))


def _pitches(text: str) -> list[Pitch]:
    """A name without an octave lies within a fourth of the note before."""
    pitches = [_NEAR_MIDDLE]
    for word in _WORD.findall(text):
        if not (name := _NAME.fullmatch(word)):
            raise NotationError(
                f"“{word[:20]}” is not a note name. Names run from A to G, as in C, F#4 or Bb."
            )
        letter, before = name["letter"].upper(), pitches[-1]
        nearest = before.octave + round((LETTERS.index(before.letter) - LETTERS.index(letter)) / 7)
        octave = int(name["octave"]) if name["octave"] else nearest if pitches[1:] else 4
        if not 0 <= octave <= 8:
            raise NotationError("The notes run out of range. Give their octaves, as in C4.")
        pitches.append(Pitch.spelled(letter, _ALTERS[name["sign"]], octave))
    return pitches[1:]


def _read_abc(text: str) -> Melody:
    text = "\n".join(text.splitlines())
    whole_tune = re.match(r"\s*X:", text)
    try:
        return abc.read(abc.Tune([] if whole_tune else _ABC_HEADER, 1, text)).checked().with_lines([])
    except NotationError as error:
        cause = re.sub(r"^Line \d+: ", "", str(error)).replace("The file has", "There are")
        raise NotationError(f"This cannot be read as ABC. {cause}") from None
