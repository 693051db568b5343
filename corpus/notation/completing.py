"""Adding to a stored melody what its file says beyond it, without changing its content hash."""

from collections.abc import Iterable

from msgspec.structs import replace

from corpus.notation import storage
from corpus.notation.melody import Melody

SIGNS_LEFT_OUT = (
    "Remark",
    "Left out by an earlier release: quarter tones, an additive meter, a count of repeats or a jump.",
)


def with_lines_of(stored: Melody, read: Melody) -> Melody:
    return replace(read, line_starts=stored.line_starts, lines_proposed=stored.lines_proposed)


def is_reading_of(stored: Melody, read: Melody) -> bool:
    """Whether the file gives the stored music, apart from its lines and what format 1 could not hold."""
    lined = with_lines_of(stored, read)
    return storage.digest(stored) in (storage.digest(lined), storage.format_1_digest(lined))


def completed(stored: Melody, readings: Iterable[Melody]) -> Melody:
    """`readings` are of its file, in the encodings that may have been used. The first that fits is taken.

    Where this release reads other notes in the file, only its texts are taken.
    """
    best, best_fit = stored, (False, False, False)
    for read in readings:
        fit = is_reading_of(stored, read), read.title == stored.title, _has_texts_of(stored, read)
        if fit > best_fit and any(fit[:2]):
            best, best_fit = read, fit
        if all(fit):
            break
    if best is stored:
        return stored
    names = {name for name, _ in best.metadata}
    kept = [fact for fact in stored.metadata if fact[0] not in names and fact[0] != "Remark"]
    if not best_fit[0]:
        facts = [fact for fact in best.metadata if fact[0] != "Remark"]
        remarks = [fact for fact in stored.metadata if fact[0] == "Remark"]
        return replace(stored, metadata=(*facts, *kept, *remarks))
    lacks_signs = storage.digest(with_lines_of(stored, best)) != storage.digest(stored)
    events = [replace(own, verses=new.verses) for own, new in zip(stored.events, best.events, strict=True)]
    return replace(
        stored,
        events=tuple(events),
        metadata=(*best.metadata, *kept, *[SIGNS_LEFT_OUT] * lacks_signs),
        barring_guessed=best.barring_guessed,
    )


def _has_texts_of(stored: Melody, read: Melody) -> bool:
    """Whether the letters that depend on the encoding are read alike."""
    texts = " ".join(text for _, text in read.metadata)
    return all(text in texts for name, text in stored.metadata if name != "Remark" and not text.isascii())
