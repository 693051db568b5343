"""The same tune as another source would write it down. `benchmarks.family` and the fitting use these."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from random import Random

from msgspec.structs import replace

from corpus.notation.melody import NO_RHYTHM, Bar, Event, Melody
from corpus.notation.rhythm import Meter, Value


def _joined(melody, spans):
    """These spans of events one after another, with no repeat signs."""
    events, bars, lines = [], [], []
    edges = [bar.start for bar in melody.bars]
    for start, stop in spans:
        moved = len(events) - start
        for bar in melody.bars[bisect_right(edges, start) - 1 : bisect_left(edges, stop)]:
            bars.append(Bar(max(bar.start, start) + moved, bar.meter, bar.key))
        lines += [line + moved for line in {start, *melody.line_starts} if start <= line < stop]
        events += [*melody.events[start : stop - 1], replace(melody.events[stop - 1], tied=False)]
    return replace(melody, events=tuple(events), bars=tuple(bars), line_starts=tuple(sorted(lines)))


def _halves(melody):
    """Two spans of events, which meet at the line break nearest to the middle note, if there is any."""
    middle = melody.notes.event[len(melody) // 2]
    cut = min(melody.line_starts[1:] or [middle], key=lambda start: abs(start - middle))
    return (0, cut), (cut, len(melody.events))


def written_out(melody):
    first, second = _halves(melody)
    return _joined(melody, [first, first, second, second])


def swapped(melody):
    return _joined(melody, _halves(melody)[::-1])


def pitches_only(melody):
    events = tuple(Event(melody.events[event].pitch, Value(2)) for event in melody.notes.event)
    return Melody(events, (Bar(0, None, melody.bars[0].key),), metadata=(("remark", f"It {NO_RHYTHM}"),))


def incipit(melody, notes=15):
    return _joined(melody, [(0, melody.notes.event[notes])]) if len(melody) > notes else melody


def doubled(melody):
    """Every note twice as long: 2/4 becomes 4/4, and 6/8 becomes 6/4."""

    def longer(meter):
        if meter.count == 2 or meter.unit % 2:
            return Meter(2 * meter.count, meter.unit)
        return Meter(meter.count, meter.unit // 2)

    events = tuple(replace(e, value=replace(e.value, halvings=e.value.halvings - 1)) for e in melody.events)
    bars = tuple(replace(bar, meter=bar.meter and longer(bar.meter)) for bar in melody.bars)
    return replace(melody, events=events, bars=bars)


def rebarred(melody):
    """Every barline half a bar early, or one beat early in triple time, all in the opening meter."""
    meter, key = melody.bars[0].meter, melody.bars[0].key
    if meter is None:
        return melody
    shift = meter.beat if meter.quarters / meter.beat % 2 else meter.quarters / 2
    lead = (shift - Fraction(melody.downbeats[0], melody.ticks)) % meter.quarters or meter.quarters
    rest = Event(None, Value(2, actual=lead.denominator, normal=lead.numerator), marks=("hidden",))
    # Where a note is held over the new barline, the bar runs on to twice its length.
    times = {lead + Fraction(onset, melody.ticks): e for e, onset in enumerate(melody.onsets[:-1], 1)}
    starts = [0, *(event for time, event in times.items() if time % meter.quarters == 0)]
    return replace(
        melody,
        events=(rest, *melody.events),
        bars=tuple(Bar(start, meter, key) for start in starts),
        line_starts=(0, *(start + 1 for start in melody.line_starts[1:])),
    )


def octave_jump(melody):
    """The second half an octave higher."""
    cut = _halves(melody)[1][0]
    return replace(melody, events=melody.events[:cut] + melody.transposed(12).events[cut:])


def ornamented(melody, share=0.2):
    """A share of the notes give their second half to the note above them in the melody's own scale."""
    random = Random(sum(melody.notes.midi))
    scale = sorted({e.pitch.midi: e.pitch for e in melody.events if e.pitch}.items())
    above = {midi: pitch for (midi, _), (_, pitch) in zip(scale, [*scale[1:], *scale[-2:]], strict=False)}
    events, places = [], []
    for event in melody.events:
        places.append(len(events))
        if event.pitch and not (event.grace or event.tied) and random.random() < share:
            half = replace(event.value, halvings=event.value.halvings + 1)
            events += [replace(event, value=half), Event(above[event.pitch.midi], half)]
        else:
            events.append(event)
    return replace(
        melody,
        events=tuple(events),
        bars=tuple(replace(bar, start=places[bar.start]) for bar in melody.bars),
        line_starts=tuple(places[start] for start in melody.line_starts),
    )


def without_meter(melody):
    return replace(melody, bars=tuple(replace(bar, meter=None) for bar in melody.bars))


REWRITINGS = {
    "written out, AABB": written_out,
    "begun with its second half, BA": swapped,
    "pitches only": pitches_only,
    "an incipit of 15 notes": incipit,
    "doubled note values": doubled,
    "a shifted barline": rebarred,
    "an octave jump": octave_jump,
    "added ornaments": ornamented,
}
