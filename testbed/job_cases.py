"""A small site, and how each kind of job is asked for on it. The ratings are simulated.

A case is named after its kind of job, with what sets it apart after a colon.
Its job is the last that it queues.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from io import BytesIO
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch
from uuid import uuid4
from zipfile import ZipFile

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django_tasks_db.models import DBTaskResult
from PIL import Image

from annotations.measures.hybrids import Recipe
from annotations.measures.scores import round_scores, scoring_of
from annotations.models import Round
from annotations.publication.orders import queue_publication
from annotations.rating.saving import Edit, save_answers, submit
from annotations.rating.worksheet import Worksheet
from annotations.results.ahead import queue_results
from annotations.results.selection import Selection, closed_source
from annotations.rounds import drafts, stages
from annotations.rounds.steps import take_step
from annotations.scheme import Scheme
from corpus.attachments.media_files import prepare_media
from corpus.attachments.operations import attach
from corpus.fields import jobs as field_jobs
from corpus.fields.operations import create_field, set_values
from corpus.history import undoing
from corpus.history.entries import newest_step
from corpus.importing.kinds import kinds
from corpus.importing.melodies import import_melodies
from corpus.importing.uploads import start_upload
from corpus.melodies.recovery import start_recovery
from corpus.models import Field, HistoryEntry, MelodyRecord, Norm, Unrecovered
from corpus.notation.sources import find_sources, zip_sources
from corpus.tabular.labels import read_labels
from groundwork.derived.editions import DECLARED
from groundwork.derived.heavy import HEAVY
from groundwork.derived.values import Stored
from groundwork.files.downloads import make_download
from groundwork.jobs import enqueue
from groundwork.jobs.tasks import JOBS
from groundwork.models import DerivedValue, HeavyValue
from groundwork.roles import CURATOR, RATER, RESEARCHER
from similarity.search.index import search_index
from testbed.shared_data import shared_data
from testbed.sounds import tones
from tunekin.accounts.mail import request_reset
from tunekin.accounts.people import add_person

import_module(settings.ROOT_URLCONF)  # which declares every job

IN_A_NORM = 5
SCHEME = Scheme(per_line=("rhythm", "contour"), whole=("contour", "motifs"))
# So low that a small site leaves work to every kind of job, and that a job has several batches.
_LIMITS = {
    "annotations.results.sizes.LARGE": 1,
    "annotations.rounds.readiness.LARGE": 1,
    "corpus.fields.jobs.MOST_VALUES_AT_ONCE": 0,
    "corpus.history.undoing.MOST_STEPS_AT_ONCE": 0,
    "corpus.melodies.preparing.BATCH_FILES": 3,
    "corpus.melodies.recovery.BATCH": 8,
    "similarity.search.index_building.SECONDS_BETWEEN_SAVES": 0,
}


def build_site() -> None:
    """Three norms and the unsorted melodies of a fourth, a closed round, an open one, a draft and a file."""
    labels = read_labels(shared_data("volk2008/labels.csv").read_bytes())
    norms = sorted({label.norm for label in labels.values()})
    by_reference = sorted(labels, key=lambda melody: not labels[melody].reference)
    members = [
        [melody for melody in by_reference if labels[melody].norm == norm][:IN_A_NORM] for norm in norms
    ]
    files = [shared_data(f"volk2008/krn/{melody}.krn") for own in members for melody in own]
    import_melodies(find_sources(files), {melody: labels[melody] for own in members[1:] for melody in own})
    for limit, value in _LIMITS.items():
        patch(limit, value).start()
    search_index.refresh()
    by = add_person("Curator", [CURATOR, RESEARCHER], "curator@example.org", by=None)
    *raters, _ = [add_person(f"Simulated rater {n}", [RATER], by=None) for n in range(1, 5)]
    for name in "Closed", "Open", "Draft":
        draft = drafts.save_draft(
            Round(), name=name, scheme=SCHEME, norms=Norm.objects.all(), raters=raters, by=by
        )
        drafts.propose_comparisons(draft.pk)
        if name != "Draft":
            stages.open_round(draft, by=by)
    chance = Random(0)
    for rater in raters:
        for work in rater.assignments.order_by("pk")[: 1 + _round("Closed").comparisons.count()]:
            edits = [Edit(uuid4(), str(item), chance.choice("012")) for item in Worksheet(work).missing]
            save_answers(work.pk, edits, by=rater)
            submit(work.pk, by=rater)
    stages.close_round(_round("Closed"), by=by)
    round_scores.refresh(_round("Closed"))
    set_values(_melodies(), {create_field("Sung in", "text", by=by)[0]: "1950"}, by=by)
    prepare_media(_attach("first.wav", tones(seconds=2)))


def _curator() -> User:
    return User.objects.get(username="Curator")


def _round(name: str) -> Round:
    return Round.objects.get(name=name)


def _melodies() -> list[str]:
    return list(MelodyRecord.objects.order_by("pk").values_list("pk", flat=True))


def _attach(name: str, content: bytes) -> str:
    return attach(MelodyRecord.objects.earliest("pk"), ContentFile(content, name), by=_curator())[0].media_id


def _scan() -> bytes:
    page = Image.frombytes("L", (300, 300), Random(0).randbytes(300 * 300))
    page.save(file := BytesIO(), "PDF", save_all=True, append_images=[page.rotate(90)])
    return file.getvalue()


def _new_melodies() -> list[Path]:
    known = _melodies()
    return [path for path in sorted(shared_data("volk2008/krn").iterdir()) if path.stem not in known][:4]


def _upload_melodies(*, dry_run: bool = False) -> None:
    paths = _new_melodies()
    with ZipFile(packed := BytesIO(), "w") as archive:
        archive.writestr("labels.csv", "melody,norm\n" + "".join(f"{path.stem},New\n" for path in paths))
        for number, path in enumerate(paths):
            archive.write(path, path.name)
            archive.writestr(f"{path.stem}.wav", tones((300 + number, 500), seconds=1))
    start_upload([ContentFile(packed.getvalue(), "songs.zip")], dry_run=dry_run, by=_curator())


def _upload_table(kind: str, text: str, **how: Any) -> None:
    table = ContentFile(text.format(*_melodies()).encode(), "table.csv")
    start_upload([table], kind=kind, **how, by=_curator())


def _upload_motifs() -> None:
    rows = shared_data("mtc-ann/MTC-ANN-motifs.csv").read_text("utf-8").splitlines()[:3]
    import_melodies(find_sources([shared_data(f"mtc-ann/krn/{rows[1].split(',')[1]}.krn")]))
    _upload_table("motifs", "\n".join(rows))


def _import_more() -> None:
    import_melodies(find_sources(_new_melodies()))


def _undo_an_import() -> None:
    _import_more()
    undoing.queue_undo_if_long(HistoryEntry.objects.latest("pk"), by=_curator(), next_url="")


def _choose_references() -> None:
    Norm.objects.update(reference=None)
    drafts.queue_references(_round("Draft"), by=_curator())


def _pair_lines() -> None:
    _round("Draft").comparisons.all().delete()
    drafts.queue_comparisons(_round("Draft"), by=_curator())


def _confirm_lines() -> None:
    tune = f"X:1\nM:4/4\nL:1/4\nK:C\n{'CDEF|GAG2|FEDE|C4|' * 4}\n".encode()
    labels = read_labels(f"melody,norm\ntyped,{Norm.objects.earliest('pk').name}\n".encode())
    with ZipFile(packed := BytesIO(), "w") as archive:
        archive.writestr("typed.abc", tune)
    import_melodies(zip_sources("typed.zip", packed), labels)
    take_step(_round("Draft"), "confirm", by=_curator())


def _replace_a_rater() -> None:
    leaving, rater = (User.objects.get(username=f"Simulated rater {n}").pk for n in (1, 4))
    take_step(_round("Open"), "raters", rater=rater, leaving=leaving, by=_curator())


def _recover() -> None:
    Unrecovered.objects.bulk_create(Unrecovered(record_id=melody) for melody in _melodies())
    start_recovery()


def _start_stored(declaration: Stored[Any], outdate: Callable[[], object] = lambda: None) -> None:
    outdate()
    DBTaskResult.objects.all().delete()  # or an equal job may be waiting
    DerivedValue.objects.filter(name=declaration.name).delete()
    declaration.start(*([] if declaration.of is None else [declaration.of.earliest("pk")]))


def _start_heavy(name: str, subject: Callable[[], Any], *others: Any) -> None:
    HEAVY[name].start(subject(), *others)
    HeavyValue.objects.all().delete()


def _ratings() -> Selection:
    return Selection(closed_source())


def _scores() -> Any:
    return scoring_of(_round("Closed"))


_HEAVY_ARGUMENTS: dict[str, tuple[Any, ...]] = {
    "readiness of a draft": (lambda: _round("Draft").pk,),
    "round outline": (lambda: _round("Closed").pk, None),
    "ratings": (closed_source,),
    "contents of ratings": (_ratings,),
    "result table": (_ratings, "agreement"),
    "results page": (_ratings, "results"),
    "items of a kind": (_ratings, "disputed", ""),
    "disputed passages": (_ratings,),
    "correlations": (_scores,),
    "charts of correlations": (_scores, "contour_line", "align"),
    "what hybrids can use": (_scores,),
    "fitted hybrid": (_scores, Recipe(("contour_line",), ("align",))),
}
CASES: dict[str, Callable[[], object]] = {
    **{name: partial(_start_stored, one) for name, one in DECLARED.items() if isinstance(one, Stored)},
    **{name: partial(_start_heavy, name, *arguments) for name, arguments in _HEAVY_ARGUMENTS.items()},
    "search index": partial(_start_stored, search_index, _import_more),
    "import_upload: melodies": _upload_melodies,
    "import_upload: a preview": partial(_upload_melodies, dry_run=True),
    "import_upload: ratings": partial(
        _upload_table, "ratings", "reference,variant,rater,value\n{0},{1},P1,2\n", settings={"scale": "0..2"}
    ),
    "import_upload: motifs": _upload_motifs,
    "import_upload: pairs": lambda: _upload_table(
        "pairs", "reference,variant\n{1},{2}\n", into=_round("Draft").pk
    ),
    "prepare_media: a recording": lambda: _attach("second.wav", tones((220, 330), seconds=3)),
    "prepare_media: a scan": lambda: _attach("scan.pdf", _scan()),
    "recover": _recover,
    "edit field": lambda: field_jobs.queue_edit_if_long(
        _melodies(), Field.objects.get(name="Sung in"), "1960", seen=newest_step(), by=_curator()
    ),
    "change field": lambda: field_jobs.queue_change_if_long(
        Field.objects.get(name="Sung in"), type_name="date", seen=newest_step(), by=_curator()
    ),
    "undo_as_job": _undo_an_import,
    "propose_references": _choose_references,
    "propose_comparisons": _pair_lines,
    "engrave_comparisons": lambda: stages.open_round(_round("Draft"), by=_curator()),
    "take_step: opening": lambda: take_step(_round("Draft"), "open", by=_curator()),
    "take_step: confirming lines": _confirm_lines,
    "take_step: changing raters": _replace_a_rater,
    "prepare_results": lambda: queue_results(_round("Closed")),
    "make_download": lambda: enqueue(
        make_download, "/results/exchange/?download=ratings.csv", _curator().pk, title="Making a download"
    ),
    "make_publication": lambda: queue_publication(
        [_round("Closed")], real_names=False, comments=True, by=_curator()
    ),
    "send_reset": lambda: request_reset("Curator"),
}


def kinds_without_a_case() -> list[str]:
    """Of the product's jobs, its kinds of import and its `stored` and `heavy` declarations."""

    def module(name: str) -> str:
        return getattr(HEAVY.get(name) or DECLARED.get(name), "compute", JOBS[name]).__module__

    wanted = {name for name in JOBS if not module(name).startswith("test")}
    wanted |= {f"import_upload: {kind}" for kind in kinds}
    return sorted(wanted - CASES.keys() - {name.partition(":")[0] for name in CASES})
