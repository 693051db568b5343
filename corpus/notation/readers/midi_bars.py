"""One MIDI voice as written music: barred, tied and spelled."""

from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from corpus.notation.errors import NotationError
from corpus.notation.pitch import Key
from corpus.notation.readers.lengths import written
from corpus.notation.readers.limits import MAX_SILENCE
from corpus.notation.readers.quantise import UNITS, Note, is_sequenced, quantise
from corpus.notation.readers.spelling import likely_key, spell
from corpus.notation.readers.staff import Staff, Symbol
from corpus.notation.readers.upbeat import find_downbeat
from corpus.notation.rhythm import Meter

_STEP = UNITS // 32  # every bar is a whole number of these


def write_down(
    notes: list[Note], meters: dict[float, Meter], keys: dict[float, Key]
) -> tuple[Staff, list[Symbol], list[str], bool]:
    """The staff, the symbol at which each note is struck, remarks, and whether the barring is a guess."""
    spans = quantise(notes)
    remarks = [] if is_sequenced(notes) else ["The MIDI file was played, and its rhythm has been rounded."]
    changes = _changes(meters, spans[0][0])
    meter = changes.get(0) if len(changes) == 1 else None
    shift, is_guessed = find_downbeat([start for start, _ in spans], meter) if meter else (0, False)
    is_guessed = is_guessed or bool(remarks and changes)  # a player may not have kept to the file's bars
    if meter and shift:
        changes = {shift - _length(meter): meter}
        remarks.append("The MIDI file's barlines do not fit its rhythm, so the first downbeat is inferred.")
    signatures = sorted((round(time * UNITS), key) for time, key in keys.items())
    signatures = signatures or [(0, likely_key(note.midi for note in notes))]
    staff, struck = Staff(), []
    barlines = _barlines(changes, spans[0][0])
    origin, limit, staff.meter = next(barlines)
    for index, (note, (start, end)) in enumerate(zip(notes, spans, strict=True)):
        staff.key = signatures[max(bisect_right(signatures, start, key=lambda s: s[0]) - 1, 0)][1]
        after = notes[min(index + 1, len(notes) - 1)].midi
        silence = spans[index + 1][0] if index + 1 < len(spans) else end
        if silence - start > MAX_SILENCE * min(limit - origin, 4 * UNITS):
            raise NotationError(f"A note or rest lasts for more than {MAX_SILENCE} bars.")
        pitch = spell(note.midi, after, staff.key, note.quarter_tone)
        for pitches, now, stop in (((pitch,), start, end), ((), end, silence)):
            while now < stop:
                if now == limit:
                    staff.close_bar()
                    origin, limit, staff.meter = next(barlines)
                cut = _cut(now - origin, min(stop, limit) - origin, staff.meter) + origin
                symbol = staff.add(Symbol(pitches, Fraction(cut - now, UNITS), ties=pitches * (cut < stop)))
                struck += [symbol] * (now == start)
                now = cut
    staff.close_bar("final")
    return staff, struck, remarks, is_guessed


def _length(meter: Meter) -> int:
    return max(round(4 * UNITS * meter.count / meter.unit / _STEP), 1) * _STEP


def _changes(meters: dict[float, Meter], first: int) -> dict[int, Meter]:
    """The meters by the time they start. Notation programs give an upbeat a short meter of its own."""
    changes = {round(time * 32) * _STEP: meter for time, meter in sorted(meters.items())}
    for (start, short), (end, meter) in list(pairwise(changes.items()))[:1]:
        # Over half a bar, it is a real meter if it comes back or has an upbeat of its own.
        real = 2 * short.quarters > meter.quarters and (first > start or [*changes.values()].count(short) > 1)
        if not real and end - start == _length(short) < _length(meter):
            del changes[start]
            changes = {end - _length(meter): meter} | changes
    return changes


def _barlines(changes: dict[int, Meter], first: int) -> Iterator[tuple[int, int, Meter | None]]:
    """Each bar's start, end and meter, from the bar that the first note is in. No signature is free meter."""
    never = 10**15
    sections: dict[int, Meter | None] = dict(sorted({0: None, **changes}.items()))
    if min(sections) < 0 and 0 not in changes:
        del sections[0]
    for (start, meter), stop in zip(sections.items(), [*list(sections)[1:], never], strict=True):
        length = _length(meter) if meter else never
        for origin in range(start + max(first - start, 0) // length * length, stop, length):
            if stop > first:
                yield origin, min(origin + length, stop), meter


def _cut(start: int, end: int, meter: Meter | None) -> int:
    """Where the first written note of a span ends: at a beat, if one value cannot show the whole span."""
    plain = start % _STEP == 0 and end % _STEP == 0
    beat = (
        int(meter.beat * UNITS) if meter and plain and meter.compound and meter.unit in (4, 8, 16) else UNITS
    )
    next_beat = (start // beat + 1) * beat
    if end <= next_beat:
        return end
    end = min(end, start // UNITS * UNITS + 16 * UNITS)
    if (plain or end - start <= 4 * UNITS // 3) and len(written(Fraction(end - start, UNITS))) == 1:
        return end
    return next_beat if start % beat else end // beat * beat
