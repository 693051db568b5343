"""What a call may send. A misspelt name is an error, since ignoring it would give the wrong rows."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import pagination, serializers

PAGE_SIZE = 100
MAX_PAGE_SIZE = 1000
_JSON_TYPES: list[tuple[Any, list[type], str]] = [
    (serializers.CharField, [str], "text, in quotes"),
    (serializers.UUIDField, [str, int], "a UUID, in quotes"),
    (serializers.IntegerField | serializers.FloatField, [int, float], "a number, without quotes"),
    (serializers.BooleanField, [bool], "true or false"),
]


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "number"}]})
class TextOrNumber(serializers.CharField):
    """A number is taken as its text."""


class Input(serializers.Serializer[Any]):
    """The parameters of an address, a form, or a JSON object."""

    on_pages: dict[str, str] = {}  # see `requested_filters`

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            known = ", ".join(self.fields) or "nothing"
            raise serializers.ValidationError({min(unknown): f"Unknown here. This call takes {known}."})
        if isinstance(data, QueryDict):
            # Otherwise an empty value would mean no filter, and only the last of several would count.
            data = {name: self._value(name, values) for name, values in data.lists()}
        return super().to_internal_value(data)

    def _value(self, name: str, values: list[Any]) -> Any:
        if isinstance(self.fields[name], serializers.ListField):
            return values
        if len(values) > 1:
            raise serializers.ValidationError({name: "Give this only once."})
        return values[0]


def check_json_types(field: Any, value: Any, *path: str) -> None:
    """The fields would take 7 for "7", although the id "007" is another, and "no" or 1 for a truth value."""
    inner: Iterable[tuple[Any, Any, Any]] = ()
    if isinstance(field, serializers.Serializer) and isinstance(value, dict):
        inner = ((name, own, value[name]) for name, own in field.fields.items() if name in value)
    elif isinstance(field, serializers.DictField) and isinstance(value, dict):
        inner = ((name, field.child, one) for name, one in value.items())
    elif isinstance(field, serializers.ListField | serializers.ListSerializer) and isinstance(value, list):
        inner = ((place, field.child, one) for place, one in enumerate(value))
    elif value is not None and not isinstance(field, TextOrNumber):
        for fields, types, words in _JSON_TYPES:
            if isinstance(field, fields) and type(value) not in types:
                raise serializers.ValidationError({".".join(path): f"This must be {words}."})
    for name, own, one in inner:
        check_json_types(own, one, *path, str(name))


class Pages(pagination.PageNumberPagination):
    page_size = PAGE_SIZE
    page_size_query_param = "page_size"
    max_page_size = MAX_PAGE_SIZE
    invalid_page_message = "There is no page {page_number}."


class PageQuery(Input):
    page = serializers.IntegerField(min_value=1, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=PAGE_SIZE)


class TableQuery(PageQuery):
    format = serializers.ChoiceField(["json", "csv"], required=False, help_text="CSV has all rows, unpaged.")


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**53, **options)


def words_field(help_text: str, **options: Any) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, max_length=200, help_text=help_text, **options)


def find_all(among: QuerySet[Any], keys: Any, what: str, field: str = "pk") -> list[Any]:
    """The rows with these keys, in one query. An unknown key is the caller's error."""
    found = among.in_bulk(keys, field_name=field)
    if unknown := set(keys) - found.keys():
        raise serializers.ValidationError(f"There is no {what} “{min(unknown)}”.")
    return [found[key] for key in keys]


def find(among: QuerySet[Any], key: Any, what: str, field: str = "pk") -> Any:
    return None if key is None else find_all(among, [key], what, field)[0]


def in_words(errors: Any) -> str:
    return " ".join(_sentences(errors))


def _sentences(errors: Any, *path: str) -> Iterator[str]:
    if isinstance(errors, dict):
        for key, inner in errors.items():
            yield from _sentences(inner, *path, *([] if key == "non_field_errors" else [str(key)]))
    elif isinstance(errors, list):
        for inner in errors:
            yield from _sentences(inner, *path)
    else:
        yield f"{'.'.join(path)}: {errors}" if path else errors
