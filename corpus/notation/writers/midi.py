"""A standard MIDI file of the sounding notes. Silence fills the bar before an upbeat, so beats stay put."""

from bisect import bisect_left
from collections.abc import Iterator
from io import BytesIO
from math import lcm

from mido import Message, MetaMessage, MidiFile, MidiTrack, bpm2tempo

from corpus.notation.errors import NotationError
from corpus.notation.lines.marking import saved_metadata
from corpus.notation.melody import Melody
from corpus.notation.pitch import MODES, Key, Pitch
from corpus.notation.verses import LINE_BREAK, sung_lines, verse_count
from corpus.notation.writers import layout

_FINEST_RESOLUTION = 26_880  # fits the header's 15 bits, and divides by 3, 5, 7 and 256
_BEND_OF_A_SEMITONE = 4096  # in General MIDI's range of two semitones


def write(melody: Melody) -> bytes:
    if not 0 <= min(melody.notes.midi) <= max(melody.notes.midi) < 128:
        raise NotationError("The melody lies outside the range of MIDI.")
    resolution = min(lcm(480, melody.ticks), _FINEST_RESOLUTION)
    track, now = MidiTrack(), 0
    for time, message in sorted(
        [*_texts(melody), *_signatures(melody), *_notes(melody)], key=lambda timed: timed[0]
    ):
        tick = (time - melody.downbeats[0]) * resolution // melody.ticks
        message.time, now = tick - now, tick
        track.append(message)
    file = BytesIO()
    MidiFile(type=0, ticks_per_beat=resolution, charset="utf-8", tracks=[track]).save(file=file)
    return file.getvalue()


def _texts(melody: Melody) -> Iterator[tuple[int, MetaMessage]]:
    start = melody.downbeats[0]
    yield start, MetaMessage("track_name", name=layout.printable(melody.title))
    further = range(1, verse_count(melody))
    verses = [(f"Verse {verse + 1}", LINE_BREAK.join(sung_lines(melody, verse))) for verse in further]
    for name, text in [*saved_metadata(melody), *verses]:
        named = text if name in ("Comment", "Copyright", "Notes") else f"{name}: {text}"
        plain = layout.printable(named).lstrip("@")  # which would make it a karaoke file
        yield start, MetaMessage("copyright" if name == "Copyright" else "text", text=plain)


def _signatures(melody: Melody) -> Iterator[tuple[int, MetaMessage]]:
    start = melody.downbeats[0]
    yield start, MetaMessage("set_tempo", tempo=bpm2tempo(max(melody.tempo or 120, 4)))
    meter = key = None
    due = start  # where the next bar begins if this one is full
    for index, (bar, downbeat) in enumerate(zip(melody.bars, melody.downbeats, strict=True)):
        # A signature also fixes a barline: the first, which readers would guess, and one after an odd bar.
        needed = bar.meter != meter or index == 1 or downbeat != due
        if bar.meter and needed and bar.meter.unit.bit_count() == 1 and bar.meter.count < 256:
            sign = MetaMessage("time_signature", numerator=bar.meter.count, denominator=bar.meter.unit)
            yield downbeat, sign
        if bar.key != key:
            yield downbeat, MetaMessage("key_signature", key=_key_name(layout.signature(bar.key)))
        meter, key = bar.meter, bar.key
        due = downbeat + (int(meter.quarters * melody.ticks) if meter else 0)


def _key_name(key: Key) -> str:
    minor = key.mode == "minor"
    tonic = Pitch(0, key.sharps + MODES["minor"] * minor)
    return f"{tonic.letter}{'#' * tonic.alter}{'b' * -tonic.alter}{'m' * minor}"


def _notes(melody: Melody) -> Iterator[tuple[int, Message | MetaMessage]]:
    """If every line begins with a syllable, a line feed before that marks the lines, as in karaoke files."""
    notes, bend = melody.notes, 0
    firsts = {notes.event[bisect_left(notes.event, start)] for start in melody.line_starts[1:]}
    if not all(layout.syllable(melody.events[index].lyric)[0] for index in firsts):
        firsts = set()
    elif not firsts:
        firsts = {notes.event[0]}
    for index, onset, duration, midi, exact in zip(
        notes.event, notes.onset, notes.duration, notes.midi, melody.exact_midi, strict=True
    ):
        text, _, goes_on = layout.syllable(melody.events[index].lyric)
        if text:
            sung = "\n" * (index in firsts) + text + ("-" if goes_on else " ")
            yield onset, MetaMessage("lyrics", text=sung)
        if (wanted := round((exact - midi) * _BEND_OF_A_SEMITONE)) != bend:
            yield onset, Message("pitchwheel", pitch=(bend := wanted))
        yield onset, Message("note_on", note=midi, velocity=80)
        yield onset + duration, Message("note_off", note=midi)
    if bend:
        yield melody.onsets[-1], Message("pitchwheel", pitch=0)
