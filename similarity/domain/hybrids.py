"""The hybrids that are saved on this site, which stand beside the built-in measures."""

import re

import msgspec
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction

from corpus.errors import Refused
from corpus.roles import RESEARCHER, require
from similarity.measures import MEASURES, Measure
from similarity.measures.hybrid import Hybrid
from similarity.models import SavedHybrid


def saved_hybrids() -> tuple[Hybrid, ...]:
    """Those that can be used: a built-in measure may since have been removed, or have taken the name."""
    hybrids = (saved.hybrid for saved in SavedHybrid.objects.all())
    return tuple(
        h for h in hybrids if h.name not in MEASURES and MEASURES.keys() >= set(h.formula.components)
    )


def site_measures() -> dict[str, Measure]:
    """Every measure by name, the saved hybrids last."""
    return MEASURES | {hybrid.name: hybrid.as_measure() for hybrid in saved_hybrids()}


def save_hybrid(hybrid: Hybrid, *, by: User) -> SavedHybrid:
    require(by, RESEARCHER)
    # The name becomes a column in R and pandas, and a file's name.
    if not re.fullmatch(r"[A-Za-z]\w{0,29}", hybrid.name, re.ASCII):
        raise Refused("A name has up to 30 letters, digits and underscores, and begins with a letter.")
    taken = Refused(f"There is already a measure named {hybrid.name}.")
    if hybrid.name.lower() in map(str.lower, MEASURES):
        raise taken
    try:
        with transaction.atomic():
            return SavedHybrid.objects.create(
                name=hybrid.name,
                formula=msgspec.to_builtins(hybrid.formula),
                description=hybrid.description,
                created_by=by,
            )
    except IntegrityError as error:
        raise taken from error


def delete_hybrid(saved: SavedHybrid, *, by: User) -> None:
    require(by, RESEARCHER)
    if saved.created_by_id != by.pk:
        raise PermissionDenied("A hybrid is deleted by the researcher who saved it.")
    saved.delete()
