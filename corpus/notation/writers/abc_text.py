"""Titles, fields and lyrics as ABC spells them (ABC 2.1, sections 3, 5 and 8.2)."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping

from corpus.notation.readers.abc_fields import METADATA
from corpus.notation.verses import LINE_BREAK, WORDS
from corpus.notation.writers.layout import printable

# The fields for which ABC has a letter. X: numbers the tunes of one file, and is no place for a melody's own.
LETTERS = {name: letter for letter, name in METADATA.items() if letter != "X"}
HELD, UNSUNG = "_", "*"


def escaped(text: str, signs: str = "") -> str:
    """`signs` are further characters that have a meaning where the text will stand."""
    text = "".join(f"\\u{ord(sign):04x}" if sign in f"\\{signs}" else sign for sign in text)
    return re.sub(r"%|&(?=#?\w{1,8};)", r"\\\g<0>", text)


def field_rows(title: str, metadata: Iterable[tuple[str, str]]) -> Iterator[str]:
    """A field with no letter of its own becomes a note that begins with its name."""
    yield f"T:{escaped(printable(title))}"
    in_words = False
    for name, text in metadata:
        name, text, letter = printable(name), printable(text), LETTERS.get(name)
        if name == WORDS:
            yield from ["W:"] * in_words + [f"W:{escaped(line)}" for line in text.split(LINE_BREAK)]
            in_words = True
        elif letter is None or (letter == "N" and ": " in text) or (letter == "T" and not title):
            yield f"N:{escaped(name, ':')}: {escaped(text)}"
        else:
            yield f"{letter}:{escaped(text)}"


class Verse:
    """Writes one verse, line by line. A word can go on from one line to the next."""

    def __init__(self, syllables: Mapping[int, str]) -> None:
        """The syllables by their events, in order."""
        self._syllables = syllables
        self._coming = [*syllables.values()][::-1]
        self._within_word = False

    def row(self, notes: Iterable[int], held: Container[int]) -> str:
        """The text after w: for the next line's notes. `held` are those that a tie or slur leads to."""
        parts: list[str] = []
        for note in notes:
            if note in self._syllables:
                parts.append(self._syllable(self._coming.pop()))
            else:
                follows_syllable = bool(parts) and parts[-1] != UNSUNG
                parts.append(HELD if follows_syllable and (note in held or self._within_word) else UNSUNG)
        while parts and parts[-1] == UNSUNG:
            parts.pop()
        return "".join(part if re.search(r"(?<!\\)-$", part) else f"{part} " for part in parts).rstrip()

    def _syllable(self, lyric: str) -> str:
        """A hyphen that the neighbouring syllable does not answer is written as a letter."""
        text = printable(lyric)[self._within_word :]
        answered = bool(self._coming) and self._coming[-1].startswith("-") and len(self._coming[-1]) > 1
        self._within_word = answered and text.endswith("-") and len(text) > 1
        if self._within_word:
            text = text[:-1]
        elif text in ("", "|") or text.endswith("-"):
            text += " "  # or a reader would take it for a sign
        return escaped(text, "*_|~").replace("-", "\\-").replace(" ", "~") + "-" * self._within_word
