"""Empty staves that keep the place of a melody's lines until these are engraved."""

from bisect import bisect_left

from corpus.notation.melody import Melody
from corpus.notation.writers.layout import needs_bass_clef

# In pixels. A blank is rather too high and too narrow, so that its engraving needs no more room.
_HEIGHT, _LYRICS, _SIGNS_ABOVE, _SEMITONE = 62, 14, 18, 2
_CLEF_WIDTH, _EVENT_WIDTH = 90, 18
_HIGHEST, _LOWEST, _BASS = 79, 62, 21  # the MIDI pitches that add no height, and how much lower in the bass


def blank_lines(melody: Melody) -> list[str]:
    """Each has an empty group for each of its notes, which can be marked like those of `engrave_lines`."""
    notes, lower = melody.notes, _BASS * needs_bass_clef(melody)
    blanks = []
    for number, (start, stop) in enumerate(melody.line_spans, 1):
        first, after = bisect_left(notes.event, start), bisect_left(notes.event, stop)
        events, midi = melody.events[start:stop], notes.midi[first:after]
        bars = melody.bars[notes.bar[first] : notes.bar[after - 1] + 1]
        has_signs = any(bar.ending for bar in bars) or any(e.jumps or "fermata" in e.marks for e in events)
        above = _SEMITONE * max(0, max(midi) + lower - _HIGHEST) + _SIGNS_ABOVE * has_signs
        below = max(0, _LOWEST - min(midi) - lower) + _LYRICS * any(event.lyric for event in events)
        width, height = _CLEF_WIDTH + _EVENT_WIDTH * len(events), _HEIGHT + above + below
        rules = "".join(f"M0 {above + 13.5 + 8 * rule}h{width}" for rule in range(5))
        groups = "".join(f'<g class="note" data-note="{note}"></g>' for note in range(first, after))
        blanks.append(
            f'<svg viewBox="0 0 {width} {height}" width="{width}" height="{height}" role="img" '
            f'aria-label="Line {number}, not yet drawn">'
            f'<path d="{rules}" stroke="currentColor" opacity="0.2"/>{groups}</svg>'
        )
    return blanks
