from corpus.models import MelodyRecord
from similarity.discovery.job import proposed_norms
from similarity.discovery.listing import waiting
from similarity.search.index import search_index
from tests.factories import make_melody
from tests.similarity.alignment.tunes import tune

SIZES = {"ash": 4, "birch": 3, "cedar": 2, "lone": 1}


def make_unsorted(sizes=SIZES):
    for seed, (name, size) in enumerate(sizes.items(), 1):
        for variant in range(size):
            make_melody(f"{name}-{variant}", tune(seed, variant))
    search_index.refresh()
    return proposed()


def proposed(kind="new"):
    """Runs the job, and gives the ids of the proposals by the name of their tune."""
    proposed_norms.refresh()
    return {one.melodies[0].split("-")[0]: one.pk for one in waiting().filter(kind=kind)}


def sorted_melodies():
    return dict(MelodyRecord.objects.exclude(norm=None).values_list("pk", "norm__name"))
