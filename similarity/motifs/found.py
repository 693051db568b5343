"""A norm's characteristic motifs, which a job finds when they are first asked for.

Pages and the API read them through `annotations.motifs.characteristic`, which keeps them from raters.
"""

import zlib
from typing import NamedTuple

from msgspec import msgpack

from corpus.melodies.derived import PerVersion, music
from corpus.melodies.engraving import staves_of
from corpus.melodies.records import unarchived
from corpus.models import MelodyVersion, Norm
from groundwork.derived import stored
from groundwork.jobs import report_progress
from similarity.aligned.alignments import stored_alignment
from similarity.characteristic.motif import Motif, Occurrence
from similarity.characteristic.notes import describe
from similarity.models import MotifNotes

MOTIF_NOTES = PerVersion("motif notes", version=1, table=MotifNotes, compute=describe, at_import=True)


class Holders(NamedTuple):
    """A motif's occurrences, and the version of each melody that they are in."""

    occurrences: list[Occurrence]
    versions: dict[str, int]


class NormMotifs(NamedTuple):
    motifs: list[Motif]  # the best first
    members: dict[str, int]  # with their versions
    others: int
    packed: list[bytes]  # each motif's `Holders` outside the norm, which can be many and are seldom wanted

    def holders(self, place: int, *, inside: bool) -> Holders:
        if inside:
            return Holders(self.motifs[place].occurrences, self.members)
        return msgpack.decode(zlib.decompress(self.packed[place]), type=Holders)


def _member_ids(norm: Norm) -> list[str]:
    return sorted(unarchived().filter(norm=norm).values_list("pk", flat=True))


@stored(
    "characteristic motifs",
    version=1,
    follows=[MOTIF_NOTES, stored_alignment],
    title="Finding the motifs of “{}”",
    of=Norm.objects.all(),
    depends_on=lambda norm: (music(), _member_ids(norm)),
    frame="annotations/motifs/characteristic_frame.html",
)
def motifs_of(norm: Norm) -> NormMotifs:
    from similarity.characteristic.finding import find_motifs  # Numba is slow to import
    from similarity.characteristic.matching import occurrences_of

    versions, described = _collection()
    members = {melody: versions[melody] for melody in _member_ids(norm) if melody in versions}
    report_progress(0, 1, "Comparing the norm's figures with the collection")
    own = MelodyVersion.objects.in_bulk(members.values())
    found = find_motifs(described, dict.fromkeys(members, "norm"), lambda melody: own[members[melody]].melody)
    motifs = found.get("norm", [])
    others = {melody: notes for melody, notes in described.items() if melody not in members}
    packed = [
        zlib.compress(msgpack.encode(Holders(held, {one.melody: versions[one.melody] for one in held})), 1)
        for held in occurrences_of([motif.figure for motif in motifs], others)
    ]
    # So that the page finds the examples engraved.
    staves_of([(own[members[motif.example.melody]], 0) for motif in motifs])
    return NormMotifs(motifs, members, len(others), packed)


def _collection() -> tuple[dict[str, int], dict[str, bytes]]:
    """Each melody's version, and its described notes. Those that no import has stored are stored now."""
    versions = dict(unarchived().values_list("pk", "current_id"))
    notes = {pk: bytes(value) for pk, value in MOTIF_NOTES.current().values_list("pk", "value").iterator()}
    missing, done = [pk for pk in versions.values() if pk not in notes], 0
    for values in MOTIF_NOTES.fill(missing):
        notes |= values
        report_progress(done := done + len(values), len(missing), "Reading the collection, only this once")
    return versions, {melody: notes[pk] for melody, pk in versions.items() if pk in notes}
