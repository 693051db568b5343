"""Choosing a draft's pairs in a large collection: samples, all pairs, the draft's page, and the limit."""

import argparse
import resource
import time
from collections.abc import Callable
from functools import partial

from benchmarks.harness import scratch_site, seconds


def measure(melodies: int, selected: int) -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    from annotations.models import Round
    from annotations.rounds.choosing import add_source
    from annotations.rounds.drafts import propose_comparisons
    from annotations.rounds.selections import MelodySelection
    from benchmarks.site.collection import import_collection
    from corpus.models import MelodyRecord
    from groundwork.errors import Refused
    from groundwork.roles import CURATOR, set_roles

    set_roles(curator := User.objects.create_user("Curator"), [CURATOR])
    import_collection(melodies, by=curator)
    (client := Client(SERVER_NAME="localhost")).force_login(curator)
    everything = MelodySelection(everything=True)
    some = MelodySelection(melodies=list(MelodyRecord.objects.values_list("pk", flat=True)[:selected]))

    def timed(name: str, work: Callable[[], object]) -> None:
        took = seconds(work, 1, time.perf_counter)
        print(f"{name}: {took:.2f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB so far")

    for kind, selection, number, measures in [
        ("unrelated", everything, 100, []),
        ("spread", everything, 100, []),
        ("disagreement", everything, 100, ["align", "optiP"]),
        ("all", some, 0, []),
    ]:
        draft = Round.objects.create(name=kind, per_line=[], whole=["overall"], scale_range="1..7")
        add_source(draft, kind, selection, number=number, measures=measures, by=curator)
        timed(kind, partial(propose_comparisons, draft.pk))
        bands = draft.pair_sources.get().drawn_from.get("drawn", "")
        print(f"  {draft.comparisons.count():,} pairs {bands}")
    timed("the last draft's page", lambda: print(" ", client.get(f"/rounds/{draft.pk}/").status_code))

    def ask_for_all() -> None:
        try:
            print(" ", add_source(Round.objects.get(name="spread"), "all", everything, by=curator).done)
        except Refused as refusal:
            print(" ", refusal)

    timed("asking for all pairs of the collection", ask_for_all)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--melodies", type=int, default=18_000)
    parser.add_argument("--selected", type=int, default=200, help="melodies of which all pairs are made")
    arguments = parser.parse_args()
    with scratch_site():
        measure(arguments.melodies, arguments.selected)


if __name__ == "__main__":
    main()
