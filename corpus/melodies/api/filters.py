"""The one filter for melodies, as the addresses of pages and calls give it. `search.narrow` applies it."""

from rest_framework import serializers

from corpus.fields.conditions import Condition, ConditionError, read_condition
from corpus.melodies.api.fields import NormId
from corpus.models import Field, MelodyCollection
from groundwork.api.inputs import Input, TableQuery, words_field
from groundwork.tables.names import find_alike

MOST_CONDITIONS = 20
WORDS = "Words of the id, title, lyrics, metadata or fields. Case and accents are ignored."


class FilterWithoutWords(Input):
    where = serializers.ListField(
        child=serializers.CharField(max_length=2200),
        required=False,
        max_length=MOST_CONDITIONS,
        help_text="Conditions on fields: `Place=Odessa`, `Place!=Odessa`, `Place~odes`, `Date=1920..1935`, "
        "and `Place=` for unknown. All have to hold, but of several with `=` on one field any will do.",
    )
    norm = NormId(required=False)
    unclassified = serializers.BooleanField(required=False)
    collection = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Names of collections. Any will do."
    )

    def validate_where(self, texts: list[str]) -> tuple[Condition, ...]:
        fields = list(Field.objects.all())
        try:
            return tuple(dict.fromkeys(read_condition(text, fields) for text in texts))
        except ConditionError as error:
            raise serializers.ValidationError(str(error)) from error

    def validate_collection(self, names: list[str]) -> tuple[MelodyCollection, ...]:
        known, found = MelodyCollection.objects.in_bulk(field_name="name"), []
        for name in names:
            if (alike := find_alike(name, known)) is None:
                raise serializers.ValidationError(f"There is no collection “{name}”.")
            found.append(known[alike])
        return tuple(dict.fromkeys(found))


class MelodyFilter(FilterWithoutWords):
    q = words_field(WORDS)


class MelodyTableQuery(MelodyFilter, TableQuery):
    pass
