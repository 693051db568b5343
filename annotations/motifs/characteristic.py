"""Who may see a norm's characteristic motifs, and how they meet the motifs that people marked."""

from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404

from annotations.models import Round
from annotations.motifs.occurrences import Occurrence, occurrences_in
from corpus.models import Norm
from similarity.characteristic.motif import name_of
from similarity.motifs.found import NormMotifs, motifs_of

SHARED_NOTES = 2  # from which two occurrences count as lying in the same place


class Marked(NamedTuple):
    """A motif that people marked."""

    example: Occurrence
    melodies: int
    meets: list[str]  # the characteristic motifs that lie on at least half of its occurrences


def why_hidden(person: User) -> str:
    """They are hidden from a rater of any open round, whatever their other roles. Empty for anyone else."""
    if name := person.rounds.filter(status=Round.Status.OPEN).values_list("name", flat=True).first():
        return (
            f"You are a rater in the open round “{name}”. Motifs that Tunekin found could sway your ratings, "
            "so they are hidden from you until it is closed."
        )
    return ""


def characteristic_of(norm: Norm, *, by: User) -> NormMotifs:
    if why := why_hidden(by):
        raise PermissionDenied(why)
    return motifs_of(norm)


def place_of(name: str, found: NormMotifs) -> int:
    places = {name_of(place): place for place in range(len(found.motifs))}
    if name.upper() not in places:
        raise Http404(f"This norm has no motif {name}. Its motifs are found anew when the melodies change.")
    return places[name.upper()]


def marked_beside(norm: Norm, found: NormMotifs) -> list[Marked]:
    """The most widespread first. Notes that were marked in an earlier version of a melody meet nothing."""
    spans = defaultdict(list)
    for place, motif in enumerate(found.motifs):
        for melody, first, last, _ in motif.occurrences:
            spans[found.members[melody]].append((place, first, last))
    occurrences = sorted(
        occurrences_in(norm), key=lambda one: (one[:3], one.melody != norm.reference_id, one)
    )
    marked = []
    for _, group in groupby(occurrences, lambda one: one[:3]):
        own, met = list(group), Counter[int]()
        for one in own:
            met.update(
                {
                    place
                    for place, first, last in spans[one.version]
                    if min(last, one.last) - max(first, one.first) + 1 >= SHARED_NOTES
                }
            )
        meets = [name_of(place) for place in sorted(met) if 2 * met[place] >= len(own)]
        marked.append(Marked(own[0], len({one.melody for one in own}), meets))
    return sorted(marked, key=lambda one: -one.melodies)
