"""Which versions of the site's melodies the files of an import are about."""

import re
from collections.abc import Iterator

from django.contrib.auth.models import User
from msgspec import structs

from annotations.models import Comparison, Round
from annotations.rating.answers import form_pattern
from annotations.statistics.companions import Pair
from annotations.statistics.filed_rounds import FiledRound
from corpus.melodies.preparing import Tune
from corpus.melodies.storing import add_versions, locking_collection, prepare_one
from corpus.models import MelodyVersion, Norm
from corpus.notation import storage
from corpus.notation.melody import Melody
from groundwork.tables.errors import PROBLEMS_SHOWN, TableError
from groundwork.tables.names import name_key
from groundwork.wording import some_of


class Versions:
    """Those of one round. Raises `TableError` if the site lacks one, or the round does not fit them.

    A row that names no version takes the one that other rows of the round name, or else the current one.
    """

    def __init__(self, filed: FiledRound, by: User | None) -> None:
        self.filed = filed
        wanted = {
            side for pair, hashes in filed.hashes.items() for side in zip(pair[1:3], hashes, strict=True)
        }
        wanted |= {(row.melody, row.version) for row in filed.described}
        named = {melody: digest for melody, digest in sorted(wanted) if digest}
        self.assumed = {melody for melody, _ in wanted} - named.keys()
        stored = MelodyVersion.objects.filter(
            record__in={melody for melody, _ in wanted}, record__removed=False
        )
        self._found: dict[tuple[str, str], MelodyVersion] = {}
        for version in stored.select_related("record").order_by("number"):
            melody = version.record_id
            self._found[melody, version.digest] = version
            if named.get(melody) == version.digest or (
                melody in self.assumed and version.pk == version.record.current_id
            ):
                self._found[melody, ""] = version
        known = {melody for melody, _ in self._found}
        self._former = _add_former_readings({side for side in wanted - self._found.keys() if side[1]}, by)
        for version in self._former:
            self._found[version.record_id, version.digest] = version
            self._found.setdefault((version.record_id, ""), version)
        problems = [
            f"{melody} was rated in a version that is not here ({digest or named[melody]}): "
            "its notes or lines differ."
            if melody in known
            else f"There is no melody {melody}. Import the melodies first."
            for melody, digest in sorted(wanted - self._found.keys())
        ]
        if problems := list(dict.fromkeys(problems or self._misfits())):
            raise TableError.listing(problems)

    def of(self, melody: str, digest: str) -> MelodyVersion:
        return self._found[melody, digest]

    def sides(self, pair: Pair) -> tuple[MelodyVersion, MelodyVersion]:
        """The reference and the variant."""
        reference, variant = self.filed.hashes[pair]
        return self.of(pair[1], reference), self.of(pair[2], variant)

    def warnings(self, earlier: Round | None) -> Iterator[str]:
        """What may be a mistake. `earlier` is the import that this one takes the place of."""
        current = [self.of(melody, "") for melody in sorted(self.assumed)]
        if earlier:
            rated = Comparison.objects.filter(round=earlier).values_list(
                "reference__record", "reference__digest", "variant__record", "variant__digest"
            )
            before = dict(side for row in rated for side in (row[:2], row[2:]))
            yield from _listed(
                "These melodies have changed since the round was last imported. The file names no versions, "
                "so it is taken to be about them as they are now",
                [v.record_id for v in current if before.get(v.record_id, v.digest) != v.digest],
            )
        yield from _listed(
            "These melodies were rated as an earlier release read them: in the lines that it proposed, or "
            "with fewer of their signs. That is stored as another version, for these ratings",
            [version.record_id for version in self._former],
        )
        if self.filed.scheme.per_line:
            yield from _listed(
                "The lines of these melodies are only proposed, and may not be those that the raters saw",
                [version.record_id for version in current if version.lines_proposed],
            )
        yield from _listed(
            "These forms do not have one letter for each line",
            [
                f"{row.form} for {row.melody}"
                for row in self.filed.described
                if row.form
                and not re.fullmatch(form_pattern(self.of(row.melody, row.version).line_count), row.form)
            ],
        )
        norms = set(Norm.objects.values_list("name", flat=True))
        alike = {name_key(name): name for name in norms}
        yield from _listed(
            "These norms look like norms of this site, but are kept apart from them",
            [
                f"“{name}” (“{alike[name_key(name)]}”)"
                for name in sorted({pair[0] for pair in self.filed.hashes if pair[0]} - norms)
                if name_key(name) in alike
            ],
        )

    def _misfits(self) -> Iterator[str]:
        for (pair, rater, _), work in self.filed.work.items():
            sides = self.sides(pair)
            for variant_line, (reference_line, place) in work.pairing.items():
                for version, line in zip(sides, (reference_line, variant_line), strict=True):
                    if line > version.line_count:
                        melody, lines = version.record_id, version.line_count
                        yield f"Row {place} rates line {line} of {melody}, which has {lines}."
            for link in work.links:
                for version, (first, last) in zip(sides, (link.notes[:2], link.notes[2:]), strict=True):
                    if not first <= last < version.note_count:
                        yield (
                            f"{rater}’s motif “{link.name}” is on the notes {first} to {last} of "
                            f"{version.record_id}, which has the notes 0 to {version.note_count - 1}."
                        )
        described = set()
        for row in self.filed.described:
            if (key := (row.rater, self.of(row.melody, row.version).pk)) in described:
                yield f"{row.rater} describes {row.melody} twice: with its version, and without."
            described.add(key)


def _add_former_readings(missing: set[tuple[str, str]], by: User | None) -> list[MelodyVersion]:
    """A file can be read more fully now than where it was rated, or get other lines, and so another hash."""
    if not missing:
        return []
    tunes = {}
    stored = MelodyVersion.objects.filter(record__in={melody for melody, _ in missing}, record__removed=False)
    for version in stored.order_by("record", "number"):
        for former in _former_readings(version.melody):
            if (key := (version.record_id, storage.digest(former))) in missing:
                tunes[key] = Tune(
                    version.record_id, version.source_id, version.tune, former, version.encoding
                )
    with locking_collection(None):  # also for a researcher, since no melody changes
        return add_versions(list(map(prepare_one, tunes.values())), by=by)


def _former_readings(melody: Melody) -> list[Melody]:
    from corpus.notation.lines.proposal import propose_short_lines_too

    plain = storage.as_format_1(melody)
    return [structs.replace(propose_short_lines_too(plain), lines_proposed=False), plain]


def _listed(sentence: str, things: list[str]) -> list[str]:
    return [f"{sentence}: {some_of(things, PROBLEMS_SHOWN)}."] if things else []
