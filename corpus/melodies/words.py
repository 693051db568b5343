"""Text as it is searched: without case, accents or punctuation."""

import re
from unicodedata import normalize

from corpus.notation.melody import Melody
from corpus.notation.verses import sung_text, verse_count
from groundwork.text import query_words

_ACCENTS = re.compile("[\u0300-\u036f]")
APOSTROPHE = "['’‘ʼ`´′]"  # it does not part words, so that "dont" finds "Don't"
_SEPARATORS = re.compile(r"\W+")
# Letters that Unicode does not take apart.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ʼ": ""})


def without_apostrophes(text: str) -> str:
    return re.sub(APOSTROPHE, "", text)


def in_plain_letters(text: str) -> str:
    """In lower case, without accents or apostrophes."""
    text = without_apostrophes(text)
    if not text.isascii():
        text = _ACCENTS.sub("", normalize("NFKD", text)).casefold().translate(_PLAIN)
    return text.lower()


def fold(text: str) -> str:
    return _SEPARATORS.sub(" ", in_plain_letters(text)).strip()


def lyrics_of(melody: Melody) -> str:
    """The words of all the verses under the notes."""
    return sung_text(melody.events, *range(verse_count(melody)))


def words_of(melody_id: str, melody: Melody) -> str:
    return fold(" ".join([melody_id, melody.title, lyrics_of(melody), *(v for _, v in melody.metadata)]))


def search_terms(query: str) -> list[str]:
    return list(filter(None, map(fold, query_words(query))))
