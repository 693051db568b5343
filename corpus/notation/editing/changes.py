"""What a curator has changed in a melody's text, so that nothing else changes with it.

ABC cannot say all that a melody may hold, such as a syllable under a grace note. So the typed melody is
compared with what the untouched text reads as, and wherever the two agree the stored melody counts.
"""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

from msgspec.structs import replace

from corpus.notation.editing.barring import meters_of, upbeat_of
from corpus.notation.editing.text import as_text, read_text, rows_of
from corpus.notation.errors import NotationError
from corpus.notation.melody import NO_RHYTHM, Melody
from corpus.notation.writers.abc_text import LETTERS

_MOST_COMPARED = 1_000_000  # pairs of items

Item = TypeVar("Item", bound=Hashable)


def corrected(stored: Melody, typed: Melody) -> Melody:
    """The stored melody, with what the typed one changes in its text."""
    try:
        shown = read_text(as_text(stored)).melody
    except NotationError:  # it was stored before there were limits, and the curator has shortened it
        shown = stored
    melody = replace(
        stored,
        title=stored.title if typed.title == shown.title else typed.title,
        tempo=stored.tempo if typed.tempo == shown.tempo else typed.tempo,
        metadata=_metadata(stored, shown, typed),
    )
    if (typed.events, typed.bars, typed.line_starts) == (shown.events, shown.bars, shown.line_starts):
        return stored if melody == stored else replace(melody, corrected=True)
    bars = [[replace(bar, start=0) for bar in each.bars] for each in (stored, shown, typed)]
    melody = replace(
        melody,
        events=_carried(stored.events, shown.events, typed.events),
        bars=tuple(
            replace(bar, start=own.start) for bar, own in zip(_carried(*bars), typed.bars, strict=True)
        ),
        line_starts=typed.line_starts,
        corrected=True,
        lines_proposed=stored.lines_proposed and not _moves_lines(shown, typed),
        barring_guessed=stored.barring_guessed and _barring(shown) == _barring(typed),
    )
    # A stored tie to another pitch is not shown, and must not take hold of a note that was corrected.
    return melody if melody.notes.event == typed.notes.event else replace(melody, events=typed.events)


def changed_notes(before: Melody, after: Melody) -> list[int]:
    """The sounding notes of `after` that are new, or have another pitch, length or syllable."""
    old, new = (
        [
            (melody.events[index].pitch, length / melody.ticks, melody.events[index].lyric)
            for index, length in zip(melody.notes.event, melody.notes.duration, strict=True)
        ]
        for melody in (before, after)
    )
    return sorted(set(range(len(new))) - _unchanged(old, new).keys())


def combined(base: str, mine: str, theirs: str) -> str | None:
    """Two people's changes to one text. None if both changed the same row, and not alike."""
    rows = rows_of(base)
    edits = sorted({*_edits(rows, rows_of(mine)), *_edits(rows, rows_of(theirs))}, reverse=True)
    free = len(rows) + 1
    for start, stop, new in edits:
        if stop > free or start == free:
            return None
        rows[start:stop], free = new, start
    return "\n".join(rows)


def _edits(old: list[str], new: list[str]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    kept = [*sorted(_unchanged(old, new).items()), (len(new), len(old))]
    new_start = start = 0
    for new_stop, stop in kept:
        if (new_start, start) != (new_stop, stop):
            yield start, stop, tuple(new[new_start:new_stop])
        new_start, start = new_stop + 1, stop + 1


def _metadata(stored: Melody, shown: Melody, typed: Melody) -> tuple[tuple[str, str], ...]:
    facts = stored.metadata
    if typed.metadata != shown.metadata:
        kept = [fact for fact in facts if fact[0] not in LETTERS]
        facts = (*kept, *(fact for fact in typed.metadata if fact not in kept))
    if not stored.has_rhythm and len(set(typed.notes.duration)) > 1:
        facts = tuple(fact for fact in facts if not fact[1].endswith(NO_RHYTHM))
    return facts


def _moves_lines(shown: Melody, typed: Melody) -> bool:
    if len(shown) == len(typed):
        return shown.notes.line != typed.notes.line
    return len(shown.line_starts) != len(typed.line_starts)


def _barring(melody: Melody) -> object:
    return meters_of(melody), upbeat_of(melody)


def _carried(stored: Sequence[Item], shown: Sequence[Item], typed: Sequence[Item]) -> tuple[Item, ...]:
    """The typed items, with the stored one in place of each that is as it was shown."""
    places = _unchanged(shown, typed) if len(stored) == len(shown) else {}
    return tuple(stored[places[index]] if index in places else item for index, item in enumerate(typed))


def _unchanged(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """The old place of each new item that has one."""
    head, tail = common_ends(old, new)
    blocks = [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(before) * len(after) <= _MOST_COMPARED:
        matches = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
        blocks += [(head + a, head + b, size) for a, b, size in matches]
    else:
        blocks += [(n, n, 1) for n in range(head, head + min(len(before), len(after))) if old[n] == new[n]]
    return {b + n: a + n for a, b, size in blocks for n in range(size)}


def common_ends(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[int, int]:
    """How many items the two share at their start, and how many of the others at their end."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
    return head, tail
