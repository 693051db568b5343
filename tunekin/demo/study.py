"""Setting up the demo's study, with the operations that the pages use."""

from collections.abc import Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from random import Random
from uuid import uuid4

from django.contrib.auth.models import User
from django.db.models import Count, Max, Min

from annotations.discussion.consensus import record_consensus
from annotations.models import Rating, Round
from annotations.rating.answers import Item, items_of
from annotations.rating.saving import Edit, assignments_of, save_answers, submit
from annotations.rounds.drafts import confirm_proposed_lines, propose_comparisons, save_draft
from annotations.rounds.stages import close_round, open_round
from annotations.scheme import PRESETS
from corpus.fields.operations import create_field
from corpus.importing.kinds import Run
from corpus.importing.melodies import import_files, import_melodies
from corpus.melodies.storing import locking_collection
from corpus.models import Acceptance, MelodyRecord, Norm
from corpus.notation.sources import Source, find_sources
from corpus.tabular.labels import read_labels
from groundwork.roles import CURATOR, RATER, ROLES
from groundwork.tables.writing import to_csv
from tunekin.accounts.people import add_person
from tunekin.demo import ballads
from tunekin.demo.listening import open_listening_study
from tunekin.demo.raters import RATERS, SimulatedRater, form_of, mode_of, shared_motif

FOLDER = Path(__file__).parent
FIRST_FIELDS = {"Region": "text", "Ballad number": "number"}  # the list of melodies shows these
BALLAD_NORMS_RATED = 2
# As in the report, the raters agree better in the second stage.
NOISE_BY_STAGE = {"Stage 1, simulated": 0.13, "Stage 2, simulated": 0.07}


def build_study() -> None:
    """One transaction, so an interrupted start leaves nothing half made."""
    with locking_collection(by=None):
        if User.objects.exists():
            return
        visitors = {role: add_person(f"Demo {role.lower()}", [role], by=None) for role in ROLES}
        curator = visitors[CURATOR]
        simulated = {add_person(rater.name, [RATER], by=None): rater for rater in RATERS}
        tunes = _import_tunes()
        rated = [*tunes, *_import_ballads()[:BALLAD_NORMS_RATED]]
        for name, noise in NOISE_BY_STAGE.items():
            round_ = _open(name, "Volk 2008", rated, list(simulated), curator)
            for person, rater in simulated.items():
                _simulate(round_, person, rater, noise)
            close_round(round_, by=curator)
            _discuss(round_, next(iter(simulated)))
        # Two colleagues have finished, so closing one of these sets the visitor's ratings in the tables.
        colleagues = list(simulated)[:2]
        for preset in PRESETS:
            round_ = _open(f"Try it: {preset}", preset, tunes, [visitors[RATER], *colleagues], curator)
            for person in colleagues:
                _simulate(round_, person, simulated[person], min(NOISE_BY_STAGE.values()))
        open_listening_study(tunes, curator)


def _import_tunes() -> list[Norm]:
    for name, type_name in FIRST_FIELDS.items():
        create_field(name, type_name, by=None)
    import_melodies(find_sources([FOLDER / "tunes"]), read_labels((FOLDER / "labels.csv").read_bytes()))
    _import_catalogue((FOLDER / "catalogue.csv").read_bytes())
    return list(Norm.objects.all())


def _import_ballads() -> list[Norm]:
    """Returns their norms, largest first."""
    import_melodies(ballads.ballad_sources())
    records = MelodyRecord.objects.filter(pk__startswith=ballads.PREFIX).select_related("current")
    melodies = {record.pk: record.current.melody for record in records}
    import_melodies([], ballads.sure_norms(melodies))
    _import_catalogue(to_csv(ballads.catalogue(melodies)))
    norms = Norm.objects.filter(reference__pk__startswith=ballads.PREFIX)
    Acceptance.objects.bulk_create(Acceptance(norm=norm) for norm in norms)
    return list(norms.alias(size=Count("melodies")).order_by("-size", "name"))


def _import_catalogue(data: bytes) -> None:
    import_files([Source("catalogue.csv", partial(BytesIO, data))], Run(description="catalogue.csv"))


def _open(name: str, preset: str, norms: Sequence[Norm], raters: Sequence[User], by: User) -> Round:
    round_ = save_draft(Round(), name=name, scheme=PRESETS[preset], norms=norms, raters=raters, by=by)
    confirm_proposed_lines(round_, by=by)
    propose_comparisons(round_.pk)
    open_round(round_, by=by)
    return round_


def _simulate(round_: Round, person: User, rater: SimulatedRater, noise: float) -> None:
    described = set()
    for assignment in assignments_of(person).filter(comparison__round=round_).order_by("comparison"):
        reference, variant = assignment.comparison.reference, assignment.comparison.variant
        chance = Random(f"{round_.name} {rater.name} {variant.record_id}")
        answers = {
            str(item): rater.rate(item, reference.melody, variant.melody, noise, chance)
            for item in items_of(round_.scheme, assignment.pairing)
        }
        answers["motif:1"] = shared_motif(reference.melody, variant.melody)
        for side, version in ("reference", reference), ("variant", variant):
            if version not in described:
                described.add(version)
                answers |= {
                    f"{side}_form": "".join(form_of(version.melody)),
                    f"{side}_mode": mode_of(version.melody),
                }
        save_answers(assignment.pk, [Edit(uuid4(), *answer) for answer in answers.items()], by=person)
        submit(assignment.pk, by=person)


def _discuss(round_: Round, person: User) -> None:
    """Settle on 1 wherever one rater gave 0 and another 2."""
    ratings = Rating.objects.filter(assignment__comparison__round=round_)
    items = ratings.values_list("assignment__comparison", *Item._fields).alias(
        low=Min("value"), high=Max("value")
    )
    comparisons = round_.comparisons.in_bulk()
    for pk, *item in items.filter(low="0", high="2"):
        record_consensus(
            comparisons[pk], Item(*item), "1", "A simulated consensus.", seen=("", ""), by=person
        )
