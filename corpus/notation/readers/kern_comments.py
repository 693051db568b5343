"""What kern has no signs for, and says in comments: directions such as a da capo, and quarter tones.

Verovio's `!LO:TX:a:t=D.C.` and `!LO:N:acc=1qf` are read, and so is a plain `! D.C.`, as in the Meertens
files. A comment is about the row that follows it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from corpus.notation.melody import DA_CAPO, DAL_SEGNO, FINE, SEGNO, Melody
from corpus.notation.readers.directions import Direction, direction_in, with_directions
from corpus.notation.repeats import MAX_PLAYED, played_events

QUARTER_TONES = {"3qf": -1.5, "1qf": -0.5, "1qs": 0.5, "3qs": 1.5}
_TEXT = re.compile(r"!!?LO:TX:(?:[^\t]*:)?t=([^:]*)|!(?!!|LO:)(.*)")
_ACCIDENTAL = re.compile(r"!LO:N:(?:.*:)?acc=([13]q[fs])")


class Comment(NamedTuple):
    row: int  # among those that are no comments
    column: int
    sign: str = ""  # of a direction
    alter: float = 0


def understood(line: str) -> bool:
    return (line[1:2] != "!" or line.startswith("!!LO:TX")) and any(_meanings(line, 0))


def read_comments(lines: Sequence[str]) -> list[Comment]:
    rows = [(place, line) for place, line in enumerate(lines) if line[0] == "!"]
    known = [(line, place - before) for before, (place, line) in enumerate(rows) if understood(line)]
    return [comment for line, row in known for comment in _meanings(line, row)]


def _meanings(line: str, row: int) -> Iterator[Comment]:
    for column, token in enumerate(line.split("\t", 100)):
        if accidental := _ACCIDENTAL.match(token):
            yield Comment(row, column, alter=QUARTER_TONES[accidental[1]])
        elif (text := _TEXT.match(token)) and (sign := direction_in(text[1] or text[2] or "")):
            yield Comment(row, column, sign)


def with_comments(melody: Melody, comments: list[Comment], tokens: list[str], column: int) -> Melody:
    """`tokens` are those of the melody's spine. A direction counts in whichever column it stands."""
    if not comments or not melody.events:
        return melody
    counts = _events_before(tokens)
    events, directions = list(melody.events), []
    for comment in comments:
        if comment.row >= len(tokens):
            continue
        index = counts[comment.row]
        is_note = counts[comment.row + 1] > index
        if comment.sign:
            over = is_note or not index
            directions.append(Direction(index if over else index - 1, comment.sign, not over))
        elif is_note and comment.column == column and (pitch := events[index].pitch):
            events[index] = replace(events[index], pitch=pitch.altered(comment.alter))
    return with_directions(replace(melody, events=tuple(events)), directions)


def with_expansion(melody: Melody, tokens: list[str]) -> Melody | None:
    """The melody with the jump, if any, that a list such as `*>[A,A,B,A]` implies. None if no jump fits."""
    lists = [token for token in tokens if token.startswith("*>[")]
    if not lists or not melody.events:
        return melody
    counts = _events_before(tokens)
    labels = [(t[2:].strip(), counts[row]) for row, t in enumerate(tokens) if t[:2] == "*>" and "[" not in t]
    stops = [*[start for _, start in labels[1:]], len(melody.events)]
    sections = {label: range(start, stop) for (label, start), stop in zip(labels, stops, strict=False)}
    spans = [sections.get(label.strip(), range(0)) for label in lists[0].strip()[3:-1].split(",")]
    if sum(map(len, spans)) > MAX_PLAYED:
        return None
    listed, signed = [index for span in spans for index in span], played_events(melody)
    if listed == signed:
        return melody
    if not (again := listed[len(signed) :]):
        return None
    last = len(melody.events) - 1
    directions = [Direction(last, DAL_SEGNO if again[0] else DA_CAPO, True)]
    directions += [Direction(again[0], SEGNO)] if again[0] else []
    directions += [Direction(again[-1], FINE, True)] if again[-1] < last else []
    jumping = with_directions(melody, directions)
    return jumping if played_events(jumping) == listed else None


def _events_before(tokens: list[str]) -> list[int]:
    """For each row, and for the end."""
    counts = [0]
    for token in map(str.strip, tokens):
        counts.append(counts[-1] + (token not in ("", ".") and token[0] not in "=*"))
    return counts
