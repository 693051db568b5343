"""Sorting melodies into norms. Rounds that have opened keep the norms as they were."""

from collections.abc import Collection
from unicodedata import normalize

from django.contrib.auth.models import User
from django.db.models import Count, Q

from corpus.domain.preparing import storable
from corpus.domain.storing import changing_collection
from corpus.errors import Refused
from corpus.models import MelodyRecord, Norm

MAX_NAME_LENGTH = 200
NORM_SIZE = Count("melodies", filter=Q(melodies__archived=False))


def tidy_name(name: str) -> str:
    return " ".join(normalize("NFC", storable(name)).split())


def find_norm(name: str) -> Norm:
    """The norm of that name, in whatever letter case."""
    name = tidy_name(name)
    if not name:
        raise Refused("Type the name of a norm first.")
    if norm := Norm.objects.filter(name=name).first() or Norm.objects.filter(name__iexact=name).first():
        return norm
    raise Refused(f"There is no norm named “{name}”.")


def create_norm(name: str, melody_ids: Collection[str] = (), *, by: User | None) -> Norm:
    with changing_collection(by):
        norm = Norm.objects.create(name=_free_name(name))
        move_melodies(melody_ids, norm, by=by)
    return norm


def rename_norm(norm: Norm, name: str, *, by: User | None) -> None:
    with changing_collection(by):
        _reload(norm)
        norm.name = _free_name(name, norm)
        norm.save(update_fields=["name"])


def move_melodies(melody_ids: Collection[str], norm: Norm | None, *, by: User | None) -> list[Norm]:
    """Put the melodies in this norm, or in none. Returns the norms that thereby lost their reference."""
    with changing_collection(by):
        records = MelodyRecord.objects.filter(pk__in=melody_ids)
        if unknown := set(melody_ids) - set(records.values_list("pk", flat=True)):
            raise Refused(f"No melody has the id {min(unknown)}.")
        left = Norm.objects.filter(reference__in=melody_ids)
        if norm:
            _reload(norm)
            left = left.exclude(pk=norm.pk)
        bereft = list(left)
        left.update(reference=None)
        records.update(norm=norm, norm_chosen=True)
    return bereft


def choose_reference(norm: Norm, melody_id: str, *, by: User | None) -> None:
    with changing_collection(by):
        _reload(norm)
        if not norm.melodies.filter(pk=melody_id, archived=False).exists():
            raise Refused(f"{melody_id} cannot be the reference: it is archived, or not in “{norm}”.")
        norm.reference_id = melody_id
        norm.save(update_fields=["reference"])


def split_norm(norm: Norm, melody_ids: Collection[str], name: str, *, by: User | None) -> Norm:
    """Make a new norm of some of this norm's melodies. A reference that is among them leads the new norm."""
    with changing_collection(by):
        _reload(norm)
        members = set(norm.melodies.values_list("pk", flat=True))
        if not set() < set(melody_ids) < members:
            raise Refused(f"To split “{norm}”, select some of its melodies, but not all.")
        new = create_norm(name, melody_ids, by=by)
        if norm.reference_id and norm.reference_id in melody_ids:
            choose_reference(new, norm.reference_id, by=by)
    return new


def merge_norms(norm: Norm, into: Norm, *, by: User | None) -> None:
    """Move all melodies of `norm` and remove it. `into` keeps its name and, if it has one, its reference."""
    with changing_collection(by):
        _reload(norm, into)
        if norm == into:
            raise Refused("A norm cannot be merged with itself.")
        norm.melodies.update(norm=into, norm_chosen=True)
        into.rounds.add(*norm.rounds.filter(status="draft"))
        into.reference_id = into.reference_id or norm.reference_id
        norm.delete()
        into.save(update_fields=["reference"])


def dissolve_norm(norm: Norm, *, by: User | None) -> None:
    """Remove the norm, and leave its melodies unclassified."""
    with changing_collection(by):
        _reload(norm)
        norm.melodies.update(norm=None, norm_chosen=True)
        norm.delete()


def _reload(*norms: Norm) -> None:
    for norm in norms:
        try:
            norm.refresh_from_db()
        except Norm.DoesNotExist:
            raise Refused(f"“{norm}” has just been merged or dissolved by someone else.") from None


def _free_name(name: str, own: Norm | None = None) -> str:
    name = tidy_name(name)
    if not name:
        raise Refused("A norm needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise Refused(f"A norm's name can have at most {MAX_NAME_LENGTH} characters.")
    others = Norm.objects.exclude(pk=own.pk) if own else Norm.objects.all()
    if namesake := others.filter(name__iexact=name).first():
        raise Refused(f"There is already a norm named “{namesake}”.")
    return name
