"""What single **kern tokens mean. Tokens recur so often that each is worked out only once."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import Event
from corpus.notation.pitch import MODES, Key, Pitch
from corpus.notation.readers.lengths import as_groups
from corpus.notation.readers.limits import CHORD_TOO_LARGE, MAX_CHORD
from corpus.notation.rhythm import Meter, Value

_DURATION = re.compile(r"([0-9]+)(?:%([0-9]+))?")
_LETTERS = re.compile(r"[a-gA-G]+")
_METER = re.compile(r"\*M([0-9]{1,3}(?:\+[0-9]{1,2})*)/([0-9]{1,3})")
_TONIC = re.compile(r"\*([a-gA-G])(#?|-):([a-z]*)")
_SIGNS = {";": "fermata", "tT": "trill", "mMwW": "mordent", "S$": "turn", "'`": "staccato", "^": "accent"}
_MODES = {mode[:3]: mode for mode in MODES} | {"ion": "major", "aeo": "minor"}


class Token(NamedTuple):
    event: Event
    opens_line: bool
    closes_line: bool


@lru_cache(maxsize=32768)
def note(token: str, bottom: bool) -> Token:
    """A note, a rest, or the top or bottom note of a chord."""
    parts = token.split(maxsplit=MAX_CHORD)
    if len(parts) > MAX_CHORD:
        raise NotationError(CHORD_TOO_LARGE)
    lead = parts[0] if len(parts) > 1 else ""
    events = [_event(part, lead) for part in parts]
    event = (min if bottom else max)(
        events, key=lambda e: e.pitch.midi if e.pitch else 999 * (2 * bottom - 1)
    )
    event = replace(event, value=events[0].value)  # the first note's length says when the next row comes
    marks = [mark for signs, mark in _SIGNS.items() if any(sign in token for sign in signs)]
    marks += ["hidden"] if event.pitch is None and "yy" in token else []
    event = replace(event, slur_starts=token.count("("), slur_stops=token.count(")"), marks=tuple(marks))
    return Token(event, "{" in token, "}" in token)


@lru_cache(maxsize=32768)
def _event(token: str, lead: str) -> Event:
    grace = "q" in token or "Q" in token
    timed = token if _DURATION.search(token) else lead
    durations = _DURATION.findall(timed)
    if len(durations) > 1 or len(token) > 100 or not (durations or grace):
        raise NotationError(f"“{token[:40]}” is not a kern note: it needs one duration.")
    value = _value(durations[0][0], durations[0][1], timed.count(".")) if durations else Value(3)
    if "r" in token:
        return Event(None, value, grace=grace)
    letters = "".join(runs := _LETTERS.findall(token))
    if len(runs) != 1 or len(set(letters)) != 1:
        raise NotationError(f"“{token[:40]}” is not a kern note: it needs one pitch.")
    octave = 3 + len(letters) if letters.islower() else 4 - len(letters)
    pitch = Pitch.spelled(letters[0].upper(), token.count("#") - token.count("-"), octave)
    if not 0 <= pitch.midi < 128 or abs(pitch.alter) > 2:
        raise NotationError(f"The pitch of “{token[:40]}” is out of range.")
    return Event(pitch, value, tied="[" in token or "_" in token, grace=grace)


def _value(number: str, divisor: str, dots: int) -> Value:
    """Kern gives how many such notes fill a whole note; 0 is a breve and 00 a longa."""
    in_whole = Fraction(int(number), int(divisor or 1) or 1) or Fraction(1, 2 ** len(number))
    if not Fraction(1, 8) <= in_whole < 2048 or in_whole.denominator > 999 or dots > 4:
        raise NotationError(f"The duration “{number[:20]}{'.' * dots}” is out of range.")
    halvings = int(in_whole * 8).bit_length() - 4
    ratio = in_whole / Fraction(2) ** halvings
    return Value(halvings, dots, ratio.numerator, ratio.denominator)


@lru_cache(maxsize=4096)
def barline(token: str) -> tuple[str, bool]:
    """How a barline ends the bar before it, and whether it opens a repeat."""
    shape = token.lstrip("=0123456789abcdefghijklmnopqrstuvwxyz").rstrip("; ")
    if not shape:
        return "final" if token.startswith("==") else "single", False
    if shape[0] == ":":
        style = "repeat"
    elif "||" in shape:
        style = "double"
    elif "|!" in shape:
        style = "final"
    else:
        style = {"-": "none", ".": "dashed"}.get(shape, "single")
    return style, len(shape) > 1 and shape[-1] == ":"


def meter(token: str) -> Meter | None:
    """None for free or unknown meter, such as `*MX` and `*MFREI4/4`."""
    match = _METER.fullmatch(token)
    groups, unit = (tuple(map(int, match[1].split("+"))), int(match[2])) if match else ((0,), 0)
    return Meter(sum(groups), unit, as_groups(groups)) if any(groups) and unit else None


@lru_cache(maxsize=1024)
def key(signature: str, designation: str) -> Key:
    """From `*k[f#]` and `*e:dor`. Without a signature, the designation implies one."""
    sharps = signature.count("#") - signature.count("-")
    tonic, mode = None, ""
    if match := _TONIC.fullmatch(designation):
        tonic = Pitch.spelled(match[1].upper(), match[2].count("#") - match[2].count("-"), 4).fifths
        mode = _MODES.get(match[3][:3], "minor" if match[1].islower() else "major")
        sharps = sharps if signature else tonic - MODES[mode]
    return Key(sharps if abs(sharps) <= 7 else 0, tonic, mode)
