"""The limits on a melody's texts. They hold when a file is read, and not for what is already stored."""

from corpus.notation.errors import NotationError
from corpus.notation.melody import MAX_TEXT_LENGTH, Melody

MAX_METADATA = 100_000  # characters, in all
# Running text is no field, and real files have more of it than a field may hold.
_PROSE = {
    "Comment",
    "Copyright",
    "History",
    "Licence",
    "Note",
    "Notes",
    "Rights",
    "Text on the page",
    "Words",
}


def check_texts(melody: Melody) -> None:
    _check("The title", melody.title)
    if syllables := [text for e in melody.events if e.lyric or e.verses for text in (e.lyric, *e.verses)]:
        _check("A syllable", max(syllables, key=len))
    for name in melody.voices:
        _check("The name of a voice", name)
    for name, text in melody.metadata:
        if len(name) > MAX_TEXT_LENGTH or len(text) > MAX_TEXT_LENGTH:
            _check("The name of a field", name)
            _check(f"The field “{name[:40]}”", "" if name in _PROSE else text)
    if metadata_size(melody) > MAX_METADATA:
        raise NotationError(f"The fields and comments have more than {MAX_METADATA:,} characters in all.")


def metadata_size(melody: Melody) -> int:
    return sum([len(name) + len(text) for name, text in melody.metadata])


def _check(what: str, text: str) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise NotationError(f"{what} has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}.")
