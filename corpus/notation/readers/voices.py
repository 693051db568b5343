"""From staves to the `Melody` of one voice.

The voices on offer are each staff's layers, and the top and the bottom of a layer that has chords. Where a
layer is not written, it goes in unison with another. Staves with words come first, so the default
is the sung one.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import MAX_EVENTS, TOO_LONG, Bar, Event, Melody
from corpus.notation.readers.directions import Direction, with_directions
from corpus.notation.readers.lengths import written
from corpus.notation.readers.staff import Staff, Symbol, duration, hidden_rest
from corpus.notation.verses import WORDS, trimmed

_midi, _lyric = attrgetter("midi"), attrgetter("lyric")


class _Voice(NamedTuple):
    name: str
    staff: Staff
    layer: int
    bottom: bool


def build_melody(
    staves: Iterable[Staff],
    voice: int = 0,
    *,
    title: str = "",
    metadata: Iterable[tuple[str, str]] = (),
    tempo: float | None = None,
) -> Melody:
    staves = list(staves)
    voices = _voices(staves)
    names = name_voices([option.name for option in voices], voice)
    events, bars, starts = _flatten(voices[voice])
    melody = Melody(
        tuple(events),
        tuple(bars),
        (0, *starts),
        lines_proposed=not starts,
        title=_tidy(title),
        metadata=_tidy_metadata(metadata),
        tempo=round(float(tempo), 2) if tempo and 10 <= tempo <= 1000 else None,
        voices=names,
        voice=voice,
    ).checked()
    return with_directions(melody, _directions(melody, voices[voice], staves))


def name_voices(names: Sequence[str], voice: int) -> tuple[str, ...]:
    """`Melody.voices`, which is empty where there is no choice. Refuses a voice that is not among them."""
    if not names:
        raise NotationError("The file has no notes.")
    if not 0 <= voice < len(names):
        raise NotationError(f"The file has no voice {voice + 1}.")
    return tuple(map(_tidy, names)) if len(names) > 1 else ()


def _tidy(text: str) -> str:
    """One line of printable text. Neither XML nor PostgreSQL can hold every control character."""
    words = " ".join(text.split())
    return words if words.isprintable() else "".join(filter(str.isprintable, words))


def _tidy_metadata(metadata: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Each fact once, but a verse as often as it is sung."""
    facts = [(_tidy(name), tidied) for name, text in metadata if (tidied := _tidy(text))]
    return tuple({n if fact[0] == WORDS else fact: fact for n, fact in enumerate(facts)}.values())


def _voices(staves: list[Staff]) -> list[_Voice]:
    sung: list[_Voice] = []
    played: list[_Voice] = []
    for number, staff in enumerate(staves, 1):
        layers = staff.layers()
        for layer, symbols in enumerate(layers):
            notes = [symbol for symbol in symbols if symbol.pitches and not symbol.grace]
            if not notes:
                continue
            name = (staff.name or f"Part {number}") + (f", voice {layer + 1}" if len(layers) > 1 else "")
            group = sung if any(map(_lyric, notes)) else played
            if max([len(note.pitches) for note in notes]) > 1:
                group.append(_Voice(f"{name}, top notes", staff, layer, False))
                group.append(_Voice(f"{name}, bottom notes", staff, layer, True))
            else:
                group.append(_Voice(name, staff, layer, False))
    return sung + played


def _flatten(voice: _Voice) -> tuple[list[Event], list[Bar], list[int]]:
    events: list[Event] = []
    bars, starts, breath = [], [], False
    for measure in voice.staff.measures:
        start = len(events)
        for symbol in _layer(measure.layers, voice.layer):
            if symbol.starts_line or (breath and symbol.pitches):
                starts.append(len(events))
                breath = False
            breath = breath or symbol.breath
            events += _events(symbol, voice.bottom)
            if len(events) > MAX_EVENTS:
                raise NotationError(TOO_LONG)
        if len(events) > start:
            bars.append(
                Bar(start, measure.meter, measure.key, measure.barline, measure.opens_repeat, measure.ending)
            )
    held = None  # the pitch that follows
    for index in reversed(range(len(events))):
        if not (event := events[index]).grace:
            if event.tied and not (held and event.pitch and held.midi == event.pitch.midi):
                events[index] = replace(event, tied=False)
            held = event.pitch
    return events, bars, starts + [len(events)] * breath


def _directions(melody: Melody, voice: _Voice, staves: list[Staff]) -> list[Direction]:
    """They hold for every voice, but a score often prints them over one staff only."""
    source = next(filter(_has_directions, dict.fromkeys([voice.staff, *staves])), None)
    if source is None:
        return []
    directions, onsets = [], melody.onsets
    spans = pairwise([*[bar.start for bar in melody.bars], len(melody.events)])
    for own, measure in zip(voice.staff.measures, source.measures, strict=False):
        if all(symbol.grace and not symbol.pitches for symbol in _layer(own.layers, voice.layer)):
            continue
        start, stop = next(spans)
        for layer in measure.layers:
            end = Fraction(onsets[start])
            for symbol in layer:
                begin, end = end, end + symbol.quarters * melody.ticks
                for sign, follows in symbol.directions:
                    index = bisect_right(onsets, end - Fraction(1, 2) if follows else begin, start, stop) - 1
                    directions.append(Direction(max(index, start), sign, follows))
    return directions


def _has_directions(staff: Staff) -> bool:
    return any(symbol.directions for bar in staff.measures for layer in bar.layers for symbol in layer)


def _layer(layers: list[list[Symbol]], index: int) -> list[Symbol]:
    """One layer of a bar, with the notes that the others have in its blank stretches."""
    own = layers[index if index < len(layers) else 0]
    if len(layers) == 1:
        return own
    gap = max(map(duration, layers)) - duration(own)
    others = [(layer, _places(layer)) for layer in layers if layer is not own]
    symbols: list[Symbol] = []
    end = Fraction(0)
    for blank, group in groupby([*own, hidden_rest(gap)] if gap else own, _is_blank):
        run = list(group)
        start, end = end, end + duration(run)
        fitting = (layer[at[start] : at[end]] for layer, at in others if blank and start in at and end in at)
        symbols += next((notes for notes in fitting if any(note.pitches for note in notes)), run)
    return symbols


def _is_blank(symbol: Symbol) -> bool:
    return not symbol.pitches and "hidden" in symbol.marks


def _places(layer: list[Symbol]) -> dict[Fraction, int]:
    """The first symbol at each time in the bar."""
    times = accumulate((symbol.quarters for symbol in layer), initial=Fraction(0))
    return {time: index for index, time in reversed(list(enumerate(times)))}


def _events(symbol: Symbol, bottom: bool) -> list[Event]:
    pitch = None
    if pitches := symbol.pitches:
        pitch = pitches[0] if len(pitches) == 1 else (min if bottom else max)(pitches, key=_midi)
        if not 12 <= pitch.midi <= 127 or abs(pitch.alter) > 2:
            raise NotationError("A note is outside the range from C0 to G9, or has a triple accidental.")
    elif symbol.grace:
        return []
    values = written(symbol.length, symbol.actual, symbol.normal)
    tied = pitch in symbol.ties and not symbol.grace
    lyric = symbol.lyric and _tidy(symbol.lyric) if pitch else ""
    verses = trimmed(map(_tidy, symbol.verses)) if symbol.verses and pitch else ()
    marks = symbol.marks and tuple(dict.fromkeys(symbol.marks))
    starts, stops = (symbol.slur_starts, symbol.slur_stops) if pitch else (0, 0)
    if len(values) == 1 or symbol.grace:
        return [Event(pitch, values[0], lyric, tied, symbol.grace, starts, stops, marks, (), verses)]
    unseen = ("hidden",) if "hidden" in marks else ()
    return [
        Event(pitch, values[0], lyric, pitch is not None, slur_starts=starts, marks=marks, verses=verses),
        *(Event(pitch, value, tied=pitch is not None, marks=unseen) for value in values[1:-1]),
        Event(pitch, values[-1], tied=tied, slur_stops=stops, marks=unseen),
    ]
