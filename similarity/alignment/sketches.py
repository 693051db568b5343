"""A short vector for each melody, whose products pick out the pairs worth aligning in a large collection."""

import numpy as np

from similarity.alignment.kernel import CHANNELS, HALF, LENGTH, PITCH, UNIT
from similarity.alignment.tracks import EncodedMelodies

SIZE = 192
_SAMPLE = 4000
_DAMPED = 60  # the main directions of variation, which tell styles apart more than tunes


def _sums(notes: np.ndarray) -> np.ndarray:
    """Sums over the notes of: channels by pitch, channels by earlier channels, the contour, the opening."""
    length, channels = notes[:, [LENGTH]] / 16, notes[:, CHANNELS:] * (4.8 / UNIT)
    height = notes[:, [PITCH]] - np.average(notes[:, PITCH], weights=length[:, 0])
    pitch = np.hstack([np.cos(height * [0.2, 0.45, 0.9]), np.sin(height * [0.2, 0.45, 0.9])])
    time = np.cumsum(length, axis=0) - length
    parts = [
        pitch.T @ channels,
        channels[2:].T @ channels[:-2],
        (length * np.cos(np.pi * time / length.sum() * np.arange(16))).T @ pitch,
        (length * np.exp(-(((time - np.arange(0, 30, 2)) / 2) ** 2))).T
        @ np.hstack([pitch, channels[:, HALF:]]),
    ]
    return np.concatenate([part.ravel() / (np.linalg.norm(part) + 1e-9) for part in parts])


def make_sketches(encoded: EncodedMelodies) -> np.ndarray:
    """Unit vectors, in the principal directions of a sample of these melodies."""
    sample = np.array(
        [_sums(encoded[melody]) for melody in range(0, len(encoded), len(encoded) // _SAMPLE + 1)]
    )
    mean = sample.mean(0)
    variance, directions = np.linalg.eigh((sample - mean).T @ (sample - mean))
    spread = np.sqrt(variance.clip(1e-9))
    projection = (directions / (spread + spread[-_DAMPED]))[:, -SIZE:]
    sketches = np.empty((len(encoded), SIZE), np.float32)
    for melody in range(len(encoded)):
        sketch = (_sums(encoded[melody]) - mean) @ projection
        sketches[melody] = sketch / (np.linalg.norm(sketch) + 1e-9)
    return sketches
