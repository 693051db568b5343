"""Finding melodies by their words and fields, and finding exact duplicates."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_
from string import ascii_lowercase, digits, punctuation
from typing import Any

from django.db.models import Count, Exists, Func, OuterRef, Q, QuerySet, TextField, Value, Window
from django.db.models.functions import Collate

from corpus.fields.conditions import Condition, meeting
from corpus.melodies.derived import music
from corpus.melodies.words import APOSTROPHE, fold, search_terms, without_apostrophes
from corpus.models import BY_ID, Field, FieldValue, MelodyRecord, MelodyText, MelodyVersion, Norm
from corpus.models.melodies import NOT_ASCII
from groundwork.derived import derived
from groundwork.searching import Place
from groundwork.text import tidy_name

MOST_NAMED = 3000
SAMPLE = 1000
_LOOKUPS = {
    "melody": "pk__in",
    "collection": "collection__in",
    "unclassified": "norm__isnull",
    "lines_proposed": "current__lines_proposed",
    "barring_guessed": "current__barring_guessed",
}


def select_melodies(duplicates: bool, **filters: Any) -> QuerySet[MelodyRecord]:
    """The melodies that pass the API's `MelodyFilters`, by id."""
    records = narrow(MelodyRecord.objects.order_by(*BY_ID), **filters)
    return with_duplicates(records) if duplicates else records


def narrow(
    records: QuerySet[MelodyRecord], q: str = "", where: Iterable[Condition] = (), **filters: Any
) -> QuerySet[MelodyRecord]:
    """Those that pass a `MelodyFilter`."""
    records = records.filter(**{_LOOKUPS.get(name, name): value for name, value in filters.items()})
    return meeting(search_melodies(records, q), where)


def is_narrowing(filters: Mapping[str, Any]) -> bool:
    """Whether a `MelodyFilter` asks for anything."""
    return bool(filters.keys() - {"q"} or search_terms(filters.get("q", "")))


def search_melodies(records: QuerySet[MelodyRecord], query: str) -> QuerySet[MelodyRecord]:
    """Those with every term of the query somewhere in their id, title, lyrics, metadata or fields."""
    for term in search_terms(query):
        records = records.filter(_contains("text__words", term, "_ ") | _described_by(term))
    return records


def in_words_of(melody: str) -> Place:
    """For `every_word`, among few rows: the id, title, lyrics and metadata of the melody at this lookup."""
    return lambda word: Q((f"{melody}__text__words__contains", fold(word)))


@derived(music, keep=64)
def _is_rare(term: str) -> bool:
    """In a large collection, by a sample. A common word fills a page before much has been read."""
    sample = list(MelodyText.objects.values_list("words", flat=True)[:SAMPLE])
    return len(sample) == SAMPLE and sum(term in words for words in sample) < SAMPLE / 50


def _contains(column: str, term: str, signs: str) -> Q:
    """The index knows only runs of three letters. So for two, this names each that can follow in ASCII.

    `signs` are those that the column can hold beside small letters and digits.
    """
    found = Q((f"{column}__contains", term))
    if len(term) != 2 or not _is_rare(term):
        return found
    followed = (Q((f"{column}__contains", term + letter)) for letter in ascii_lowercase + digits + signs)
    return found & reduce(
        or_, followed, Q((f"{column}__regex", NOT_ASCII)) | Q((f"{column}__endswith", term))
    )


def _described_by(term: str) -> Q:
    """The term is in a value that is not from the melody's file. Any punctuation can part its words.

    Asked for both at once, PostgreSQL collects all that a common word finds before it gives the first page.
    So a few melodies are named by their ids, and many are met with on the way through the list.
    """
    values = FieldValue.with_cleared.exclude(origin=FieldValue.Origin.HEADER)
    values = values.filter(field__in=Field.objects.values("pk"))
    for word in (words := term.split()):
        values = values.filter(_contains("key", word, f"{punctuation} "))
    if len(words) > 1:
        values = values.alias(words=Collate("key", "default")).filter(words__regex=r"\W+".join(words))
    ids = list(values.values_list("record", flat=True)[: MOST_NAMED + 1])
    if len(ids) > MOST_NAMED:
        return Q(Exists(values.filter(record=OuterRef("pk"))))
    return Q(text__record__in=ids)


def duplicates_of(record: MelodyRecord) -> QuerySet[MelodyRecord]:
    """The other melodies with the same intervals and rhythm, in whatever key."""
    same = MelodyRecord.objects.filter(current__fingerprint=record.current.fingerprint, archived=False)
    return same.exclude(pk=record.pk).order_by(*BY_ID)


def with_duplicates(records: QuerySet[MelodyRecord]) -> QuerySet[MelodyRecord]:
    """Those that have an exact duplicate among the others, each group together."""
    records = records.filter(current__fingerprint__in=_repeated_fingerprints())
    alike = Window(Count("*"), partition_by="current__fingerprint")
    return records.alias(alike=alike).filter(alike__gt=1).order_by("current__fingerprint", *BY_ID)


@derived(music)
def _repeated_fingerprints() -> list[str]:
    counted = MelodyVersion.objects.values_list("fingerprint", flat=True).alias(count=Count("*"))
    return list(counted.filter(count__gt=1))


def select_norms(q: str, has_reference: bool | None = None) -> QuerySet[Norm]:
    norms = search_norms(Norm.objects.all(), q)
    return norms if has_reference is None else norms.exclude(reference__isnull=has_reference)


def search_norms(norms: QuerySet[Norm], query: str) -> QuerySet[Norm]:
    """Those with every word of the query in their name."""
    bare = Func(
        "name", Value(APOSTROPHE), Value(""), Value("g"), function="regexp_replace", output_field=TextField()
    )
    for word in tidy_name(without_apostrophes(query[:200])).split():
        norms = norms.alias(bare_name=bare).filter(bare_name__unaccent__icontains=word)
    return norms
