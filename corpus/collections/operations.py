"""A site's collections: making and describing them, and saying which melodies are in each."""

from collections.abc import Collection, Mapping

from django.contrib.auth.models import User
from django.db.models import QuerySet

from corpus.history.entries import Aspect, cited, report
from corpus.melodies.records import MELODY_COUNT
from corpus.melodies.storing import changing_collection
from corpus.models import HistoryEntry, MelodyCollection, MelodyRecord
from corpus.norms.operations import MAX_NAME_LENGTH
from corpus.notation.melody import MAX_TEXT_LENGTH
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.searching import every_word
from groundwork.tables.names import find_alike
from groundwork.text import tidy_name
from groundwork.wording import listed_are

COLUMNS = ("name", "prefix", "source", "credit", "rights")
MAX_PREFIX_LENGTH = 40


def sized_collections(query: str = "") -> QuerySet[MelodyCollection]:
    """Those with every word of the query in their name."""
    words = every_word(tidy_name(query), "name__unaccent__icontains")
    return MelodyCollection.objects.filter(words).annotate(size=MELODY_COUNT).order_by("name")


def collection_named(name: str) -> MelodyCollection | None:
    """Also in another letter case or spacing."""
    found = find_alike(tidy_name(name), MelodyCollection.objects.values_list("name", flat=True))
    return MelodyCollection.objects.filter(name=found).first() if found else None


def checked_name(name: str) -> str:
    name = tidy_name(name)
    if not any(map(str.isalnum, name)):
        raise Refused("A collection needs a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise Refused(f"A collection's name has at most {MAX_NAME_LENGTH} characters.")
    return name


def checked_prefix(prefix: str) -> str:
    """One that ends in a letter or a digit gets a hyphen, so that it never runs into the id."""
    prefix = tidy_name(prefix)
    if not prefix:
        return ""
    if not prefix[0].isalnum() or not all(sign.isalnum() or sign in "-_." for sign in prefix):
        raise Refused("A prefix starts with a letter or a digit, and has only those, “-”, “_” and “.”.")
    prefix += "-" * prefix[-1].isalnum()
    if len(prefix) > MAX_PREFIX_LENGTH:
        raise Refused(f"A prefix has at most {MAX_PREFIX_LENGTH} characters.")
    return prefix


def create_collection(about: Mapping[str, str], *, by: User | None) -> tuple[MelodyCollection, Effects]:
    """`about` has the name, and any others of `COLUMNS`."""
    with changing_collection(by) as entry:
        collection = MelodyCollection.objects.create(**_checked({"name": "", **about}))
        return collection, _report(entry, f"The collection “{collection}” is made.")


def describe_collection(
    collection: MelodyCollection,
    about: Mapping[str, str],
    seen: Mapping[str, str] | None = None,
    *,
    by: User | None,
) -> Effects:
    """Change some of `COLUMNS`. What is as it was `seen` is left alone, and no later change is overruled."""
    with changing_collection(by) as entry:
        now = _as_it_is(collection)
        before = {column: tidy_name(text) for column, text in (seen or {}).items()}
        typed = _checked({c: text for c, text in about.items() if tidy_name(text) != before.get(c)}, now)
        changes = {column: text for column, text in typed.items() if text != getattr(now, column)}
        for column in changes.keys() & before.keys():
            if before[column] != getattr(now, column):
                raise Refused(
                    f"Someone has changed the {column} of “{now}” in the meantime, to "
                    f"“{getattr(now, column)}”.{cited(Aspect.ABOUT_COLLECTION, f'{now.pk} {column}')} "
                    "Nothing was saved. Save again if you still want yours."
                )
        if not changes:
            return Effects(f"“{now}” is already so. Nothing was changed.")
        MelodyCollection.objects.filter(pk=now.pk).update(**changes)
        also = ["The ids of its melodies stay as they are."] if "prefix" in changes else []
        what = ", ".join(changes)
        return report(entry, f"The collection “{changes.get('name', now)}” is changed: {what}.", also)


def delete_collection(collection: MelodyCollection, *, by: User | None) -> Effects:
    with changing_collection(by) as entry:
        now = _as_it_is(collection)
        members = list(now.melodies.values_list("pk", flat=True))
        MelodyRecord.with_removed.filter(collection=now).update(collection=None)
        now.delete()
        also = [f"{listed_are(members, 'melodies')} now in no collection."] if members else []
        return report(entry, f"The collection “{now}” is deleted.", also)


def put_in_collection(
    melody_ids: Collection[str], collection: MelodyCollection | None, *, by: User | None
) -> Effects:
    """Their ids stay as they are."""
    if not melody_ids:
        raise Refused("Choose some melodies first.")
    with changing_collection(by) as entry:
        collection = collection and _as_it_is(collection)
        records = MelodyRecord.objects.filter(pk__in=melody_ids)
        present = dict(records.values_list("pk", "collection"))
        if gone := set(melody_ids) - present.keys():
            raise Refused(f"No melody has the id {min(gone)[:300]}. Nothing was changed.")
        where = f"the collection “{collection}”" if collection else "no collection"
        moved = [pk for pk, own in present.items() if own != (collection and collection.pk)]
        if not moved:
            return Effects(f"{listed_are(present, 'melodies')} already in {where}.")
        MelodyRecord.objects.filter(pk__in=moved).update(collection=collection)
        return _report(entry, f"{listed_are(moved, 'melodies')} put in {where}.")


def _report(entry: HistoryEntry, done: str) -> Effects:
    """An import words its own entry."""
    return Effects(done) if entry.is_import else report(entry, done)


def _checked(about: Mapping[str, str], own: MelodyCollection | None = None) -> dict[str, str]:
    values = {column: tidy_name(text) for column, text in about.items()}
    for column, text in values.items():
        if len(text) > MAX_TEXT_LENGTH:
            raise Refused(f"The {column} has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}.")
    if "name" in values and (rival := collection_named(checked_name(values["name"]))) and rival != own:
        raise Refused(f"There is already a collection named “{rival}”.")
    if prefix := checked_prefix(values.get("prefix", "")):
        values["prefix"] = prefix
        if (rival := MelodyCollection.objects.filter(prefix=prefix).first()) and rival != own:
            raise Refused(f"“{prefix}” is the prefix of the collection “{rival}”. Choose another.")
    return values


def _as_it_is(collection: MelodyCollection) -> MelodyCollection:
    if now := MelodyCollection.objects.filter(pk=collection.pk).first():
        return now
    cause = cited(Aspect.ABOUT_COLLECTION, f"{collection.pk} name")
    raise Refused(f"The collection “{collection}” no longer exists.{cause}")
