"""Giving a melody another key, which can mean three things."""

from collections.abc import Callable

from msgspec.structs import replace

from corpus.notation.errors import NotationError
from corpus.notation.melody import Melody
from corpus.notation.pitch import MODES, Interval, Key, Pitch

RENAME, TRANSPOSE, SIGNATURE = "rename", "transpose", "signature"
KEY_CHANGES = {
    RENAME: "sound as they do now",
    TRANSPOSE: "are transposed to it",
    SIGNATURE: "follow its sharps and flats",
}
_SIGNS = {-1: "♭", 0: "", 1: "♯"}
# From C upwards, with their places on the line of fifths.
TONICS = {
    f"{pitch.letter}{_SIGNS[pitch.alter]}": pitch.fifths
    for pitch in sorted(
        (Pitch(7 * fifths % 12, fifths) for fifths in range(-6, 11)), key=lambda p: (p.midi, -p.fifths)
    )
}


def tonic_name(key: Key) -> str:
    return next((name for name, fifths in TONICS.items() if fifths == key.tonic), "")


def with_key(melody: Melody, tonic: int | None, mode: str, change: str = RENAME) -> Melody:
    """The new key replaces the opening one. Later keys stay, or are transposed with the notes.

    Without a `tonic` or a `mode`, it is the one that the melody has, or else that its signature suggests.
    """
    old = melody.bars[0].key
    if not mode:
        suggested = [name for name, fifths in MODES.items() if old.sharps + fifths == tonic]
        mode = old.mode or (suggested[0] if suggested and change == RENAME else "major")
    if tonic is None:
        tonic = old.sharps + MODES[mode] if old.tonic is None else old.tonic
    key = Key(tonic - MODES[mode], tonic, mode)
    if abs(key.sharps) > 7:
        signs = "sharps" if key.sharps > 0 else "flats"
        raise NotationError(
            f"{tonic_name(key)} {mode} would need {abs(key.sharps)} {signs}. Choose another key."
        )
    if change == SIGNATURE:
        return _in_opening_key(melody, key, lambda pitch: _under_signature(pitch, old, key))
    if change == TRANSPOSE:
        fifths = key.sharps - old.sharps if old.tonic is None else tonic - old.tonic
        melody = melody.transposed_by(Interval((7 * fifths + 6) % 12 - 6, fifths))
    if key.sharps == melody.bars[0].key.sharps:
        return _in_opening_key(melody, key, lambda pitch: pitch)
    own = {*range(key.sharps - 1, key.sharps + 6), tonic + 5}  # the scale and the leading note
    return _in_opening_key(melody, key, lambda pitch: _respelled(pitch, own))


def _in_opening_key(melody: Melody, key: Key, change: Callable[[Pitch], Pitch]) -> Melody:
    """Changes the notes that stand in the opening key. A tie holds its pitch into another key."""
    old, keys = melody.bars[0].key, {bar.start: bar.key for bar in melody.bars}
    struck, events = set(melody.notes.event), []
    current, is_changed = old, True
    for index, event in enumerate(melody.events):
        current = keys.get(index, current)
        is_changed = current == old if index in struck else is_changed
        if event.pitch and (current == old if event.grace else is_changed):
            event = replace(event, pitch=change(event.pitch))
        events.append(event)
    bars = tuple(replace(bar, key=key) if bar.key == old else bar for bar in melody.bars)
    return replace(melody, events=tuple(events), bars=bars)


def _under_signature(pitch: Pitch, old: Key, new: Key) -> Pitch:
    """A note that had an accidental keeps it."""
    if pitch.exact_alter != old.alter(pitch.letter):
        return pitch
    return Pitch.spelled(pitch.letter, new.alter(pitch.letter), pitch.octave)


def _respelled(pitch: Pitch, own: set[int]) -> Pitch:
    """A♯ becomes B♭ in a key that has B♭."""
    if pitch.fifths in own or pitch.quarter_tone:
        return pitch
    return next((Pitch(pitch.midi, fifths) for fifths in own if (fifths - pitch.fifths) % 12 == 0), pitch)
