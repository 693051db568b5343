"""Sorting melodies into norms. Rounds that have opened keep the norms as they were."""

from collections.abc import Collection, Iterable

from django.contrib.auth.models import User

from corpus.history.entries import Aspect, cited, norm_is_gone, report
from corpus.melodies.hooks import merge_followers
from corpus.melodies.storing import changing_collection
from corpus.models import HistoryStep, MelodyRecord, Norm
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.tables.names import ALIKE, find_alike, name_key
from groundwork.text import tidy_name
from groundwork.wording import listed, listed_are, quoted

MAX_NAME_LENGTH = 200


def norms_named(names: Iterable[str]) -> dict[str, Norm]:
    """For each name the norm of just that name, or else one whose name looks alike. Others are left out."""
    exact = dict(Norm.objects.values_list("name", "pk"))
    alike = {name_key(name): pk for name, pk in reversed(exact.items())}
    found = {name: pk for name in names if (pk := exact.get(tidy_name(name)) or alike.get(name_key(name)))}
    norms = Norm.objects.in_bulk(set(found.values()))
    return {name: norms[pk] for name, pk in found.items() if pk in norms}


def find_norm(name: str) -> Norm:
    if not tidy_name(name):
        raise Refused("Type the name of a norm first.")
    if norm := norms_named([name]).get(name):
        return norm
    ended = HistoryStep.objects.filter(aspect=Aspect.NAME, before=tidy_name(name)).order_by("pk").last()
    raise Refused(f"There is no norm named “{tidy_name(name)}”.{f' ({ended.entry})' if ended else ''}")


def create_norm(name: str, melody_ids: Collection[str] = (), *, by: User | None) -> tuple[Norm, Effects]:
    with changing_collection(by) as entry:
        norm = Norm.objects.create(name=_free_name(name))
        moved, also = _move(melody_ids, norm)
        members = f" of {listed(moved, 'melodies')}" if moved else ""
        return norm, report(entry, f"The norm “{norm}” is made{members}.", also)


def rename_norm(norm: Norm, name: str, *, by: User | None) -> Effects:
    with changing_collection(by) as entry:
        _reload(norm)
        if tidy_name(name) == norm.name:
            return Effects(f"The norm is already named “{norm}”.")
        old, norm.name = norm.name, _free_name(name, norm)
        norm.save(update_fields=["name"])
        return report(entry, f"“{old}” is renamed “{norm}”.")


def move_melodies(melody_ids: Collection[str], norm: Norm | None, *, by: User | None) -> Effects:
    """Put the melodies in this norm, or in none."""
    with changing_collection(by) as entry:
        if norm:
            _reload(norm)
        if not melody_ids:
            return Effects("No melodies were named, so nothing was changed.")
        moved, also = _move(melody_ids, norm)
        place = f"in “{norm}”" if norm else "unclassified"
        if not moved:
            return Effects(f"{listed_are(set(melody_ids), 'melodies')} already {place}.")
        return report(entry, f"{listed_are(moved, 'melodies')} now {place}.", also)


def _move(melody_ids: Collection[str], norm: Norm | None) -> tuple[list[str], list[str]]:
    """The melodies that moved, and a sentence on the norms that they left."""
    records = MelodyRecord.objects.filter(pk__in=melody_ids)
    if unknown := set(melody_ids) - set(records.values_list("pk", flat=True)):
        raise Refused(f"No melody has the id {min(unknown)}.")
    moving = records.exclude(norm=norm) if norm else records.exclude(norm=None, norm_chosen=True)
    origins = dict(moving.values_list("pk", "norm__name"))
    Norm.objects.filter(reference__in=origins).update(reference=None)
    records.filter(pk__in=origins).update(norm=norm, norm_chosen=True)
    taken = [pk for pk, origin in origins.items() if origin]
    left = quoted({origins[pk] for pk in taken})
    also = [f"{listed_are(taken, 'melodies')} no longer in {listed(left, 'norms')}."] if taken else []
    return list(origins), also


def choose_reference(norm: Norm, melody_id: str, *, by: User | None) -> Effects:
    with changing_collection(by) as entry:
        _reload(norm)
        _require_members(norm, [melody_id])
        if norm.reference_id == melody_id:
            return Effects(f"{melody_id} is already the reference of “{norm}”.")
        instead = f", in place of {norm.reference_id}" if norm.reference_id else ""
        norm.reference_id = melody_id
        norm.save(update_fields=["reference"])
        return report(entry, f"{melody_id} is now the reference of “{norm}”{instead}.")


def split_norm(
    norm: Norm, melody_ids: Collection[str], name: str, *, by: User | None
) -> tuple[Norm, Effects]:
    """Make a new norm of some of this norm's melodies. A reference that is among them leads the new norm."""
    with changing_collection(by) as entry:
        _reload(norm)
        _require_members(norm, melody_ids)
        if not melody_ids or not norm.melodies.filter(archived=False).exclude(pk__in=melody_ids).exists():
            raise Refused(f"To split “{norm}”, select some of its melodies, but not all.")
        new = Norm.objects.create(name=_free_name(name))
        moved, _ = _move(melody_ids, new)
        also = []
        if norm.reference_id in moved:
            new.reference_id = norm.reference_id
            new.save(update_fields=["reference"])
            also.append(f"{new.reference_id} is the reference of “{new}”.")
        if drafts := _drafts(norm):
            also.append(f"{drafts} “{norm}”, but not “{new}”.")
        return new, report(
            entry, f"{listed_are(moved, 'melodies')} split off from “{norm}” as “{new}”.", also
        )


def merge_norms(norm: Norm, into: Norm, *, by: User | None) -> Effects:
    """Move all melodies of `norm` and remove it. `into` keeps its name and, if it has one, its reference."""
    with changing_collection(by) as entry:
        _reload(norm, into)
        if norm == into:
            raise Refused("A norm cannot be merged with itself.")
        also = []
        if norm.reference_id and into.reference_id:
            also.append(f"{norm.reference_id} is no longer a reference: “{into}” keeps {into.reference_id}.")
        elif norm.reference_id:
            also.append(f"{norm.reference_id} is now the reference of “{into}”.")
        if drafts := _drafts(norm):
            also.append(f"{drafts} “{into}” in its place.")
        also += [sentence for follow in merge_followers for sentence in follow(norm, into)]
        norm.melodies.update(norm=into, norm_chosen=True)
        into.rounds.add(*norm.rounds.filter(status="draft"))
        into.reference_id = into.reference_id or norm.reference_id
        Norm.objects.filter(pk=norm.pk).delete()
        into.save(update_fields=["reference"])
        return report(entry, f"“{norm}” is merged into “{into}”.", also)


def dissolve_norm(norm: Norm, *, by: User | None) -> Effects:
    """Remove the norm, and leave its melodies unclassified."""
    with changing_collection(by) as entry:
        _reload(norm)
        also = []
        if members := list(norm.melodies.values_list("pk", flat=True)):
            also.append(f"{listed_are(members, 'melodies')} now unclassified.")
        if drafts := _drafts(norm):
            also.append(f"{drafts} one norm fewer.")
        norm.melodies.update(norm=None, norm_chosen=True)
        Norm.objects.filter(pk=norm.pk).delete()
        return report(entry, f"“{norm}” is dissolved.", also)


def _drafts(norm: Norm) -> str:
    """The start of a sentence on the drafts that have this norm, if any do."""
    names = quoted(norm.rounds.filter(status="draft"))
    if len(names) > 1:
        return f"The drafts {', '.join(names)} have"
    return f"The draft {names[0]} has" if names else ""


def _reload(*norms: Norm) -> None:
    for norm in norms:
        try:
            norm.refresh_from_db()
        except Norm.DoesNotExist:
            raise Refused(norm_is_gone(norm.pk)) from None


def _require_members(norm: Norm, melody_ids: Collection[str]) -> None:
    archived = dict(norm.melodies.filter(pk__in=melody_ids).values_list("pk", "archived"))
    for melody_id in sorted(melody_ids):
        if melody_id not in archived:
            raise Refused(f"{melody_id} is not in “{norm}”.{cited(Aspect.PLACE, melody_id)}")
        if archived[melody_id]:
            raise Refused(f"{melody_id} is archived.{cited(Aspect.ARCHIVED, melody_id)}")


def _free_name(name: str, own: Norm | None = None) -> str:
    name = tidy_name(name)
    if not name_key(name):
        raise Refused("A norm needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise Refused(f"A norm's name can have at most {MAX_NAME_LENGTH} characters.")
    others = Norm.objects.exclude(pk=own.pk) if own else Norm.objects.all()
    if namesake := find_alike(name, others.values_list("name", flat=True)):
        why = "" if namesake == name else f" Two names may not {ALIKE}."
        raise Refused(f"There is already a norm named “{namesake}”.{why}")
    return name
