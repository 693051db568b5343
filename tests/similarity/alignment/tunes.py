"""Constructed melodies: random tunes, and variants of them with some notes changed."""

import random

from corpus.notation.readers.kern import read

SCALE = ["G", "A", "B", "c", "d", "e", "f", "g", "a", "b", "cc", "dd", "ee"]
BARS = ["4 4 4 4", "4 8 8 4 4", "2 4 4", "4. 8 4 4", "8 8 8 8 2"]


def tune(seed, variant=0, lines=4):
    """Kern for a random walk. Each `variant` above 0 moves about one note in eight by a step."""
    walk, changes = random.Random(seed), random.Random(f"{seed}-{variant}")
    tokens, degree = ["**kern", "*M4/4"], 6
    for _ in range(lines):
        line = []
        for _ in range(2):
            line.append("=")
            for value in walk.choice(BARS).split():
                degree = min(max(degree + walk.choice([-3, -2, -1, -1, 0, 1, 1, 2, 3]), 1), len(SCALE) - 2)
                moved = changes.choice([-1, 1]) if variant and changes.random() < 0.125 else 0
                line.append(value + SCALE[degree + moved])
        tokens += ["=", "{" + line[1], *line[2:-1], line[-1] + "}"]
    return "\n".join([*tokens, "==", "*-", ""])


def melody(seed, variant=0, lines=4):
    return read(tune(seed, variant, lines))


def plain(notes):
    """One line in free meter, from kern tokens."""
    return read("\n".join(["**kern", *notes.split(), "*-", ""]))
