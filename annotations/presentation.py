"""How a round presents its melodies. The defaults are those of the 2008 report's design."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Presentation:
    """What is not shown is never sent to the browser."""

    notation: bool = True
    sound: bool = True
    titles: bool = True
    ids: bool = True
    norm: bool = True
    tempo: int | None = None  # quarter notes a minute; None leaves it to the rater
    free_transposition: bool = True  # otherwise the variant stays as the comparison has it
    most_plays: int | None = None  # of each melody, in one trial
    balanced_sides: bool = False  # the variant comes first for half of the raters
    recordings: bool = False  # the sound is that of the melodies' recordings
    synthesised: bool = True  # otherwise it is only that
