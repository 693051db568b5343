"""Applying a labels file. What a curator or an earlier file chose stays, unless it is to be replaced."""

from collections.abc import Mapping

from django.db import connection
from django.db.models import F

from corpus.domain.norms import MAX_NAME_LENGTH, tidy_name
from corpus.domain.outcomes import Outcome, Result
from corpus.models import MelodyRecord, Norm
from corpus.tabular.labels import Label


def apply_labels(labels: Mapping[str, Label], *, replace: bool) -> list[Outcome]:
    """Call it inside `changing_collection`. A label that says what is already so has no outcome."""
    names = _as_spelled_here({label.norm for label in labels.values()})
    labels = {melody_id: label._replace(norm=names[label.norm]) for melody_id, label in labels.items()}
    return _apply_norms(labels, replace) + _apply_references(labels, replace)


def _as_spelled_here(names: set[str]) -> dict[str, str]:
    """As on the pages, a name in another letter case means the norm that the collection has."""
    known = {name.lower(): name for name in Norm.objects.values_list("name", flat=True)}
    return {name: known.get(tidy_name(name).lower(), tidy_name(name)) for name in names}


def _apply_norms(labels: Mapping[str, Label], replace: bool) -> list[Outcome]:
    rows = MelodyRecord.objects.values_list("pk", "norm__name", "norm_chosen")
    places = {pk: (norm or "", chosen) for pk, norm, chosen in rows.iterator(10_000) if pk in labels}
    outcomes, moves = [], {}
    for melody_id, label in labels.items():
        if melody_id not in places:
            outcomes.append(Outcome(Result.UNKNOWN, melody_id, "", "No melody has this id."))
            continue
        (present, chosen), wanted = places[melody_id], label.norm
        if present == wanted:
            continue
        if len(wanted) > MAX_NAME_LENGTH:
            result, detail = Result.REFUSED, f"Its norm's name is longer than {MAX_NAME_LENGTH} characters."
        elif (present or chosen) and not replace:
            result = Result.CONFLICT
            detail = f"The labels put it in {_named(wanted)}, but a curator put it in {_named(present)}."
        else:
            result, detail = Result.LABELLED, f"Now in {_named(wanted)}."
            moves[melody_id] = wanted
        outcomes.append(Outcome(result, melody_id, "", detail))
    if moves:
        _move(moves)
    return outcomes


def _move(moves: Mapping[str, str]) -> None:
    norms = dict(Norm.objects.values_list("name", "pk"))
    missing = sorted(set(moves.values()) - {"", *norms})
    norms |= {norm.name: norm.pk for norm in Norm.objects.bulk_create(Norm(name=name) for name in missing)}
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {MelodyRecord._meta.db_table} SET norm_id = move.norm"
            " FROM unnest(%s::text[], %s::bigint[]) AS move (melody, norm) WHERE id = move.melody",
            [list(moves), [norms.get(name) for name in moves.values()]],
        )
    Norm.objects.exclude(reference=None).exclude(reference__norm=F("pk")).update(reference=None)


def _apply_references(labels: Mapping[str, Label], replace: bool) -> list[Outcome]:
    wanted = [melody_id for melody_id, label in labels.items() if label.reference]
    outcomes, changed = [], []
    for record in MelodyRecord.objects.filter(pk__in=wanted).select_related("norm").order_by("pk"):
        norm = record.norm
        if not norm or norm.name != labels[record.pk].norm or norm.reference_id == record.pk:
            continue
        claim = f"The labels make it the reference of {_named(norm.name)}"
        if record.archived:
            result, detail = Result.CONFLICT, f"{claim}, but it is archived."
        elif norm.reference_id and not replace:
            result, detail = Result.CONFLICT, f"{claim}, but a curator chose {norm.reference_id}."
        else:
            result, detail = Result.LABELLED, f"Now the reference of {_named(norm.name)}."
            norm.reference_id = record.pk
            changed.append(norm)
        outcomes.append(Outcome(result, record.pk, "", detail))
    Norm.objects.bulk_update(changed, ["reference"], batch_size=200)
    return outcomes


def _named(norm: str) -> str:
    return f"“{norm}”" if norm else "no norm"
