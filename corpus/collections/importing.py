"""An import's collection and the prefix of its ids."""

from collections.abc import Mapping, Sequence

from corpus.collections.operations import checked_name, checked_prefix, collection_named, create_collection
from corpus.importing.kinds import Run, Setting
from corpus.importing.outcomes import Outcome, Result
from corpus.models import MelodyCollection, MelodyRecord
from groundwork.errors import Refused
from groundwork.wording import listed

SETTINGS = {
    "collection": Setting(
        "Collection",
        "The name of a new or known collection. Its source, credit and rights go with every download.",
        checked_name,
        lambda: MelodyCollection.objects.values_list("name", flat=True),
    ),
    "prefix": Setting(
        "Prefix for the ids",
        "With “essen-”, 001.krn becomes essen-001. A collection remembers its prefix.",
        checked_prefix,
    ),
}
_TAKEN = (Result.ADDED, Result.REPLACED, Result.UNCHANGED, Result.DIFFERS)


def settled(settings: Mapping[str, str]) -> dict[str, str]:
    """With the name and the prefix as the site has them. For a known collection, one gives the other."""
    name, prefix = settings.get("collection", ""), checked_prefix(settings.get("prefix", ""))
    owner = MelodyCollection.objects.filter(prefix=prefix).first() if prefix else None
    known = collection_named(checked_name(name)) if name else owner
    if owner and owner != known:
        raise Refused(f"“{prefix}” is the prefix of the collection “{owner}”. Choose another for “{name}”.")
    if known:
        name, prefix = known.name, prefix or known.prefix
    return {**settings, "collection": name and checked_name(name), "prefix": prefix}


def join_collection(report: Sequence[Outcome], run: Run) -> list[Outcome]:
    """Put the melodies of these rows in the run's collection. Call it inside `changing_collection`."""
    if not (name := run.settings.get("collection")):
        return []
    ids = {row.melody: row.file for row in report if row.melody and row.result in _TAKEN}
    results = {row.melody: row.result for row in report if row.result in _TAKEN}
    present = dict(MelodyRecord.objects.filter(pk__in=ids).values_list("pk", "collection__name"))
    outcomes, joining = [], []
    for melody_id, file in ids.items():
        if (own := present.get(melody_id)) == name:
            continue
        row = Outcome(Result.COLLECTED, melody_id, file, f"Put in the collection “{name}”.")
        if own and results[melody_id] not in (Result.ADDED, Result.REPLACED):
            row = row._replace(detail=f"{row.detail} It was in “{own}”.", replaces=f"{melody_id} in {own}")
            if not run.may_replace(row.replaces):
                detail = f"It is in the collection “{own}”. Replace moves it; a prefix keeps the two apart."
                outcomes.append(run.conflict(row._replace(result=Result.CONFLICT, detail=detail)))
                continue
        joining.append(melody_id)
        outcomes += [] if results[melody_id] is Result.ADDED else [row]
    if joining and not run.dry_run:
        about = {"name": name, "prefix": run.prefix}
        collection = collection_named(name) or create_collection(about, by=run.by)[0]
        MelodyRecord.objects.filter(pk__in=joining).update(collection=collection)
        if run.prefix and not collection.prefix:
            MelodyCollection.objects.filter(pk=collection.pk).update(prefix=run.prefix)
    return outcomes


def prefix_advice(report: Sequence[Outcome], run: Run) -> list[Outcome]:
    """A warning if the files may be another set under the same ids."""
    taken = {row.melody for row in report if row.result is Result.CONFLICT}
    if not (name := run.settings.get("collection")) or run.prefix or not taken:
        return []
    others = MelodyRecord.objects.filter(pk__in=taken).exclude(collection__name=name)
    if not (ids := list(others.values_list("pk", flat=True))):
        return []
    detail = f"Outside “{name}” the site already has {listed(ids, 'melodies')}."
    return [Outcome(Result.WARNING, detail=f"{detail} To keep both, give a prefix for the ids.")]
