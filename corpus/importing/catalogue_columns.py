"""What each column of a catalogue becomes: the ids, a field, or nothing."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from corpus.fields.names import BUILT_IN, MAX_FIELDS, MAX_NAME_LENGTH, field_key
from corpus.fields.operations import not_of_type
from corpus.fields.queries import field_named
from corpus.fields.values import TYPES, ambiguity, fits, guess_type, misreading, undecided_number
from corpus.models import Field
from groundwork.errors import Refused
from groundwork.text import tidy_name
from groundwork.wording import shortened

ID, SKIP = "id", "skip"
USES = {ID: "the melody’s id", **{name: choice.label for name, choice in TYPES.items()}, SKIP: "left out"}
_EXAMPLES = 3
_UNDECIDED = " Nothing shows whether “{}” has decimals or thousands. To read it as a number, choose a type."
_CLASH = (
    "The field “{}” holds {}, but this column is written otherwise, so “{}” would be misread. "
    "Write it as the field is, or choose a type for the whole field."
)


class Column(NamedTuple):
    """As the preview shows it."""

    heading: str
    use: str  # one of `USES`
    note: str
    examples: Sequence[str]


class Option(NamedTuple):
    value: str
    label: str
    selected: bool


def read_choices(choices: Iterable[str]) -> dict[str, str]:
    """The use of each column, by heading, from texts such as "Year=date"."""
    uses = {}
    for choice in filter(None, choices):
        heading, _, use = (tidy_name(part) for part in choice.rpartition("="))
        if not heading or use.lower() not in USES:
            raise Refused(f"“{shortened(choice)}” should be a heading, = and one of {', '.join(USES)}.")
        uses[heading] = use.lower()
    return uses


def offered(found: Iterable[Sequence[Any]], choices: Iterable[str]) -> list[tuple[Column, list[Option]]]:
    """Each column that a preview has found, with its options. One that only keeps a guess has no value."""
    chosen = set(map(field_key, read_choices(choices)))

    def option(column: Column, use: str) -> Option:
        is_guess = use == column.use and field_key(column.heading) not in chosen
        return Option("" if is_guess else f"{column.heading}={use}", USES[use], use == column.use)

    return [(column, [option(column, use) for use in USES]) for column in map(Column._make, found)]


def examples_of(texts: Iterable[str]) -> list[str]:
    return [shortened(text, 40) for text, _ in zip(filter(None, texts), range(_EXAMPLES), strict=False)]


class FieldChooser:
    """For all the tables of one import. `provisional` are the fields that its headers have just made."""

    def __init__(self, uses: Mapping[str, str], provisional: Collection[int]) -> None:
        self.uses = {field_key(heading): use for heading, use in uses.items()}
        self.provisional = set(provisional)
        self.fields = list(Field.objects.all())  # new ones are not saved here
        self.deleted = list(Field.with_removed.filter(state=Field.State.DELETED))
        self.retyped: list[Field] = []
        self.settled: list[Field] = []  # provisional ones that get another type

    def choose(
        self, heading: str, texts: Collection[str], headings: Collection[str], taken: Collection[Field]
    ) -> tuple[Field | None, Column]:
        """`texts` are the column's different values, and `taken` the fields of the columns before it."""
        chosen, name = self.uses.get(field_key(heading)), _field_name(heading)
        field = field_named(name, self.fields)
        if cause := self._why_left_out(heading, texts, headings, field, taken):
            return None, Column(heading, SKIP, cause, examples_of(texts))
        is_new = not field or field.pk in self.provisional
        if not field:
            self.fields.append(field := Field(name=name))
        self.provisional.discard(field.pk)
        use = chosen if chosen in TYPES else guess_type(name, texts) if is_new else field.type_name
        note = f"A new field{f', “{field}”' * (field.name != heading)}." if is_new else f"It fills “{field}”."
        if is_new and not chosen and (number := undecided_number(texts)) and use == "text":
            note += _UNDECIDED.format(number) * all(fits(text, "number") for text in texts)
        if use != field.type_name:
            note += f" It held {field.type_label}." * (not is_new)
            field.type_name = use
            (self.settled if is_new else self.retyped).extend([field] * bool(field.pk))
        return field, Column(heading, use, note, examples_of(texts))

    def _why_left_out(
        self,
        heading: str,
        texts: Collection[str],
        headings: Collection[str],
        field: Field | None,
        taken: Collection[Field],
    ) -> str:
        key = field_key(heading)
        if (chosen := self.uses.get(key)) == SKIP:
            return "It was chosen to be left out."
        if any(field is other for other in taken):
            return f"An earlier column fills the field “{field}”."
        if not key or len(_field_name(heading)) > MAX_NAME_LENGTH:
            return f"A field's name has from 1 to {MAX_NAME_LENGTH} letters."
        if not field and len(self.fields) >= MAX_FIELDS:
            return f"A site can have at most {MAX_FIELDS} fields."
        if chosen in TYPES:
            return ""
        if key in ("norm", "reference"):
            return "Only a labels file sorts melodies into norms."
        is_download = {"melody", "title", "notes", "lines"} <= set(map(field_key, headings))
        is_count = key in ("notes", "lines") and bool(texts) and all(text.isdecimal() for text in texts)
        if is_count or (is_download and key in BUILT_IN):
            return "Tunekin has this column of its own."
        if field:
            clash = field.pk not in self.provisional and misreading(texts, field.type_name)
            return _CLASH.format(field, field.type_label, clash) if clash else ""
        if field_named(_field_name(heading), self.deleted):
            return "A curator has deleted this field. To make it anew, choose a type for the column."
        return "" if texts else "It is empty."


def doubts(field: Field, texts: Collection[str]) -> list[str]:
    """What a curator should check in these values."""
    sentences = []
    if misfits := [text for text in texts if not fits(text, field.type)]:
        sentences.append(not_of_type(field, misfits))
    if sentence := ambiguity(texts, field.type_name):
        sentences.append(f"In “{field}”, {sentence}")
    return sentences


def _field_name(heading: str) -> str:
    return f"{heading} (catalogue)" if field_key(heading) in BUILT_IN else heading
