"""Applying a labels file. What a curator or an earlier file chose stays, unless it is to be replaced."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from corpus.history.entries import Aspect, cause_of_reference, causes
from corpus.importing.kinds import Run
from corpus.importing.labels_files import LabelsFile
from corpus.importing.outcomes import Outcome, Result
from corpus.models import HistoryEntry, HistoryStep, MelodyRecord, Norm
from corpus.norms.operations import MAX_NAME_LENGTH, norms_named
from corpus.notation.reading import tidy_id
from corpus.tabular.labels import Label
from groundwork.sql import execute
from groundwork.text import tidy_name


class LabelsPlan(NamedTuple):
    outcomes: list[Outcome]
    moves: dict[str, str]  # the new norm of each melody, by name; empty for none
    references: dict[str, str | None]  # the new reference of each norm


class _Place(NamedTuple):
    norm: str = ""
    chosen: bool = False
    archived: bool = False


def plan_labels(file: LabelsFile, added: Collection[str], run: Run) -> LabelsPlan:
    """Every label gets a row. `added` are the melodies that a dry run has not stored."""
    return _Labelling(file, added, run).plan() if file.labels else LabelsPlan([], {}, {})


def store_labels(plan: LabelsPlan) -> None:
    """Call it inside the `changing_collection` in which the plan was made."""
    if not plan.moves and not plan.references:
        return
    norms = dict(Norm.objects.values_list("name", "pk"))
    missing = sorted(set(plan.moves.values()) - {"", *norms})
    norms |= {norm.name: norm.pk for norm in Norm.objects.bulk_create(Norm(name=name) for name in missing)}
    # First, since a melody can be the reference of only one norm at a time.
    Norm.objects.filter(name__in=plan.references).exclude(reference=None).update(reference=None)
    chosen = {norms[name]: melody_id for name, melody_id in plan.references.items() if melody_id}
    execute(
        f"UPDATE {MelodyRecord._meta.db_table} SET norm_id = move.norm, norm_chosen = false"
        " FROM unnest(%s::text[], %s::bigint[]) AS move (melody, norm) WHERE id = move.melody",
        [list(plan.moves), [norms.get(name) for name in plan.moves.values()]],
    )
    execute(
        f"UPDATE {Norm._meta.db_table} SET reference_id = choice.melody"
        " FROM unnest(%s::bigint[], %s::text[]) AS choice (norm, melody) WHERE id = choice.norm",
        [list(chosen), list(chosen.values())],
    )


class _Labelling:
    def __init__(self, file: LabelsFile, added: Collection[str], run: Run) -> None:
        self.run, self.file = run, file.name
        rows = MelodyRecord.objects.values_list("pk", "norm__name", "norm_chosen", "archived")
        self.places = dict.fromkeys(added, _Place())
        self.places |= {pk: _Place(norm or "", *rest) for pk, norm, *rest in rows.iterator(10_000)}
        self.labels = self._as_spelled_here(file)
        norms = list(Norm.objects.values_list("name", "pk", "reference"))
        self.norm_ids = {name: pk for name, pk, _ in norms}
        self.before: dict[str, str | None] = {name: reference for name, _, reference in norms}
        self.references = dict(self.before)
        self.moves: dict[str, str] = {}

    def _as_spelled_here(self, file: LabelsFile) -> dict[str, Label]:
        """A norm's name means the one that looks like it. Release 0.1.0 took ids that end in a space."""
        written = {label.norm for label in file.labels.values()}
        known = norms_named(written - {""})
        names = {name: known[name].name if name in known else tidy_name(name) for name in written}
        labels, ids = {self.run.id_of(pk): label for pk, label in file.labels.items()}, {}
        if unknown := labels.keys() - self.places.keys():
            ids = {tidy: pk for pk in self.places.keys() - labels.keys() if (tidy := tidy_id(pk)) in unknown}
        return {ids.get(pk, pk): label._replace(norm=names[label.norm]) for pk, label in labels.items()}

    def plan(self) -> LabelsPlan:
        outcomes = [*self._sort(), *self._withdraw_references(), *self._choose_references()]
        reported = {outcome.melody for outcome in outcomes}
        outcomes += [self._agreement(melody_id) for melody_id in self.labels if melody_id not in reported]
        changed = {name: pk for name, pk in self.references.items() if pk != self.before.get(name)}
        return LabelsPlan([*outcomes, *self._losses(changed)], self.moves, changed)

    def _sort(self) -> Iterator[Outcome]:
        places = self.places
        differing = [
            pk for pk, label in self.labels.items() if pk not in places or places[pk].norm != label.norm
        ]
        placed = [pk for pk in differing if pk in places and (places[pk].norm or places[pk].chosen)]
        placed_by = causes(Aspect.PLACE, placed)
        former = _former_names({label.norm for label in self.labels.values()} - self.norm_ids.keys())
        for melody_id in differing:
            if melody_id not in places:
                yield self._row(Result.UNKNOWN, melody_id, "No melody has this id.")
                continue
            (present, chosen, _), wanted = places[melody_id], self.labels[melody_id].norm
            if len(wanted) > MAX_NAME_LENGTH:
                cause = f"Its norm's name is longer than {MAX_NAME_LENGTH} characters."
                yield self._row(Result.REFUSED, melody_id, cause)
                continue
            is_reference = self.before.get(present) == melody_id
            role = "the reference of" if is_reference else "in"
            replaces = f"{melody_id} {role} {_named(present)}" if present or chosen else ""
            if replaces and not self.run.may_replace(replaces):
                who = _who(placed_by.get(melody_id), "a curator" if chosen else "an earlier labels file")
                detail = f"The labels put it in {_named(wanted)}, but {who} put it in {_named(present)}."
                if entry := former.get(wanted):
                    detail = f"The labels put it in {_named(wanted)}, but that name is gone. ({entry})"
                detail += f" It is the reference of {_named(present)}." * is_reference
                yield self.run.conflict(self._row(Result.CONFLICT, melody_id, detail, replaces))
                continue
            self.moves[melody_id] = wanted
            if is_reference:
                self.references[present] = None
            detail = (
                f"Put in {_named(wanted)}{', a new norm' * (wanted not in self.norm_ids and bool(wanted))}."
            )
            detail += f" It was {role} {_named(present)}." * bool(present)
            yield self._row(Result.LABELLED, melody_id, detail, replaces)

    def _withdraw_references(self) -> Iterator[Outcome]:
        denied = {
            x.norm: pk for pk, x in self.labels.items() if x.withdrawn and self.references.get(x.norm) == pk
        }
        chosen_by = cause_of_reference([self.norm_ids[norm] for norm in denied])
        for norm, melody_id in denied.items():
            replaces = f"{melody_id} the reference of {_named(norm)}"
            if self.run.may_replace(replaces):
                self.references[norm] = None
                detail = f"Withdrawn as the reference of {_named(norm)}."
                yield self._row(Result.LABELLED, melody_id, detail, replaces)
            else:
                who = _who(chosen_by.get(self.norm_ids[norm]), "a curator or an earlier labels file")
                detail = f"The labels say that it is not the reference of {_named(norm)}, but {who} chose it."
                yield self.run.conflict(self._row(Result.CONFLICT, melody_id, detail, replaces))

    def _choose_references(self) -> Iterator[Outcome]:
        claims = {
            label.norm: pk
            for pk, label in self.labels.items()
            if label.reference and pk in self.places and self.references.get(label.norm) != pk
        }
        chosen_by = cause_of_reference([self.norm_ids[norm] for norm in claims if self.references.get(norm)])
        for norm, melody_id in claims.items():
            holder, claim = self.references.get(norm), f"The labels make it the reference of {_named(norm)}"
            replaces = f"{holder} the reference of {_named(norm)}" if holder else ""
            if self.places[melody_id].archived:
                yield self._row(Result.CONFLICT, melody_id, f"{claim}, but it is archived.")
            elif holder and not self.run.may_replace(replaces):
                who = _who(chosen_by.get(self.norm_ids[norm]), "a curator or an earlier labels file")
                row = self._row(Result.CONFLICT, melody_id, f"{claim}, but {who} chose {holder}.", replaces)
                yield self.run.conflict(row)
            elif self.moves.get(melody_id, self.places[melody_id].norm) == norm:
                self.references[norm] = melody_id
                instead = f", in place of {self.before[norm]}" if self.before.get(norm) else ""
                detail = f"Made the reference of {_named(norm)}{instead}."
                yield self._row(Result.LABELLED, melody_id, detail, replaces)

    def _agreement(self, melody_id: str) -> Outcome:
        label = self.labels[melody_id]
        if self.references.get(label.norm) != melody_id:
            return self._row(Result.AGREES, melody_id, f"It is in {_named(label.norm)}.")
        advice = "" if label.reference else " To withdraw it, write no under reference."
        return self._row(Result.AGREES, melody_id, f"It is the reference of {_named(label.norm)}.{advice}")

    def _losses(self, changed: dict[str, str | None]) -> Iterator[Outcome]:
        sizes = Counter(
            self.moves.get(pk, place.norm) for pk, place in self.places.items() if not place.archived
        )
        emptied = {norm for pk in self.moves if (norm := self.places[pk].norm) and not sizes[norm]}
        for norm in sorted(emptied):
            yield self._row(Result.WARNING, "", f"{_named(norm)} is left with no melodies.")
        for norm, reference in changed.items():
            if reference is None and norm not in emptied:
                detail = f"{_named(norm)} loses its reference, {self.before[norm]}, and gets no other."
                yield self._row(Result.WARNING, "", detail)

    def _row(self, result: Result, melody_id: str, detail: str, replaces: str = "") -> Outcome:
        return Outcome(result, melody_id, self.file, detail, replaces=replaces)


def _who(entry: HistoryEntry | None, otherwise: str) -> str:
    """There is no entry for what was done before the history began."""
    if entry is None:
        return otherwise
    return f"{'an earlier labels file' if entry.is_import else 'a curator'} ({entry.who}, {entry.when})"


def _former_names(names: Collection[str]) -> dict[str, HistoryEntry]:
    """For each name that a norm had, the entry that renamed, merged or dissolved that norm."""
    steps = HistoryStep.objects.filter(aspect=Aspect.NAME, before__isnull=False).order_by("pk")
    return {step.before: step.entry for step in steps.select_related("entry__by") if step.before in names}


def _named(norm: str) -> str:
    return f"“{norm}”" if norm else "no norm"
