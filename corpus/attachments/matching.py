"""Which melody a file of an import belongs to, going by its name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from corpus.notation.reading import tidy_id
from corpus.notation.sources import Source
from groundwork.errors import Refused
from groundwork.tables.names import name_key
from groundwork.wording import listed

_SEPARATOR = re.compile(r"[-_ .,(\[]")
_NUMBERED = re.compile(r"[-_]\d+$")


class Match(NamedTuple):
    melody: str
    how: str  # a sentence, unless the file is simply named after the melody


class Matcher:
    def __init__(self, ids: Iterable[str], id_of: Callable[[str], str]) -> None:
        """`id_of` gives the site's id for one as the files of this import write it."""
        self.id_of, self.alike = id_of, defaultdict[str, set[str]](set)
        for melody_id in ids:
            self.alike[name_key(melody_id)].add(melody_id)
        self.series = {key[: found.start()] for key in self.alike if (found := _NUMBERED.search(key))}

    def match(self, source: Source) -> Match | None:
        """The whole name, or else its longest start that a separator ends, or else the name of its folder."""
        stem = tidy_id(PurePosixPath(source.name).stem)
        starts = [stem[: found.start()] for found in reversed(list(_SEPARATOR.finditer(stem)))]
        # Where there is a melody book-2, book-3 is the id of another, and no third page of the melody book.
        starts = [start for start in starts if not self._is_a_sibling(start, stem)]
        folder = tidy_id(PurePosixPath(source.name).parent.name) if source.inner else ""
        ways = [(stem, ""), *((start, "Its name starts with the id.") for start in starts)]
        ways += [(folder, "Its folder is named after the melody.")]
        found = [Match(melody, how) for name, how in ways if name and (melody := self._melody(name))]
        # In a folder named 12, the file 1.jpg is a first page, and no scan of the melody 1.
        by_folder = found and found[-1].how == ways[-1][1]
        if by_folder and found[0].melody != found[-1].melody:
            raise Refused(f"Its name says {found[0].melody}, and its folder {found[-1].melody}. Rename it.")
        return found[0] if found else None

    def _is_a_sibling(self, start: str, stem: str) -> bool:
        return bool(_NUMBERED.fullmatch(stem, len(start))) and name_key(self.id_of(start)) in self.series

    def _melody(self, name: str) -> str | None:
        wanted = self.id_of(name)
        alike = self.alike.get(name_key(wanted), set())
        if wanted in alike:
            return wanted
        if len(alike) > 1:
            raise Refused(f"Its name fits {listed(alike, 'melodies')}. Spell it exactly as one of them.")
        return next(iter(alike), None)
