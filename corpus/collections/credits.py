"""A collection's source, credit and rights, as they go with downloads."""

from collections.abc import Collection, Iterable

from django.db.models import Exists, OuterRef, QuerySet
from msgspec.structs import replace

from corpus.models import MelodyCollection, MelodyRecord
from corpus.notation.melody import Melody
from corpus.notation.writers.layout import printable
from groundwork.credits import Creditor, creditors
from groundwork.tables.table import Table

# The names for which music formats have a record of their own, such as kern's YOR and YEC.
_IN_FILES = {"name": "Collection", "source": "Source", "credit": "Credit", "rights": "Copyright"}
TABLE_COLUMNS = ("collection", "source", "credit", "rights")


def collections_of(melody_ids: Collection[str] | None) -> QuerySet[MelodyCollection]:
    """With None, all that have melodies."""
    members = MelodyRecord.objects.filter(collection=OuterRef("pk"))
    return MelodyCollection.objects.filter(
        Exists(members if melody_ids is None else members.filter(pk__in=melody_ids))
    )


def credit_of(collection: MelodyCollection) -> str:
    parts = [f"Melodies from the collection “{collection}”"]
    parts += [f"{c.capitalize()}: {text}" for c in TABLE_COLUMNS[1:] if (text := getattr(collection, c))]
    return printable(" ".join(part if part[-1] in ".!?" else _ended(part) for part in parts))


def _ended(part: str) -> str:
    """A full stop would be taken for a part of an address."""
    return f"{part} ." if "://" in part.rpartition(" ")[2] else f"{part}."


def credited(melody: Melody, collection: MelodyCollection | None) -> Melody:
    """The melody as it is saved. What its own file says of its source stays."""
    added = [fact for fact in _credit_facts(collection) if fact not in melody.metadata]
    return replace(melody, metadata=(*melody.metadata, *added)) if added else melody


def without_credits(downloaded: Melody, stored: Melody, melody_id: str) -> Melody:
    """A file that comes back to the site says nothing new by the credits that the site gave it."""
    if "Collection" not in dict(downloaded.metadata) or not (
        collection := collections_of([melody_id]).first()
    ):
        return downloaded
    added = set(_credit_facts(collection)) - set(stored.metadata)
    return replace(downloaded, metadata=tuple(fact for fact in downloaded.metadata if fact not in added))


def _credit_facts(collection: MelodyCollection | None) -> list[tuple[str, str]]:
    if collection is None:
        return []
    return [(name, text) for column, name in _IN_FILES.items() if (text := getattr(collection, column))]


def collections_table(collections: Iterable[MelodyCollection]) -> Table:
    rows = [(one.name, one.source, one.credit, one.rights) for one in collections]
    return Table(TABLE_COLUMNS, rows, "Collections")


def _credits(melody_ids: Collection[str] | None) -> list[str]:
    return [credit_of(collection) for collection in collections_of(melody_ids)]


creditors.add(Creditor(("melody", "variant", "reference", "query"), _credits, "api-collection-list"))
