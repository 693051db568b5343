"""The norms that the queue offers for an unclassified melody."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from corpus.models import MelodyRecord, Norm
from similarity.sorting.decisions import rejections

if TYPE_CHECKING:
    from similarity.search.relatives import NormSuggestion

MOST_OFFERED = 3
WORTH_OFFERING = 0.01  # the confidence that any suggestion but the first needs
_CONSIDERED = 12


class Offer(NamedTuple):
    norms: "list[NormSuggestion]"  # the likeliest first, without those that were rejected
    no_norm: float  # the chance that no norm fits but, perhaps, a rejected one
    rejected: list[Norm]

    @property
    def confidence(self) -> float:
        return self.norms[0].confidence if self.norms else 0

    @property
    def none_fits(self) -> bool:
        return self.no_norm > self.confidence or not self.norms


def offers_for(records: Sequence[MelodyRecord]) -> list[Offer]:
    """A rejection does not raise the confidence in the other norms: only these figures are calibrated."""
    from similarity.search.relatives import suggest_norms

    rejected: dict[str, set[int]] = {record.pk: set() for record in records}
    for melody, norms in rejections().filter(record__in=records).values_list("record", "norms"):
        rejected[melody].update(norms)
    offers = []
    for record, suggestions in zip(records, suggest_norms(records, limit=_CONSIDERED), strict=True):
        out = [one for one in suggestions.norms if one.norm.pk in rejected[record.pk]]
        left = [one for one in suggestions.norms if one not in out][:MOST_OFFERED]
        left[1:] = [one for one in left[1:] if one.confidence >= WORTH_OFFERING]
        no_norm = suggestions.no_norm + sum(one.confidence for one in out)
        offers.append(Offer(left, no_norm, [one.norm for one in out]))
    return offers
