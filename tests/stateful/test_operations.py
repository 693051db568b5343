"""The real operations in random order, checked after each step against a plain model.

For a long run: TUNEKIN_TEST_STEPS=400 TUNEKIN_TEST_RUNS=20 ./run test -s tests/stateful
"""

import os
from collections import Counter
from random import Random

import pytest

from annotations.models import Rating
from tests.stateful.collection import Collection
from tests.stateful.site import Site
from tests.stateful.study import Study

STEPS = int(os.environ.get("TUNEKIN_TEST_STEPS", 150))
RUNS = int(os.environ.get("TUNEKIN_TEST_RUNS", 1))
ON_THE_COLLECTION = {
    "import_melodies": 4,
    "sort": 4,
    "choose_reference": 6,
    "merge": 1,
    "archive": 2,
    "unarchive": 2,
    "undo": 2,
    "undo_earlier": 2,
}
ON_THE_STUDY = {
    "draft": 8,
    "open": 8,
    "change_raters": 6,
    "rate": 8,
    "name_mode": 10,
    "pair": 5,
    "submit": 20,
    "close": 2,
    "set_aside": 1,
    "import_ratings": 2,
    "withdraw": 2,
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(RUNS))
def test_the_site_follows_the_model(transactional_db, seed):
    chance, site = Random(seed), Site()
    collection = Collection(site, chance)
    study, weights = Study(site, chance, collection), ON_THE_COLLECTION | ON_THE_STUDY
    opening = ["import_melodies", "sort", "sort", "choose_reference"]
    reached = Counter()
    for name in [*opening, *chance.choices(list(weights), list(weights.values()), k=STEPS)]:
        logged = len(site.log)
        try:
            if name in ON_THE_COLLECTION:
                collection.run(getattr(collection, name))
            else:
                getattr(study, name)()
            if len(site.log) > logged:
                reached[name] += 1
                study.check_open()
                study.check_blindness()
                study.check_closed()
                for round_ in study.withdrawn:
                    assert Rating.objects.filter(assignment__comparison__round=round_.id).count() == 3
        except BaseException:
            print("\n".join(line[:300] for line in site.log[-12:]))
            raise
    print(f"{reached.total()} operations")
    assert len(reached) >= len(weights) - 2, "The run must reach nearly every operation"
