"""What the features say about a norm, set against the rest of the collection."""

import csv
import re
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from django.contrib.auth.models import User
from django.db.models import Count
from django.urls import reverse

from corpus.melodies.derived import sorting
from corpus.melodies.records import unarchived
from corpus.melodies.search import search_norms
from corpus.models import Norm
from groundwork.derived import derived, stored
from groundwork.errors import refusing
from groundwork.jobs import report_progress
from groundwork.models import Job
from groundwork.roles import CURATOR, RESEARCHER, require
from groundwork.text import tidy_name
from similarity.features.discrimination import Contrast, Histogram, contrasts
from similarity.features.subsets import Subset, best_subset
from similarity.site_features.groups import FeatureTable, most_telling
from similarity.site_features.values import FEATURES, load_features

_LONGEST_SEARCH = 2000


class SizedNorm(NamedTuple):
    pk: int
    name: str
    size: int


def norm_sizes(search: str) -> list[tuple[int, int]]:
    """The id and size of each norm that is found. The largest, which say most, are first.

    Commas separate several searches, unless they are in quotation marks, or a name holds the whole text.
    """
    norms, search = Norm.objects.order_by(), tidy_name(search[:_LONGEST_SEARCH])
    if "," in search and (whole := norms.filter(name__unaccent__icontains=search)).exists():
        searches = [whole]
    else:
        parts = next(csv.reader([re.sub("[“”„]", '"', search)], skipinitialspace=True))
        searches = [search_norms(norms, part) for part in parts if part.strip()]
    if not searches:
        return _all_sizes()
    found = set(reduce(or_, searches).values_list("pk", flat=True))
    return [size for size in _all_sizes() if size[0] in found]


@derived(sorting)
def _all_sizes() -> list[tuple[int, int]]:
    sizes = unarchived().filter(norm__isnull=False).values("norm_id").annotate(size=Count("*"))
    return list(sizes.order_by("-size", "norm_id").values_list("norm_id", "size"))


def named(sizes: Iterable[tuple[int, int]]) -> list[SizedNorm]:
    size_of = dict(list(sizes))
    names = dict(Norm.objects.filter(pk__in=size_of).order_by().values_list("pk", "name"))
    return [SizedNorm(pk, names[pk], size) for pk, size in size_of.items() if pk in names]


def contrast_norms(histograms: Sequence[Histogram], norms: Sequence[int]) -> list[Contrast]:
    """A contrast for each feature, with a row for each of these norms' ids, in their order."""
    numbers = {pk: number for number, pk in enumerate(norms)}
    members = unarchived().filter(norm__in=list(numbers))
    norm_of = dict(members.values_list("pk", "norm_id"))
    matrix = load_features(members)
    # A melody that joined between the two queries goes into a spare row.
    norm = np.array(
        [numbers.get(norm_of.get(melody, 0), len(norms)) for melody in matrix.melodies], dtype=int
    )
    return [
        Contrast(contrast.histogram, contrast.norm[:-1])
        for contrast in contrasts(histograms, matrix, norm, len(norms) + 1)
    ]


def telling_features(norm: Norm, count: int | None = 8) -> FeatureTable:
    return most_telling(lambda name: reverse("feature-histograms", args=[norm.pk, name]), count, norm=norm)


def start_subset_search(norm: Norm, *, by: User) -> Job:
    require(by, CURATOR, RESEARCHER)
    return norm_subset.start(norm, by=by, next_url=reverse("norm-features", args=[norm.pk]))


def _versions_in(norm: Norm) -> tuple[int, ...]:
    return tuple(unarchived().filter(norm=norm).order_by("pk").values_list("current_id", flat=True))


@stored(
    "best subset",
    version=1,
    follows=[FEATURES],
    title="Finding the best features for {}",
    of=Norm.objects.all(),
    depends_on=_versions_in,
)
def norm_subset(norm: Norm) -> Subset:
    members = set(unarchived().filter(norm=norm).values_list("pk", flat=True))
    with refusing(ValueError):
        return best_subset(load_features(unarchived()), members, progress=report_progress)
