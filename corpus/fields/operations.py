"""What a curator does with fields and their values."""

from collections.abc import Collection, Mapping

from django.contrib.auth.models import User

from corpus.fields.names import BUILT_IN, MAX_FIELDS, MAX_NAME_LENGTH, field_key
from corpus.fields.queries import misfits
from corpus.fields.storing import Origin, Value, refresh_spans, stored_values, write_values
from corpus.fields.values import EXAMPLES, TYPES, fits, tidy_value
from corpus.history.entries import field_is_gone, melody_is_gone, report
from corpus.melodies.storing import changing_collection
from corpus.models import Field, MelodyRecord
from corpus.notation.melody import MAX_TEXT_LENGTH
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.jobs import report_progress
from groundwork.tables.table import batches
from groundwork.text import tidy_name
from groundwork.wording import listed, quoted, shortened, some_of

_BATCH = 2000


def create_field(name: str, type_name: str, *, by: User | None) -> tuple[Field, Effects]:
    """`type_name` is one of `TYPES`."""
    with changing_collection(by) as entry:
        if Field.objects.count() >= MAX_FIELDS:
            raise Refused(f"A site can have at most {MAX_FIELDS} fields. Delete one first.")
        field = Field(name=free_name(name))
        field.type_name = known_type(type_name)
        field.save()
        return field, report(entry, f"The field “{field}” is added. It holds {field.type_label}.")


def change_field(
    field: Field, *, name: str | None = None, type_name: str | None = None, by: User | None
) -> Effects:
    """Rename it, or change its type. The values stay as they are written, so nothing is lost."""
    with changing_collection(by) as entry:
        field, done, also = _as_it_is_now(field), [], []
        if name is not None and (name := free_name(name, field)) != field.name:
            done.append(f"The field “{field}” is now named “{name}”.")
            field.name, field.earlier_names = name, list(dict.fromkeys([*field.earlier_names, field.name]))
        if type_name is not None and known_type(type_name) != field.type_name:
            field.type_name = type_name
            refresh_spans(field, report_progress)
            done.append(f"The field “{field}” now holds {field.type_label}.")
            also += [not_of_type(field, texts)] if (texts := misfits(field)) else []
        field.save()
        return report(entry, " ".join(done) or "Nothing was changed.", also)


def delete_field(field: Field, *, by: User | None) -> Effects:
    with changing_collection(by) as entry:
        field = _as_it_is_now(field)
        field.state = Field.State.DELETED
        field.save()
        return report(entry, f"The field “{field}” is deleted, with its values. Imports leave it out.")


def set_values(melody_ids: Collection[str], texts: Mapping[Field, str], *, by: User | None) -> Effects:
    """Give all these melodies the same values. An empty text, or a dash, clears a value."""
    with changing_collection(by) as entry:
        ids = _present(melody_ids)
        sentences = []
        for field, typed in texts.items():
            field = _as_it_is_now(field)
            text, stored = fitting(typed, field), stored_values(ids, [field.pk])
            before = {pk: stored.get((pk, field.pk), Value("", Origin.EDIT.value)) for pk in ids}
            if differing := [pk for pk in ids if before[pk].text != text]:
                for number, batch in enumerate(batches(sorted(differing), _BATCH)):
                    report_progress(number * _BATCH, len(differing), "Melodies")
                    write_values(((pk, field.pk), _edited(before[pk], text)) for pk in batch)
                sentences.append(_what_was_set(field, text, differing, {before[pk].text for pk in differing}))
        return report(entry, " ".join(sentences) or "Nothing was changed: the values are so already.")


def not_of_type(field: Field, texts: Collection[str]) -> str:
    return (
        f"In “{field}”, {some_of(quoted(map(shortened, texts)))} cannot be read as a {field.type}. "
        "Such a value stays as written, and no range finds it."
    )


def _edited(before: Value, text: str) -> Value:
    replaced = dict.fromkeys(filter(None, [*before.catalogued.split("\n"), before.text]))
    return Value(text, Origin.EDIT.value, "\n".join(replaced))


def _what_was_set(field: Field, text: str, ids: Collection[str], earlier: set[str]) -> str:
    now = f"now “{shortened(text)}”" if text else "cleared"
    replaced = some_of(quoted(map(shortened, sorted(earlier - {""}))))
    return f"“{field}” of {listed(ids, 'melodies')} is {now}{f' (before: {replaced})' * bool(replaced)}."


def _present(melody_ids: Collection[str]) -> set[str]:
    if not melody_ids:
        raise Refused("Select some melodies first.")
    ids = set(MelodyRecord.objects.filter(pk__in=melody_ids).values_list("pk", flat=True))
    if missing := min(set(melody_ids) - ids, default=None):
        was_here = MelodyRecord.with_removed.filter(pk=missing).exists()
        raise Refused(melody_is_gone(missing) if was_here else f"There is no melody “{missing}”.")
    return ids


def fitting(typed: str, field: Field) -> str:
    text = tidy_value(typed)
    if len(text) > MAX_TEXT_LENGTH:
        raise Refused(f"The value of “{field}” is longer than {MAX_TEXT_LENGTH:,} characters.")
    if not fits(text, field.type):
        raise Refused(
            f"“{field}” holds {field.type}s, such as {EXAMPLES[field.type]}, "
            f"and “{shortened(text)}” cannot be read as one. Nothing was changed."
        )
    return text


def _as_it_is_now(field: Field) -> Field:
    if now := Field.objects.filter(pk=field.pk).first():
        return now
    raise Refused(field_is_gone(field))


def known_type(type_name: str) -> str:
    if type_name not in TYPES:
        raise Refused(f"A field's type is one of {', '.join(TYPES)}.")
    return type_name


def free_name(name: str, own: Field | None = None) -> str:
    name = tidy_name(name)
    if not (key := field_key(name)):
        raise Refused("Give the field a name.")
    if len(name) > MAX_NAME_LENGTH:
        raise Refused(f"A field's name has at most {MAX_NAME_LENGTH} characters.")
    if key in BUILT_IN:
        raise Refused(f"Tunekin's tables have a column “{key}” of their own. Choose another name.")
    for other in Field.objects.all():
        if other != own and field_key(other.name) == key:
            raise Refused(f"There is already a field named “{other}”.")
    return name
