"""Which melody each tune of a file is.

The first time, the Nth tune of a book gets the id `name-N`. After that a tune is recognised by its music and
its title, so it keeps its id when tunes are inserted, deleted or moved, or when it is corrected.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import count, pairwise
from pathlib import PurePosixPath
from unicodedata import normalize

from corpus.importing.stored_melodies import Stored, Version
from corpus.melodies.preparing import Prepared
from corpus.models import MelodyVersion
from corpus.notation import storage
from corpus.notation.reading import READERS

# The share of its intervals that a corrected tune must keep, under the same title and under another.
SAME_TITLE, OTHER_TITLE = 0.6, 0.85
_NEAR = 10  # how many changed tunes before and after it a corrected tune is looked for
_OPENING = 300  # how many notes are compared

Key = Callable[[Prepared | Version, str], Hashable]
# From the surest sign to the weakest. Each is given a tune, or a stored version, with its title.
_SIGNS: Sequence[Key] = (
    lambda tune, title: (tune.sha256, tune.place),
    lambda tune, title: (tune.digest, title),
    lambda tune, title: (tune.fingerprint, title),
    lambda tune, title: tune.digest,
    lambda tune, title: tune.fingerprint,
)


def earlier_tunes(
    name: str, extension: str, namesakes: Sequence[Stored], id_of: Callable[[str], str]
) -> list[Stored]:
    """Those that came from a file of this name and format. `book-2.krn` is no tune of `book.krn`."""
    books = {version.sha256 for stored in namesakes for version in stored.versions if version.place}

    def is_from_book(stored: Stored, version: Version) -> bool:
        file = PurePosixPath(normalize("NFC", version.file))
        if READERS.get(file.suffix.lower()) != READERS[extension.lower()]:
            return False
        if id_of(file.stem) in (stored.id, stored.id.rpartition("-")[0]):
            return id_of(file.stem) == name
        # The same bytes were first imported under another name.
        return stored.id == name or version.sha256 in books

    return [stored for stored in namesakes if any(is_from_book(stored, v) for v in stored.versions)]


def identify(
    name: str,
    tunes: Sequence[Prepared],
    is_book: bool,
    earlier: Sequence[Stored],
    is_used: Callable[[str], bool],
) -> list[str]:
    """The id of each tune. A new tune never gets that of an `earlier` one."""
    if not is_book and [stored.id for stored in earlier] in ([], [name]):
        return [name]
    # Release 0.1.0 stored a tune twice when its file became a book: as `name` and as `name-1`.
    earlier = sorted(earlier, key=lambda s: ((s.id == name) == is_book, s.current.place, s.id))
    ids = _recognise(tunes, earlier)
    held = {stored.id for stored in earlier}
    for index, tune in enumerate(tunes):
        if index not in ids and (own := f"{name}-{tune.place + 1}" if is_book else name) not in held:
            ids[index] = own
    held |= set(ids.values())
    last = max((int(melody_id.rpartition("-")[2]) for melody_id in held - {name}), default=1)
    fresh = (f"{name}-{number}" for number in count(last + 1) if not is_used(f"{name}-{number}"))
    return [ids.get(index) or next(fresh) for index in range(len(tunes))]


def _recognise(tunes: Sequence[Prepared], earlier: Sequence[Stored]) -> dict[int, str]:
    """The ids of the tunes that are among the earlier ones, by index."""
    ids: dict[int, str] = {}
    left = {stored.id: stored for stored in earlier}

    def pair(keys: Iterable[tuple[Hashable, str]], key_of: Key) -> None:
        waiting: defaultdict[Hashable, deque[str]] = defaultdict(deque)
        for key, melody_id in keys:
            waiting[key].append(melody_id)
        for index, tune in enumerate(tunes):
            candidates = waiting.get(key_of(tune, tune.title))
            while candidates and index not in ids:
                if stored := left.pop(candidates.popleft(), None):
                    ids[index] = stored.id

    for sign in _SIGNS:
        pair([(sign(s.current, s.title), s.id) for s in left.values()], sign)
    for sign in _SIGNS:
        pair([(sign(v, s.title), s.id) for s in left.values() for v in s.versions], sign)
    old, new = Counter(s.title for s in earlier), Counter(tune.title for tune in tunes)
    unique = [(s.title, s.id) for s in left.values() if s.title and old[s.title] == new[s.title] == 1]
    pair(unique, lambda tune, title: title)

    changed = {index: tune for index, tune in enumerate(tunes) if index not in ids}
    for _, index, melody_id in sorted(_resemblances(changed, list(left.values()))):
        if index not in ids and melody_id in left:
            ids[index] = left.pop(melody_id).id
    return ids


def _resemblances(
    tunes: Mapping[int, Prepared], earlier: Sequence[Stored]
) -> Iterator[tuple[float, int, str]]:
    """The pairs that may be one tune, corrected, each after the share in which they differ."""
    if not tunes:
        return
    stored = MelodyVersion.objects.filter(pk__in=[s.current.pk for s in earlier[: len(tunes) + _NEAR]])
    intervals = {melody_id: _intervals(music) for melody_id, music in stored.values_list("record", "music")}
    for position, (index, tune) in enumerate(tunes.items()):
        if near := earlier[max(position - _NEAR, 0) : position + _NEAR + 1]:
            matcher = SequenceMatcher(None, [], _intervals(tune.music), autojunk=False)
            for other in near:
                matcher.set_seq1(intervals[other.id])
                least = SAME_TITLE if other.title == tune.title else OTHER_TITLE
                if matcher.quick_ratio() >= least and (ratio := matcher.ratio()) >= least:
                    yield 1 - ratio, index, other.id


def _intervals(music: bytes | memoryview) -> list[int]:
    return [after - before for before, after in pairwise(storage.decode(music).notes.midi[:_OPENING])]
