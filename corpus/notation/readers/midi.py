"""MIDI. Each channel of each track is a part; drums are left out."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import MAX_NOTES, TOO_LONG, Melody
from corpus.notation.readers.midi_bars import write_down
from corpus.notation.readers.midi_file import Performance, Text, load
from corpus.notation.readers.quantise import Note
from corpus.notation.readers.remarks import Remarks
from corpus.notation.readers.staff import Symbol, syllable
from corpus.notation.readers.voices import build_melody, name_voices

_TUNE = re.compile("melod|voice|vocal|tune|lead|sopran|gesang|chant|zang", re.IGNORECASE)
_INSTRUMENT = re.compile(r"piano|violin|flute|voice|vocals?|melody|untitled|track ?\d*", re.IGNORECASE)
_LOWEST_TUNE_CENTRE = 52


class _Voice(NamedTuple):
    name: str
    track: int
    notes: list[Note]


def decode(data: bytes, encoding: str) -> tuple[Performance, str]:
    performance = load(data, encoding)
    return performance, performance.encoding


def read(performance: Performance, voice: int = 0) -> Melody:
    lyrics = _lyrics(performance.texts)
    sung = {text.track for text in lyrics}
    voices = sorted(
        _voices(performance), key=lambda v: (not _TUNE.search(v.name), v.track not in sung, _is_bass(v.notes))
    )
    names = name_voices([option.name for option in voices], voice)
    _, track, notes = voices[voice]
    if len(notes) > MAX_NOTES:
        raise NotationError(TOO_LONG)
    staff, struck, remarks, is_guessed = write_down(notes, performance.meters, performance.keys)
    _sing([text for text in lyrics if text.track == track or track not in sung], notes, struck)
    titles = [text.text for text in performance.texts if text.kind == "track_name" and text.track == 0]
    titles = [title for title in titles if not _INSTRUMENT.fullmatch(title.strip())]
    metadata = [
        ("Copyright" if text.kind == "copyright" else "Notes", text.text.lstrip("!"))
        for text in performance.texts
        if text.kind == "copyright" or (text.kind == "text" and not text.time)
    ]
    metadata += Remarks(remarks, performance.left_out).metadata()
    melody = build_melody([staff], title="".join(titles[:1]), metadata=metadata, tempo=performance.tempo)
    return replace(melody, voices=names, voice=voice, barring_guessed=is_guessed)


def _voices(performance: Performance) -> Iterator[_Voice]:
    names = {t.track: t.text.strip() for t in reversed(performance.texts) if t.kind == "track_name"}
    for (track, channel), notes in sorted(performance.channels.items()):
        name = f"{names.get(track) or f'Track {track + 1}'}, channel {channel + 1}"
        notes = sorted(notes)
        top, bottom = _outline(notes, 1), _outline(notes, -1)
        if top == bottom:
            yield _Voice(name, track, top)
        else:
            yield _Voice(f"{name}, top notes", track, top)
            yield _Voice(f"{name}, bottom notes", track, bottom)


def _is_bass(notes: list[Note]) -> bool:
    return sum(note.midi for note in notes) < _LOWEST_TUNE_CENTRE * len(notes)


def _outline(notes: list[Note], direction: int) -> list[Note]:
    """The highest notes or, with direction -1, the lowest. A slight overlap is legato, and not a chord."""
    line = notes[:1]
    for note in notes[1:]:
        last = line[-1]
        gap, overlap = note.start - last.start, min(last.end, note.end) - note.start
        outer = (note.midi - last.midi) * direction > 0
        if gap < 1 / 30 or (gap < 1 / 8 and overlap > 2 * gap):
            if outer or last.end <= note.start:
                line[-1] = note._replace(start=last.start)
        elif outer or note.midi == last.midi or overlap < max(0.2, 0.75 * (note.end - note.start)):
            line.append(note)
    return line


def _lyrics(texts: list[Text]) -> list[Text]:
    """Karaoke files keep their lyrics as plain texts."""
    karaoke = any(text.text.startswith("@K") for text in texts)
    lyrics = [text for text in texts if text.kind == "lyrics"]
    return lyrics or [t for t in texts if karaoke and t.kind == "text" and not t.text.startswith("@")]


def _sing(lyrics: list[Text], notes: list[Note], struck: list[Symbol]) -> None:
    """A syllable goes to the note at its time. A slash before it, or a line end, marks a line."""
    starts = [note.start for note in notes]
    spaced = any(lyric.text.strip(" ") != lyric.text for lyric in lyrics)
    within_word = new_line = False
    for lyric, after in zip(lyrics, [*(lyric.text for lyric in lyrics[1:]), " "], strict=False):
        at = bisect_left(starts, lyric.time - 0.02)
        at -= at > 0 and (at == len(notes) or lyric.time - starts[at - 1] < starts[at] - lyric.time)
        text = lyric.text.strip().lstrip("/\\")
        new_line = new_line or lyric.text.startswith(("/", "\\", "\r", "\n"))
        if text and abs(starts[at] - lyric.time) < 0.25 and not struck[at].lyric:
            joined = not lyric.text[-1].isspace() and not after.startswith((" ", "/", "\\", "\r", "\n"))
            struck[at].lyric = syllable([text], within_word, spaced and joined)
            struck[at].starts_line, within_word = new_line, struck[at].lyric.endswith("-")
            new_line = lyric.text.endswith(("\r", "\n"))
