"""The values of ABC's information fields (ABC 2.1, section 3), and its lyrics and text escapes."""

import html
import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from corpus.notation.errors import NotationError
from corpus.notation.pitch import MODES, Key, Pitch
from corpus.notation.readers.directions import MAX_PARTS
from corpus.notation.readers.lengths import added_meter, meter_of
from corpus.notation.readers.staff import in_quarter_tones
from corpus.notation.rhythm import Meter

ACCIDENTAL = r"[\^_]\d{0,2}/(?:[1-9]\d?)?|\^\^?|__?|="
_ACCIDENTAL = re.compile(rf"({ACCIDENTAL})([A-Ga-g])[,']*")
_ALTERS = {"^": 1, "^^": 2, "_": -1, "__": -2, "=": 0}
METADATA = {
    "A": "Area",
    "B": "Book",
    "C": "Composer",
    "D": "Discography",
    "F": "File",
    "G": "Group",
    "H": "History",
    "N": "Notes",
    "O": "Origin",
    "R": "Rhythm",
    "S": "Source",
    "T": "Other title",
    "W": "Words",
    "X": "Number",
    "Z": "Transcription",
}
_MODES = {mode[:3]: mode for mode in MODES} | {"": "major", "m": "minor", "ion": "major", "aeo": "minor"}
_MODES |= {"dur": "major", "mol": "minor"}
_METER = r"\(?(\d{1,3}(?:\+\d{1,3}){0,15})\)?/(\d{1,3})(?!\d)"
_CLEF = re.compile(
    r"(?:\b(?:clef=)?(?:treble|alto|tenor|bass|baritone|perc)\d?|\bclef=[GCF]\d?| (?=[+-]8))"
    r"(?:([+-]8)(?:va)?)?",
    re.IGNORECASE,
)
_SETTING = re.compile(r'\b([a-z]{1,12})=("[^"]*"|\S+)')
_KEY = re.compile(
    r"([A-Ga-g])([#b♯♭]?)(?:\s*((?i:m|dur|moll|(?:maj|min|ion|aeo|mix|dor|phr|lyd|loc)[a-z]*)))?(?=exp|[\s^_=]|$)"
)
_ACCENTS = dict(zip("`'^\"~cuvH", "\u0300\u0301\u0302\u0308\u0303\u0327\u0306\u030c\u030b", strict=True))
_LETTERS = {"ss": "ß", "AE": "Æ", "ae": "æ", "OE": "Œ", "oe": "œ", "AA": "Å", "aa": "å", "/O": "Ø", "/o": "ø"}
_ESCAPE = re.compile(
    r"\\(u[0-9a-fA-F]{4}|ss|AE|ae|OE|oe|AA|aa|/[Oo]|[`'^\"~cuvH][A-Za-z]|[\\%&-])|&#?\w{1,8};"
)
_SYLLABLE = re.compile(r"((?:\\.|[^\s\-_*|\\])+)(-?)|([-_*|])")


def parse_meter(text: str) -> Meter | None:
    """Of alternatives, as in 2/4 3/4, the first."""
    text = re.sub(r" ?([/+|]) ?", r"\1", " ".join(text.split()))
    if text.lower() in ("c", "c|"):
        return Meter(2, 2) if "|" in text else Meter(4, 4)
    if not text or text.lower().startswith(("none", "free", "frei")):
        return None
    if match := re.match(rf"{_METER}(?:\+{_METER}){{0,7}}", text):
        terms = [([*map(int, count.split("+"))], int(unit)) for count, unit in re.findall(_METER, match[0])]
        return added_meter([meter_of(sum(groups), unit, groups) for groups, unit in terms])
    raise NotationError(f"M:{text[:20]} is not a meter.")


def parse_unit(text: str) -> Fraction:
    """The length of a note with no number, in quarter notes."""
    if match := re.fullmatch(r"([1-9]\d?)(?:\s*/\s*([1-9]\d{0,2}))?", text):
        return Fraction(4 * int(match[1]), int(match[2] or 1))
    raise NotationError(f"L:{text[:20]} is not a note length.")


def parse_tempo(text: str) -> float | None:
    match = re.fullmatch(r"((?:\d{1,2}/[1-9]\d?\s*){1,4}=)?\s*(\d{1,3})", re.sub('"[^"]*"', "", text).strip())
    if not match:
        return None
    beats = re.findall(r"(\d{1,2})/([1-9]\d?)", match[1] or "1/4")
    return int(match[2]) * sum(4 * int(count) / int(unit) for count, unit in beats)


class KeyField(NamedTuple):
    key: Key | None  # None if the field leaves the key as it is, and only sets a clef
    changes: dict[str, float]  # the accidentals that differ from the key's signature
    microtones: set[str]  # the letters among them that have one which had to be rounded
    ignored: list[str]  # unknown words


def parse_key(text: str, current: Key) -> KeyField:
    rest = _SETTING.sub("", _CLEF.sub("", text.partition("(")[0])).strip()
    key = None
    if not text or rest.lower().startswith("none"):
        key, rest = Key(), rest[4:]
    elif rest.startswith(("HP", "Hp")):
        key, rest = Key(2, 3, "mixolydian"), rest[2:]
    elif match := _KEY.match(rest):
        alter = (match[2] in ("#", "♯")) - (match[2] in ("b", "♭"))
        tonic, mode = Pitch.spelled(match[1].upper(), alter, 4).fifths, _MODES[(match[3] or "")[:3].lower()]
        key, rest = Key(tonic - MODES[mode], tonic, mode), rest[match.end() :]
    signs, words = _ACCIDENTAL.findall(rest), _ACCIDENTAL.sub(" ", rest).split()
    ignored = [word for word in words if word != "exp"]
    # With no key before it, a word may be a key in another spelling, such as H, Fis or sol.
    word = r"\w+" if key else r"[i-z][a-z]{3,}\d?"
    if not all(re.fullmatch(word, one) for one in ignored) or (key and abs(key.sharps) > 7):
        raise NotationError(f"K:{text[:20]} is not a key.")
    changes: dict[str, float] = dict.fromkeys("ABCDEFG", 0) if "exp" in words else {}
    changes |= {letter.upper(): alteration(sign) for sign, letter in signs}
    microtones = {letter.upper() for sign, letter in signs if is_rounded(sign)}
    return KeyField(key or (current if changes else None), changes, microtones, ignored)


@lru_cache(maxsize=256)
def alteration(sign: str) -> float:
    """An accidental in semitones: 0.5 for ^/ and -1.5 for _3/2."""
    return in_quarter_tones(_semitones(sign))


def is_rounded(sign: str) -> bool:
    return "/" in sign and alteration(sign) != _semitones(sign)


def _semitones(sign: str) -> Fraction:
    if sign in _ALTERS:
        return Fraction(_ALTERS[sign])
    count, _, parts = sign[1:].partition("/")
    return _ALTERS[sign[0]] * Fraction(int(count or 1), int(parts or 2))


def settings(text: str) -> dict[str, str]:
    return {name: value.strip('"') for name, value in _SETTING.findall(text)}


def octave_shifts(text: str) -> dict[str, int]:
    """By how many octaves a K: or V: field moves the notes: with its "clef", with its "octave", or both."""
    shifts = {}
    if clefs := _CLEF.findall(text):
        shifts["clef"] = int(clefs[-1] or 0) // 8
    if octave := re.search(r"\boctave=([+-]?\d)", text):
        shifts["octave"] = int(octave[1])
    return shifts


def unescape(text: str) -> str:
    return _ESCAPE.sub(_character, text)


def _character(match: re.Match[str]) -> str:
    code = match[1]
    if code is None:
        return html.unescape(match[0])
    if len(code) == 5:
        return chr(int(code[1:], 16))
    if len(code) == 1 or code in _LETTERS:
        return _LETTERS.get(code, code)
    return unicodedata.normalize("NFC", code[1] + _ACCENTS[code[0]])


def parse_order(text: str) -> str:
    """The parts as they are played, such as AABCBC for A2(BC)2. "" for other words, or too many parts."""
    order = re.sub(r"[ .]", "", text[:200])
    group = re.compile(r"\(([A-Z]+)\)(\d?\d?)(?!\d)|([A-Z])(\d\d?)(?!\d)")
    while len(order) <= 4 * MAX_PARTS and (found := group.search(order)):
        parts = (found[1] or found[3]) * int(found[2] or found[4] or 1)
        order = order[: found.start()] + parts + order[found.end() :]
    return order if re.fullmatch(f"[A-Z]{{1,{MAX_PARTS}}}", order) else ""


def syllables(text: str, within_word: bool) -> Iterator[str]:
    """What a w: line gives each note in turn: a syllable, "" for none, or "|" to move on to the next bar."""
    last = ""
    for match in _SYLLABLE.finditer(text):
        word, hyphen, sign = match.groups()
        if word:
            if last:
                yield last
            last = "-" * within_word + unescape(re.sub(r"(?<!\\)~", " ", word)) + hyphen
            within_word = bool(hyphen)
            continue
        if sign == "-" and last and not within_word:
            last, within_word = last + "-", True
        if last:
            yield last
        last = ""
        yield "|" if sign == "|" else ""
    if last:
        yield last
