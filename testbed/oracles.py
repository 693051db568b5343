"""Independent readers. Each gives a melody's sounding notes as (onset, duration, MIDI pitch)."""

import base64
import io
import re
import subprocess
import sys
from fractions import Fraction

import mido

from testbed.programs import program

_VEROVIO = """
import sys, verovio
verovio.enableLog(verovio.LOG_OFF)
for path in sys.argv[2:]:
    toolkit = verovio.toolkit()
    toolkit.setOptions({"inputFrom": sys.argv[1], "expandNever": True, "breaks": "none"})
    text = open(path, encoding="utf-8").read()
    toolkit.loadData(text)
    print(toolkit.renderToMIDI())
"""


def ours(melody):
    notes, ticks = melody.notes, melody.ticks
    return [
        (Fraction(onset, ticks), Fraction(length, ticks), midi)
        for onset, length, midi in zip(notes.onset, notes.duration, notes.midi, strict=True)
    ]


def from_first_note(notes):
    return [(onset - notes[0][0], length, midi) for onset, length, midi in notes]


def midi_notes(data, grid=120, channel=None):
    """The top note of every onset, with times rounded to the grid."""
    file, tops = mido.MidiFile(file=io.BytesIO(data)), {}
    now, sounding = 0, {}
    for message in mido.merge_tracks(file.tracks, skip_checks=True):
        now += message.time
        time = Fraction(round(now * grid / file.ticks_per_beat), grid)
        if message.type in ("note_on", "note_off") and channel in (None, message.channel):
            if (start := sounding.pop(message.note, None)) is not None:
                tops[start] = max(tops.get(start, (0, 0)), (message.note, time - start))
            if message.type == "note_on" and message.velocity:
                sounding[message.note] = time
    return [(start, length, midi) for start, (midi, length) in sorted(tops.items())]


def abc2midi(tunes, folder):
    """Repeats, ornaments and accompaniment are taken out first, as abc2midi would play them."""
    book = []
    for number, tune in enumerate(tunes, 1):
        book += ["", f"X:{number}", "%%MIDI chordattack 0"]
        head, key, body = re.split(r"(?m)^(K:.*)", tune, maxsplit=1)
        book += [*re.findall(r"(?m)^[LM]:.*", head), key]
        for row in re.split(r"\n\s*\n", body)[0].splitlines():
            if not re.match(r"[A-Za-z]:(?!\|)|%", row):
                row = re.sub(r'"[^"]*"|\[P:[^]]*\]|\{[^}]*\}|![^!\s|]+!|[~.]|[H-Wk](?!:)', "", row)
                row = re.sub(r"(?:\[?:*\|+\]?:*|::)(?:\d[\d,-]*)?|\[\d[\d,-]*", _plain_barline, row)
                book += [row] if row.strip() else []
            elif row[0] in "KLMV":
                book.append(row)
    (folder / "tune.abc").write_text("\n".join(book) + "\n", encoding="utf-8")
    subprocess.run(
        [program("abc2midi", "abcmidi"), "tune.abc", "-NFER", "-silent"],
        cwd=folder,
        capture_output=True,
        timeout=60,
    )
    paths = [folder / f"tune{number}.mid" for number in range(1, len(tunes) + 1)]
    return [midi_notes(path.read_bytes()) if path.exists() else [] for path in paths]


def _plain_barline(match):
    return " " if match[0][0] == "[" and "|" not in match[0] else "|"


def verovio(kind, paths):
    """In a process of its own, which bad input may crash."""
    run = subprocess.run(
        [sys.executable, "-c", _VEROVIO, kind, *paths], capture_output=True, check=True, timeout=60
    )
    return [midi_notes(base64.b64decode(row), grid=48) for row in run.stdout.split()]


def music21(data, kind):
    from music21 import converter

    part = converter.parseData(data, format=kind).parts[0].stripTies().flatten()
    return [
        (Fraction(note.offset), Fraction(note.quarterLength), max(pitch.midi for pitch in note.pitches))
        for note in part.notes
        if note.quarterLength
    ]
