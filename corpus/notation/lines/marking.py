"""Keeps proposed lines proposed, and a guessed barring guessed, when a melody is saved and read again.

No format can mark a line or a bar as a guess, so a saved file says it in a note among its metadata.
"""

from msgspec.structs import replace

from corpus.notation.melody import Melody

_PROPOSED = ("Notes", "The lines were proposed by Tunekin. Delete this note if you have checked them.")
_GUESSED = ("Notes", "The barring was guessed by Tunekin. Delete this note if you have checked it.")


def saved_metadata(melody: Melody) -> tuple[tuple[str, str], ...]:
    return (*melody.metadata, *[_PROPOSED] * melody.lines_proposed, *[_GUESSED] * melody.barring_guessed)


def settle_lines(melody: Melody, one_line: int = 0) -> Melody:
    """What a reader gave, with lines proposed if it has none. Up to `one_line` notes stay one line."""
    unmarked = melody.lines_proposed
    if _PROPOSED in melody.metadata:
        metadata = tuple(fact for fact in melody.metadata if fact != _PROPOSED)
        melody = replace(melody, metadata=metadata, lines_proposed=True)
    if _GUESSED in melody.metadata:
        metadata = tuple(fact for fact in melody.metadata if fact != _GUESSED)
        melody = replace(melody, metadata=metadata, barring_guessed=True)
    if not unmarked or len(melody) <= one_line:
        return melody
    from corpus.notation.lines.proposal import propose_lines  # NumPy is slow to import

    return propose_lines(melody)
