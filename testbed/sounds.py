"""Constructed recordings."""

import wave
from io import BytesIO

import numpy as np


def tones(pitches=(440, 660), seconds=1.0, rate=8000):
    """A WAV file with a sine of each frequency in turn, each for so many seconds."""
    time, file = np.arange(round(seconds * rate)) / rate, BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        for pitch in pitches:
            sound.writeframes((12000 * np.sin(2 * np.pi * pitch * time)).astype("<i2").tobytes())
    return file.getvalue()
