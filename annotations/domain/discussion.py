"""Discussing a closed round: the passages on which raters differ, and the group's consensus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from annotations.answers import MAX_COMMENT, Item
from annotations.models import Comparison, Consensus, Rating, Round
from annotations.scheme import VALUES
from annotations.statistics import items
from annotations.statistics.file import CELLS
from annotations.statistics.ratings import Integers, Mask, Ratings
from annotations.statistics.scored import passage_key
from corpus.errors import Refused
from corpus.roles import CURATOR, RESEARCHER, roles_of
from corpus.tabular.table import Table


def open_to_discussion(person: User) -> QuerySet[Round]:
    """Closed rounds: all of them for curators and researchers, and for a rater those they took part in."""
    closed = Round.objects.closed()
    if roles_of(person) & {CURATOR, RESEARCHER}:
        return closed
    return closed.filter(pk__in=person.assignments.values("comparison__round"))


@dataclass(frozen=True)
class Passages:
    """Items grouped by what they are about, a pair of lines or of whole melodies. It can be paged."""

    ratings: Ratings
    chosen: Integers
    place: Integers  # of each chosen item's passage

    @classmethod
    def of(cls, ratings: Ratings, which: Mask, *, worst_first: bool = True) -> "Passages":
        chosen = items.worst_first(ratings, which) if worst_first else np.flatnonzero(which)
        found = ratings.items
        keys = passage_key(found.comparison, found.reference_line, found.variant_line)
        _, first, passage = np.unique(keys[chosen], return_index=True, return_inverse=True)
        return cls(ratings, chosen, np.argsort(np.argsort(first))[passage] if worst_first else passage)

    def __len__(self) -> int:
        return int(self.place.max(initial=-1)) + 1

    def __getitem__(self, places: slice) -> list[list[items.ItemValues]]:
        return [
            list(items.describe(self.ratings, self.chosen[self.place == place]))
            for place in range(len(self))[places]
        ]


@transaction.atomic
def record_consensus(
    comparison: Comparison, item: Item, value: str, note: str, *, seen: Sequence[str], by: User
) -> None:
    """An empty value takes the consensus back. `seen` is the value and note that the person was shown."""
    if not open_to_discussion(by).filter(pk=comparison.round_id).exists():
        raise Refused("A consensus is recorded once the round is closed, by those who took part in it.")
    where = item._asdict()
    if not Rating.objects.disclosed().filter(assignment__comparison=comparison, **where).exists():
        raise Refused(f"Nobody rated the {item.label} in this comparison.")
    allowed = VALUES if item.reference_line or not item.variant_line else VALUES[-1:]
    if (value or note) and value not in allowed:
        raise Refused(f"Choose the consensus on the {item.label}: {', '.join(allowed)}.")
    if len(note) > MAX_COMMENT or "\0" in note:
        raise Refused(f"A note is plain text of at most {MAX_COMMENT:,} characters.")
    Comparison.objects.select_for_update(no_key=True).get(pk=comparison.pk)
    recorded = comparison.consensus.filter(**where)
    present = recorded.values_list("value", "note").first() or ("", "")
    if present not in (tuple(seen), (value, note)):
        raise Refused(
            f"Someone else has just changed the consensus on the {item.label}, and theirs was kept."
        )
    if value:
        recorded.update_or_create(
            comparison=comparison, **where, defaults={"value": value, "note": note, "recorded_by": by}
        )
    else:
        recorded.delete()


def consensus_table(rounds: Iterable[Round]) -> Table:
    about = {
        "round": "comparison__round__name",
        "norm": "comparison__norm_name",
        "reference": "comparison__reference__record",
        "variant": "comparison__variant__record",
        **{field: field for field in Item._fields},
    }
    recorded = Consensus.objects.filter(comparison__round__in=rounds).order_by(*about.values())
    rows = recorded.values_list(*about.values(), "value", "note")
    return Table(
        [*about, "consensus", "note"], [(*row, CELLS[v], note) for *row, v, note in rows], "Consensus"
    )
