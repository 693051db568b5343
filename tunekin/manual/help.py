"""The part of the manual that each page's Help link leads to. An empty part is the contents."""

from collections.abc import Callable
from typing import Any

# By the subject whose folder holds the page's view.
SUBJECTS = {
    "annotations.discussion": "guide/rating#discuss-the-differences",
    "annotations.exchange": "guide/publishing",
    "annotations.measures": "guide/measures#compare-measures-with-the-ratings",
    "annotations.motifs": "guide/relatives#look-at-motifs",
    "annotations.participants": "guide/listening-study",
    "annotations.publication": "guide/publishing#publish-a-study",
    "annotations.rating": "guide/rating",
    "annotations.recordings": "reference/recordings#in-a-round",
    "annotations.results": "guide/results#see-how-well-the-raters-agree",
    "annotations.rounds": "guide/rounds",
    "corpus.attachments": "guide/melodies#attach-recordings-and-scans",
    "corpus.collections": "guide/importing#credit-the-source",
    "corpus.fields": "guide/melodies#edit-fields",
    "corpus.history": "guide/norms#undo-a-change",
    "corpus.importing": "guide/importing",
    "corpus.melodies": "guide/melodies",
    "corpus.norms": "guide/norms",
    "groundwork.derived": "guide/home#wait-for-a-job",
    "groundwork.jobs": "guide/home#wait-for-a-job",
    "similarity.aligned": "guide/relatives#see-a-norms-variants-beneath-each-other",
    "similarity.discovery": "guide/norms#let-tunekin-propose-norms",
    "similarity.map": "guide/norms#sort-on-the-map",
    "similarity.search": "guide/relatives#find-a-melodys-relatives",
    "similarity.site_features": "guide/measures#find-what-sets-a-norm-apart",
    "similarity.sorting": "guide/norms#place-the-remaining-melodies",
    "tunekin.accounts": "guide/account",
    "tunekin.manual": "",
    "tunekin.overview": "guide/home",
}

# By URL name, for the pages that have another part than their subject.
PAGES = {
    "guide/account#if-your-earlier-answers-are-hidden": ["hidden-answers"],
    "guide/account#use-tunekin-from-python-or-r": ["tokens"],
    "guide/importing#read-the-report": ["upload-report"],
    "guide/measures#combine-measures": ["measures-hybrid", "measures-saved-hybrid"],
    "guide/measures#rank-measures-without-ratings": ["measures-ranking"],
    "guide/melodies#check-the-lines": ["melody-lines"],
    "guide/melodies#correct-the-music": ["melody-music", "melody-new"],
    "guide/norms#check-a-norm": ["norm-fit"],
    "guide/people": ["people", "new-person", "person", "new-link", "activate-person"],
    "guide/rating#rate-a-comparison": ["rate"],
    "guide/relatives#search-for-a-fragment": ["fragment-search"],
    "guide/results#check-the-raters": ["results-raters", "closed-round-raters"],
    "guide/results#compare-rounds": ["results-rounds", "closed-rounds", "closed-round"],
    "guide/results#report-a-coefficient": ["results-coefficients"],
    "guide/results#see-which-values-were-given": ["results-distribution", "results-melodies"],
    "guide/rounds#change-the-raters": ["round-raters"],
    "guide/rounds#check-the-draft-and-open-it": ["round-review", "round-preview"],
    "guide/rounds#choose-other-pairs": ["round-pairs", "round-pairs-upload"],
    "guide/rounds#close-the-round": ["round-close"],
    "guide/rounds#make-a-draft": ["round-new", "round-edit"],
    "reference/api": ["api-docs"],
    "reference/measure-list": ["measures-list"],
}
_BY_NAME = {name: part for part, names in PAGES.items() for name in names}


def part_for(url_name: str, view: Callable[..., Any]) -> str | None:
    return _BY_NAME.get(url_name, SUBJECTS.get(subject_of(view)))


def subject_of(view: Callable[..., Any]) -> str:
    return ".".join(view.__module__.split(".")[:2])
