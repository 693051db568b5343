"""How one melody lies on another: its transposition, its matched notes and its lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corpus.notation.melody import Melody
from similarity.alignment import kernel
from similarity.alignment.scores import align_scores, fitted_scoring, indexes, raw_scores
from similarity.alignment.tracks import encode_folded, encode_lines, make_tracks
from similarity.matching.sections import matched_notes
from similarity.matching.traits import notes_of

TRIES = 3  # transpositions, where a pair is worth a closer look than one of millions
JUMP = 0.2  # the likeness that must be gained by leaving the reference's order of lines
SAME_POSITION = 0.01  # settles a choice between repeats of a line
_LINES_AT_ONCE = 64
_REFERENCE, _VARIANT = indexes(0), indexes(1)


@dataclass(frozen=True)
class Alignment:
    score: float  # from 0 to 1
    transposition: int  # the semitones that bring the variant onto the reference
    pairs: tuple[tuple[int, int], ...]  # a sounding note of the reference and one of the variant, from 0
    same_pitch: tuple[bool, ...]  # for each pair, after the transposition


class Matches(NamedTuple):
    """An `Alignment` without its score."""

    transposition: int
    pairs: tuple[tuple[int, int], ...]
    same_pitch: tuple[bool, ...]


def align(reference: Melody, variant: Melody) -> Alignment:
    """Which notes match, in the best of the likeliest transpositions.

    The pairs follow the reference. In the variant they go back where sections have changed places.
    """
    folded = encode_folded([reference, variant])
    score = align_scores(folded, _REFERENCE, folded, _VARIANT, tries=TRIES).item()
    return Alignment(score, *match_notes(reference, variant))


def match_notes(reference: Melody, variant: Melody) -> Matches:
    encoded, scoring = make_tracks([reference, variant]), fitted_scoring()
    shift = raw_scores(encoded, _REFERENCE, encoded, _VARIANT, scoring, TRIES)[1].item()
    pairs = tuple(matched_notes(notes_of(reference), notes_of(variant, shift)))
    same = tuple(reference.notes.midi[ours] == variant.notes.midi[theirs] + shift for ours, theirs in pairs)
    return Matches(shift, pairs, same)


def transposition(reference: Melody, variant: Melody) -> int:
    """The semitones to add to the variant for the best overlap of the pitch histograms, octave included."""
    encoded = make_tracks([reference, variant])
    return raw_scores(encoded, _REFERENCE, encoded, _VARIANT, fitted_scoring(), 1)[1].item()


def line_likeness(reference: Melody, variant: Melody) -> Iterator[tuple[int, np.ndarray]]:
    """Each line of the variant, last first, with its likeness from 0 to 1 to each of the reference."""
    encoded = make_tracks([reference, variant])
    shift = raw_scores(encoded, _REFERENCE, encoded, _VARIANT, fitted_scoring(), TRIES)[1].item()
    ours, theirs = encode_lines(reference), encode_lines(variant)
    theirs.notes[:, kernel.PITCH] = np.clip(theirs.notes[:, kernel.PITCH].astype(int) + shift, 0, 127)
    for stop in range(len(theirs), 0, -_LINES_AT_ONCE):
        lines = np.arange(max(stop - _LINES_AT_ONCE, 0), stop)[::-1]
        yield from zip(
            lines.tolist(), align_scores(theirs, lines, ours, np.arange(len(ours)), tries=0), strict=True
        )


def pair_lines(reference: Melody, variant: Melody) -> list[int]:
    """For each line of the variant, a line of the reference, counted from 0.

    The pairing has the most likeness in all, less `JUMP` each time it does not go on to the next line.
    """
    choices: list[tuple[int, np.ndarray]] = []  # the best line, and a bit for each that is worth going on to
    later = None
    for line, totals in line_likeness(reference, variant):
        totals[line : line + 1] += SAME_POSITION
        # Each cell becomes the best total from that pair of lines to the variant's end.
        if later is not None:
            totals += np.maximum(np.append(later[1:], -np.inf), later.max() - JUMP)
        best, later = int(totals.argmax()), totals
        choices.append((best, np.packbits(totals.astype(float) + JUMP > totals[best])))
    paired = [-1]
    for best, bits in reversed(choices):
        following = paired[-1] + 1
        paired.append(following if np.unpackbits(bits, count=following + 1)[following] else best)
    return paired[1:]
