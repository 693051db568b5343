"""Which proposals the curators have already answered, though the melodies in them may differ a little now."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from similarity.models import Kind, Proposal, Review


class EarlierAnswers:
    def __init__(self, reviews: Iterable[Review]) -> None:
        self._of_melody: defaultdict[str, list[_Answer]] = defaultdict(list)
        for review in reviews:
            answer = _Answer(review)
            for melody in answer.all:
                self._of_melody[melody].append(answer)

    def has_answered(self, proposal: Proposal) -> bool:
        answers = {answer for melody in proposal.melodies for answer in self._of_melody.get(melody, ())}
        return any(answer.covers(proposal) for answer in answers)


class _Answer:
    def __init__(self, review: Review) -> None:
        self.kind, self.accepted = review.kind, review.accepted
        self.sides = set(review.melodies), set(review.others)
        self.all = self.sides[0] | self.sides[1]

    def covers(self, proposal: Proposal) -> bool:
        ours, theirs = proposal.melodies, proposal.others
        if proposal.kind == Kind.NEW:
            return (self.kind, self.accepted) == (Kind.NEW, False) and _mostly(ours, self.all)
        keeps_together = self.accepted != (self.kind == Kind.SPLIT)
        if proposal.kind == Kind.SPLIT:
            if not keeps_together:
                return False
            if self.accepted:
                return _mostly(ours, self.all) and _mostly(theirs, self.all)
        elif keeps_together:
            return False
        first, second = self.sides
        return any(_mostly(ours, a) and _mostly(theirs, b) for a, b in ((first, second), (second, first)))


def _mostly(melodies: Collection[str], among: set[str]) -> bool:
    return 2 * sum(melody in among for melody in melodies) > len(melodies)
