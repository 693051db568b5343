"""`Melody`: what every reader makes, and where engraving, playback, features and measures start.

A melody is a sequence of written events. Bars and lines each name the event they start at, so a line can
begin inside a bar. Times are whole numbers of ticks, `Melody.ticks` to the quarter note, and so are exact.
Indexes count from 0; only what users see counts lines from 1.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.pitch import Interval, Key, Pitch
from corpus.notation.rhythm import Meter, Timing, Value, beat_strength, timing

MAX_NOTES = 10_000
MAX_EVENTS = 4 * MAX_NOTES  # leaves room for rests, grace notes and tied notes
TOO_LONG = f"The melody has more than {MAX_NOTES:,} notes."
MAX_LINES = 500
MAX_TEXT_LENGTH = 2_000  # characters in a title, a name, a field or a syllable
MAX_TICKS = 10**9  # keeps every onset within a 64-bit integer
# How a remark ends that says so. As metadata, it is kept in every format in which the melody is saved.
NO_RHYTHM = "has no rhythm. Its notes are given equal lengths."
SECTION_ENDS = ("double", "final", "repeat")
# `Event.jumps`. The first two stand before their event, and the others take effect after it.
SEGNO, CODA = TARGETS = "segno", "coda"
TO_CODA, FINE, DA_CAPO, DAL_SEGNO = "to coda", "fine", "da capo", "dal segno"
JUMPS = (*TARGETS, TO_CODA, FINE, DA_CAPO, DAL_SEGNO)
# Before those come, with their letters, "Part A" where that part begins and "Order AAB" on the first event.
ORDER, PART = PART_SIGNS = "Order ", "Part "
_value, _meter = attrgetter("value"), attrgetter("meter")


def stands_before(sign: str) -> bool:
    return sign in TARGETS or sign.startswith(PART_SIGNS)


class Event(Struct, frozen=True, array_like=True, gc=False):
    """A written note or, with no pitch, a rest."""

    pitch: Pitch | None
    value: Value
    lyric: str = ""  # ends in "-" where the word goes on, and starts with "-" where it began earlier
    tied: bool = False  # to the next note, if that has the same pitch
    grace: bool = False  # takes no time
    slur_starts: int = 0
    slur_stops: int = 0
    marks: tuple[str, ...] = ()  # "fermata", "trill", "mordent", "turn", "staccato", "accent", "hidden"
    jumps: tuple[str, ...] = ()  # of JUMPS, in that order
    verses: tuple[str, ...] = ()  # like `lyric`, for verses 2, 3 and so on; it may stop at its last syllable


class Bar(Struct, frozen=True, array_like=True, gc=False):
    start: int
    meter: Meter | None  # None is free meter
    key: Key
    barline: str = "single"  # at its end; also "double", "final", "repeat", "dashed" or "none"
    opens_repeat: bool = False
    ending: str = ""  # the number over a first- or second-time bar
    plays: int = 2  # how often the passage is played, if the bar ends in a repeat sign


class Notes(NamedTuple):
    """The sounding notes, as columns: ties are joined, and rests and grace notes left out."""

    event: tuple[int, ...]  # where each note is struck
    onset: tuple[int, ...]
    duration: tuple[int, ...]
    midi: tuple[int, ...]
    fifths: tuple[int, ...]
    line: tuple[int, ...]
    bar: tuple[int, ...]


class Melody(Struct, frozen=True, dict=True):
    """`len(melody)` is the number of sounding notes. Every line has at least one."""

    events: tuple[Event, ...]
    bars: tuple[Bar, ...]
    line_starts: tuple[int, ...] = (0,)
    lines_proposed: bool = False  # the file did not mark its lines, and no person has confirmed these
    title: str = ""
    metadata: tuple[tuple[str, str], ...] = ()
    tempo: float | None = None  # quarter notes a minute
    voices: tuple[str, ...] = ()  # if the file offers a choice: its parts, or the top and bottom of chords
    voice: int = 0  # the one that was taken
    barring_guessed: bool = False  # the file did not say where the bars begin, and no person has confirmed it
    corrected: bool = False  # a curator has changed it in the editor, so it is not what its file says

    def __len__(self) -> int:
        return len(self.notes.midi)

    @cached_property
    def has_rhythm(self) -> bool:
        """False if the source gives only pitches. The notes' lengths then mean nothing."""
        return not any(text.endswith(NO_RHYTHM) for _, text in self.metadata)

    @cached_property
    def signs(self) -> set[str]:
        """All that its events have in `jumps`."""
        return {sign for event in self.events if event.jumps for sign in event.jumps}

    @cached_property
    def ticks(self) -> int:
        return self._timing().ticks

    @cached_property
    def onsets(self) -> tuple[int, ...]:
        """When each event starts, followed by the melody's end."""
        lengths = self._timing().lengths
        return tuple(accumulate([0 if e.grace else lengths[e.value] for e in self.events], initial=0))

    def _timing(self) -> Timing:
        return timing(frozenset(map(_value, self.events)), frozenset(map(_meter, self.bars)))

    @cached_property
    def notes(self) -> Notes:
        onsets = self.onsets
        struck, midi, fifths = [], [], []
        durations: list[int] = []
        held = None
        for index, event in enumerate(self.events):
            if event.grace:
                continue
            pitch, length = event.pitch, onsets[index + 1] - onsets[index]
            if pitch and held and pitch.exact_midi == held.exact_midi:
                durations[-1] += length
            elif pitch:
                struck.append(index)
                durations.append(length)
                midi.append(pitch.midi)
                fifths.append(pitch.fifths)
            held = pitch if event.tied else None
        return self._placed(struck, durations, midi, fifths)

    def _placed(self, struck: list[int], durations: list[int], midi: list[int], fifths: list[int]) -> Notes:
        onsets = self.onsets
        return Notes(
            tuple(struck),
            tuple([onsets[index] for index in struck]),
            tuple(durations),
            tuple(midi),
            tuple(fifths),
            _places(self.line_starts, struck),
            _places([bar.start for bar in self.bars], struck),
        )

    def copy_notes(self, source: "Melody", runs: Sequence[tuple[int, int]]) -> None:
        """Spares working out the times and notes of a melody that is made of these runs of another's events.

        It does nothing where a tie may lead into a run, or out of one.
        """
        before_edges = [source.events[edge - 1] for run in runs for edge in run if edge]
        if self.ticks != source.ticks or any(event.tied or event.grace for event in before_edges):
            return
        notes, onsets, struck = source.notes, [0], list[int]()
        durations, midi, fifths = list[int](), list[int](), list[int]()
        for start, stop in runs:
            later, further = onsets[-1] - source.onsets[start], len(onsets) - 1 - start
            onsets += [onset + later for onset in source.onsets[start + 1 : stop + 1]]
            part = slice(bisect_left(notes.event, start), bisect_left(notes.event, stop))
            struck += [index + further for index in notes.event[part]]
            durations += notes.duration[part]
            midi += notes.midi[part]
            fifths += notes.fifths[part]
        self.__dict__["onsets"] = tuple(onsets)
        self.__dict__["notes"] = self._placed(struck, durations, midi, fifths)

    @cached_property
    def exact_midi(self) -> tuple[float, ...]:
        """Each sounding note's pitch with its quarter tone, which `notes.midi` leaves out: 63.5 for 64."""
        return tuple([pitch.exact_midi for index in self.notes.event if (pitch := self.events[index].pitch)])

    @cached_property
    def downbeats(self) -> tuple[int, ...]:
        """When each bar's first beat falls. For an upbeat, that is before the bar starts.

        A short bar is an upbeat if it opens the melody, or completes the short bar before it.
        """
        edges = [self.onsets[bar.start] for bar in self.bars] + [self.onsets[-1]]
        full = {m: 4 * m.count * self.ticks // m.unit for m in {bar.meter for bar in self.bars} if m}
        downbeats: list[int] = []
        meter = None
        for bar, (start, end) in zip(self.bars, pairwise(edges), strict=True):
            downbeat = end - full[bar.meter] if bar.meter else start
            upbeat = downbeat < start and (
                not downbeats or (downbeat == downbeats[-1] and bar.meter == meter)
            )
            downbeats.append(downbeat if upbeat else start)
            meter = bar.meter
        return tuple(downbeats)

    @cached_property
    def beat_strengths(self) -> tuple[float, ...]:
        """Each sounding note's metric weight: 1 on a downbeat, and NaN in free meter."""
        downbeats, ticks = self.downbeats, self.ticks
        meters = [bar.meter for bar in self.bars]
        return tuple(
            [
                beat_strength(meter, onset - downbeats[bar], ticks)
                if (meter := meters[bar])
                else float("nan")
                for onset, bar in zip(self.notes.onset, self.notes.bar, strict=True)
            ]
        )

    def checked(self) -> "Melody":
        """What a reader returns: refused if empty or past a limit, and with a sounding note in every line."""
        if len(self.events) > MAX_EVENTS:
            raise NotationError(TOO_LONG)
        if self.ticks > MAX_TICKS:
            raise NotationError("The melody mixes too many kinds of tuplet to be timed exactly.")
        struck = self.notes.event
        if not struck:
            raise NotationError("The file has no notes.")
        if len(struck) > MAX_NOTES:
            raise NotationError(TOO_LONG)
        starts = self.sounding_lines(self.line_starts)
        _check_line_count(len(starts))
        return self if starts == self.line_starts else self._with_line_starts(starts, self.lines_proposed)

    def sounding_lines(self, starts: Iterable[int]) -> tuple[int, ...]:
        """Of lines that begin at these events, those that have a sounding note."""
        struck = self.notes.event
        by_first_note = {bisect_left(struck, start): start for start in sorted(starts)}
        return (0, *[start for note, start in by_first_note.items() if 0 < note < len(struck)])

    @property
    def line_spans(self) -> list[tuple[int, int]]:
        """Each line's first event, and the event after its last."""
        return list(pairwise((*self.line_starts, len(self.events))))

    def with_lines(self, first_notes: Iterable[int], *, proposed: bool = False) -> "Melody":
        """The same music with lines that begin at these sounding notes.

        A break that is already there stays where it is among the rests around it. Otherwise rests end the
        line before, unless they open a section.
        """
        struck = self.notes.event
        present = {bisect_right(struck, start - 1): start for start in self.line_starts}
        starts = {0}
        later = set(first_notes) - {0}
        if len(later) + 1 >= len(self.line_starts):  # a stored melody past the limit can still lose lines
            _check_line_count(len(later) + 1)
        for note in later:
            if not 0 < note < len(struck):
                raise NotationError(f"A line cannot begin at note {note + 1} of {len(struck)}.")
            start = struck[note]
            while self.events[start - 1].grace:
                start -= 1
            bar = self.notes.bar[note]
            if bar and (self.bars[bar].opens_repeat or self.bars[bar - 1].barline in SECTION_ENDS):
                opening = self.events[self.bars[bar].start : start]
                start -= 0 if any(event.pitch for event in opening) else len(opening)
            starts.add(present.get(note, start))
        return self._with_line_starts(tuple(sorted(starts)), proposed)

    def _with_line_starts(self, starts: tuple[int, ...], proposed: bool) -> "Melody":
        """The times and notes that are worked out already stay right, except for each note's line."""
        melody = replace(self, line_starts=starts, lines_proposed=proposed)
        notes = self.notes._replace(line=_places(starts, self.notes.event))
        melody.__dict__.update(ticks=self.ticks, onsets=self.onsets, notes=notes)
        return melody

    def line(self, index: int) -> "Melody":
        """One line as a melody of its own, played once. Hidden rests keep its notes' places in the bar."""
        start, stop = self.line_spans[index]
        edges = [*[bar.start for bar in self.bars], len(self.events)]
        first = bisect_right(edges, start) - 1
        origin, end = edges[first : first + 2] if self.bars[first].meter else (start, stop)
        lead = _hidden(self.events[origin:start])
        events = (*lead, *self.events[start:stop], *_hidden(self.events[stop:end]))
        later = self.bars[first + 1 : bisect_left(edges, stop)]
        bars = (
            replace(self.bars[first], start=0),
            *[replace(b, start=b.start - start + len(lead)) for b in later],
        )
        events = tuple([replace(event, jumps=()) if event.jumps else event for event in events])
        return replace(self, events=events, bars=tuple(map(_without_repeat, bars)), line_starts=(0,))

    def transposed(self, semitones: int) -> "Melody":
        return self.transposed_by(self.bars[0].key.interval(semitones))

    def transposed_by(self, interval: Interval) -> "Melody":
        events = tuple(replace(e, pitch=e.pitch.transposed(interval)) if e.pitch else e for e in self.events)
        bars = tuple(replace(bar, key=bar.key.transposed(interval)) for bar in self.bars)
        return replace(self, events=events, bars=bars)


def _places(starts: Sequence[int], events: Sequence[int]) -> tuple[int, ...]:
    """For each of these rising events, in which it lies of the lines or bars that have these starts."""
    places: list[int] = []
    for place, following in enumerate(starts[1:]):
        places += [place] * (bisect_left(events, following) - len(places))
    return (*places, *[max(len(starts) - 1, 0)] * (len(events) - len(places)))


def _check_line_count(count: int) -> None:
    if count > MAX_LINES:
        raise NotationError(f"The melody has {count:,} lines; the limit is {MAX_LINES}.")


def _without_repeat(bar: Bar) -> Bar:
    return Bar(bar.start, bar.meter, bar.key, "double" if bar.barline == "repeat" else bar.barline)


def _hidden(events: Iterable[Event]) -> list[Event]:
    return [Event(None, event.value, marks=("hidden",)) for event in events if not event.grace]
