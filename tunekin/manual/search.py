"""Finding words in the manual. It reads the Markdown as it is, since rendering every page takes too long."""

import re
from collections.abc import Iterator
from functools import cache
from math import log
from typing import NamedTuple

from tunekin.manual.contents import Entry, anchor_for, contents

MOST_WORDS = 8
EXCERPT = 220  # characters

_HEADING_OR_CODE = re.compile(r"^(?:```.*?^```|#+ ([^\n]*))", re.MULTILINE | re.DOTALL)
_MARKUP = re.compile(r"\]\([^)]*\)|```\w*|\|[-:|]+\||[\[`*]|!\[")
_ENDING = re.compile(r"(?<=\w{3})(ies|ings?|ed|es|[esy])$")
_QUESTION_WORDS = {"a", "an", "can", "do", "does", "how", "i", "is", "my", "of", "the", "to", "what", "where"}


class Section(NamedTuple):
    page: Entry
    heading: str
    anchor: str
    markdown: str
    lowered: str


class Hit(NamedTuple):
    section: Section
    excerpt: list[str]  # every second piece is a word that was found


def search(query: str, limit: int) -> list[Hit]:
    """The sections that have all the words, in any form that begins alike. The best come first."""
    words = list(dict.fromkeys(re.findall(r"\w+", query.lower())))
    telling = [word for word in words if word not in _QUESTION_WORDS] or words
    stems = [_ENDING.sub("", word) for word in telling[:MOST_WORDS]]
    if not stems:
        return []
    scored = [(score, section) for section in _sections() if (score := _score(section, stems))]
    scored.sort(key=lambda one: -one[0])
    return [Hit(section, _excerpt(section, stems)) for _, section in scored[:limit]]


def _score(section: Section, stems: list[str]) -> float:
    """A word counts most in the heading, and the guide comes before the reference."""
    heading, title = section.heading.lower(), section.page.title.lower()
    score = 0.0
    for stem in stems:
        if not (
            times := 20 * _count(stem, heading) + 3 * _count(stem, title) + _count(stem, section.lowered)
        ):
            return 0
        score += log(1 + times)
    return score * (2 if section.page.is_guide else 1)


def _count(stem: str, text: str) -> int:
    return len(re.findall(rf"{stem}(?<![^\W_]{stem})", text)) if stem in text else 0


def _excerpt(section: Section, stems: list[str]) -> list[str]:
    """From the sentence that has the most of the words."""
    text = re.sub(r"(\s*\|\s*)+", " · ", " ".join(_MARKUP.sub("", section.markdown).split())).strip(" ·")
    sentences = re.split(r"(?<=[.?·]) ", text)
    counts = [sum(_count(stem, sentence.lower()) > 0 for stem in stems) for sentence in sentences]
    text = " ".join(sentences[counts.index(max(counts)) :])
    if len(text) > EXCERPT:
        text = text[:EXCERPT].rpartition(" ")[0] + " …"
    return re.split(rf"(?i)(?<![^\W_])((?:{'|'.join(stems)})\w*)", text)


@cache
def _sections() -> list[Section]:
    return [section for page in contents().values() for section in _sections_of(page)]


def _sections_of(page: Entry) -> Iterator[Section]:
    text = page.file.read_text("utf-8")
    found = [match for match in _HEADING_OR_CODE.finditer(text) if match[1]]
    if not found:
        yield _section(page, page.title, "", text)
    anchors: list[str] = []
    for match, end in zip(found, [*(match.start() for match in found[1:]), None], strict=False):
        anchors.append(anchor_for(match[1], anchors))
        yield _section(page, _MARKUP.sub("", match[1]), anchors[-1], text[match.end() : end])


def _section(page: Entry, heading: str, anchor: str, markdown: str) -> Section:
    return Section(page, heading, anchor, markdown, re.sub(r"\]\([^)]*\)", "", markdown).lower())
