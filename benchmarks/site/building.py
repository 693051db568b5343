"""Building the timed site by the product's own operations. What is already there is kept."""

import time
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Count

from annotations.models import Publication, Round
from annotations.publication.orders import queue_publication
from annotations.rating.saving import Edit, save_answers
from annotations.rating.worksheet import Worksheet
from benchmarks.site import collection, study
from benchmarks.site.jobs import finish_jobs
from benchmarks.site.recordings import recorded_things
from corpus.collections.operations import create_collection, put_in_collection
from corpus.importing.uploads import start_upload
from corpus.models import Field, HistoryEntry, MelodyCollection, MelodyRecord, Norm, Upload
from groundwork.derived.values import catch_up
from similarity.discovery.job import proposed_norms
from similarity.discovery.listing import waiting_ids
from similarity.map.job import places
from similarity.measures.hybrid import Hybrid
from similarity.measures.simile import OPTIP
from similarity.models import Decision, Kind, SavedHybrid
from similarity.site_measures.hybrids import save_hybrid
from similarity.site_measures.ranking import start_ranking
from similarity.sorting.decisions import decide
from tunekin.accounts.links import Purpose, issue_link
from tunekin.accounts.tokens import create_token
from tunekin.models import ApiToken

MELODIES, RATINGS = 18_000, 50_000


def build_site(times: int) -> None:
    visitor = study.visitor()
    if not Norm.objects.exists():
        _step("importing", lambda: collection.import_collection(MELODIES * times, by=visitor))
    _step("indexing", finish_jobs)
    if not Round.objects.exists():
        _step("simulating the study", lambda: study.build_study(RATINGS * times))
    if not ApiToken.objects.exists():
        _step("furnishing", lambda: _furnish(visitor, MELODIES * times))
    catch_up()
    for declaration in proposed_norms, places:
        if not declaration.is_current():
            declaration.start()
    _step("the remaining jobs", finish_jobs)


def things() -> dict[str, Any]:
    """What the addresses name: the largest norm, and a comparison of eight lines on either side."""
    visitor, other = User.objects.order_by("pk")[:2]
    rounds = Round.objects.in_bulk(field_name="name")
    closed, draft = rounds[study.CLOSED[0]], rounds[study.DRAFT]
    norm, second = draft.norms.annotate(size=Count("melodies")).order_by("-size", "pk")[:2]
    eight = {"comparison__reference__line_count": 8, "comparison__variant__line_count": 8}
    work = visitor.assignments.filter(**eight).order_by("pk")
    assignment, rated = (work.filter(comparison__round=pk)[0] for pk in (rounds[study.OPEN], closed))
    edits = [Edit(uuid4(), str(item), "1") for item in Worksheet(assignment).missing]
    save_answers(assignment.pk, edits, by=visitor)
    upload = Upload.objects.latest("pk")
    return {
        "draft": draft.pk,
        "sample": draft.pair_sources.get_or_create(
            kind="spread", selection={"everything": True}, measures=["align"], pairs=[]
        )[0].pk,
        "pilot_rater": min(rounds[study.IMPORTED].raters.values_list("username", flat=True)),
        "open": rounds[study.OPEN].pk,
        "closed": closed.pk,
        "imported": rounds[study.IMPORTED].pk,
        "publication": Publication.objects.latest("pk").pk,
        "comparison": rated.comparison_id,
        "proposal": draft.comparisons.filter(variant=rated.comparison.variant)[0].pk,
        "assignment": assignment.pk,
        "visitor": visitor.pk,
        "other": other.pk,
        "newcomer": User.objects.get(username="Simulated rater D").pk,
        "hybrid": SavedHybrid.objects.get().pk,
        "norm": norm.pk,
        "norm_name": norm.name,
        "second_norm": second.pk,
        "melody": assignment.comparison.variant.record_id,
        "version": assignment.comparison.variant.number,
        "reference": norm.reference_id,
        "loose": MelodyRecord.objects.filter(norm=None).order_by("pk")[0].pk,
        "collection": MelodyCollection.objects.get().pk,
        "field": Field.objects.all()[0].pk,
        "decision": Decision.objects.get().pk,
        "proposed_norm": waiting_ids(Kind.NEW)[0],
        "entry": HistoryEntry.objects.latest("pk").pk,
        "upload": upload.pk,
        "job": upload.run_id,
        "secret": issue_link(other, Purpose.PASSWORD, by=visitor).split("/")[-2],
        "token": ApiToken.objects.get().pk,
        "feature": "Range",
        "table": "agreement",
        "semitones": 2,
        **recorded_things(visitor),
    }


@transaction.atomic
def _furnish(visitor: User, melodies: int) -> None:
    """What the remaining pages show."""
    songs = create_collection({"name": "Meertens", "rights": "CC BY-NC-SA 3.0"}, by=visitor)[0]
    put_in_collection(
        list(MelodyRecord.objects.exclude(norm=None).values_list("pk", flat=True)), songs, by=visitor
    )
    create_token("Scripts", by=visitor)
    save_hybrid(Hybrid("mix", OPTIP, "A copy of optiP"), by=visitor)
    start_ranking(by=visitor)
    decide(MelodyRecord.objects.filter(norm=None).latest("pk").pk, Decision.Verdict.LEAVE, [], by=visitor)
    closed = list(Round.objects.filter(status=Round.Status.CLOSED))
    queue_publication(closed, real_names=False, comments=True, by=visitor)
    start_upload([collection.collection_zip(melodies)], dry_run=True, by=visitor)


def _step(name: str, work: Callable[[], object]) -> None:
    start = time.perf_counter()
    work()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    print(f"  {name}: {time.perf_counter() - start:.0f} s", flush=True)
