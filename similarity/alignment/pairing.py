"""How one melody lies on another: its transposition, its matched notes and its lines."""

from dataclasses import dataclass

import numpy as np

from corpus.notation.melody import Melody
from similarity.alignment import kernel
from similarity.alignment.scores import align_scores, fitted_scoring, indexes, raw_scores
from similarity.alignment.tracks import line_tracks, make_tracks

TRIES = 3  # transpositions, where a pair is worth a closer look than one of millions
JUMP = 0.2  # the likeness that must be gained by leaving the reference's order of lines
SAME_POSITION = 0.01  # settles a choice between repeats of a line
_REFERENCE, _VARIANT = indexes(0), indexes(1)


@dataclass(frozen=True)
class Alignment:
    score: float  # from 0 to 1
    transposition: int  # the semitones that bring the variant onto the reference
    pairs: tuple[tuple[int, int], ...]  # a sounding note of the reference and one of the variant, from 0
    same_pitch: tuple[bool, ...]  # for each pair, after the transposition


def align(reference: Melody, variant: Melody) -> Alignment:
    """Which notes match, in the best of the likeliest transpositions."""
    tracks, scoring = make_tracks([reference, variant]), fitted_scoring()
    shifts = raw_scores(tracks, _REFERENCE, tracks, _VARIANT, scoring, TRIES)[1][0]
    matches = kernel.match(
        tracks.notes, tracks.starts, 0, tracks.notes, tracks.starts, _VARIANT, scoring.for_kernel(), shifts
    )
    pairs = tuple((ours, theirs) for ours, theirs in enumerate(matches[0].tolist()) if theirs >= 0)
    shift = int(shifts[0])
    return Alignment(
        align_scores(tracks, _REFERENCE, tracks, _VARIANT, tries=TRIES).item(),
        shift,
        pairs,
        tuple(reference.notes.midi[ours] == variant.notes.midi[theirs] + shift for ours, theirs in pairs),
    )


def transposition(reference: Melody, variant: Melody) -> int:
    """The semitones to add to the variant for the best overlap of the pitch histograms, octave included."""
    tracks = make_tracks([reference, variant])
    return raw_scores(tracks, _REFERENCE, tracks, _VARIANT, fitted_scoring(), 1)[1].item()


def line_likeness(reference: Melody, variant: Melody) -> np.ndarray:
    """From 0 to 1, a row for each line of the variant and a column for each line of the reference."""
    tracks = make_tracks([reference, variant])
    shift = raw_scores(tracks, _REFERENCE, tracks, _VARIANT, fitted_scoring(), TRIES)[1].item()
    ours, theirs = line_tracks(reference), line_tracks(variant)
    theirs.notes[:, kernel.PITCH] = np.clip(theirs.notes[:, kernel.PITCH].astype(int) + shift, 0, 127)
    return align_scores(theirs, np.arange(len(theirs)), ours, np.arange(len(ours)), tries=0)


def pair_lines(reference: Melody, variant: Melody) -> list[int]:
    """For each line of the variant, a line of the reference, counted from 0.

    The pairing has the most likeness in all, less `JUMP` each time it does not go on to the next line.
    """
    likeness = line_likeness(reference, variant)
    likeness[np.diag_indices(min(likeness.shape))] += SAME_POSITION
    # Each cell becomes the best total from that pair of lines to the variant's end.
    for line in range(len(likeness) - 2, -1, -1):
        later = likeness[line + 1]
        likeness[line] += np.maximum(np.append(later[1:], -np.inf), later.max() - JUMP)
    paired = [-1]
    for totals in likeness:
        paired.append(int(np.argmax(totals + JUMP * (np.arange(len(totals)) == paired[-1] + 1))))
    return paired[1:]
