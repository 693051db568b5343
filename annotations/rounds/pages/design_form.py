"""The part of the round's form that is its design: a preset, or every setting."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from django import forms

from annotations.design import DESIGNS, USUAL_MODES, Design
from annotations.dimension_names import LONGEST_DIMENSION, MOST_DIMENSIONS, USUAL_DIMENSIONS
from annotations.presentation import Presentation
from annotations.rounds.design_rules import FASTEST, LONGEST_CRITERIA, MOST_PLAYS, SLOWEST
from annotations.scale import ZERO_TO_TWO, Scale, ScaleError
from annotations.scheme import OWN_SCHEME, Scheme, chosen_scheme, in_order

SPARE_ROWS = 10
_HIDEABLE = {"titles": "Titles", "ids": "Ids", "norm": "The norm"}
_MEDIA = {"": "Notation and sound", "notation": "Notation only", "sound": "Sound only"}
_SOUNDS = {"": "Synthesised", "beside": "Recordings, and synthesised", "only": "Recordings only"}


def _text_area(rows: int, placeholder: str = "", **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "placeholder": placeholder})
    return forms.CharField(required=False, widget=widget, **options)


def _scale_end(label: str, usual: object) -> forms.DecimalField:
    widget = forms.NumberInput({"placeholder": usual, "step": "any"})
    return forms.DecimalField(label=label, required=False, max_digits=12, decimal_places=6, widget=widget)


class DesignForm(forms.Form):
    """A setting that is left empty is as in the 2008 report.

    A dimension has a row, known by its name if it is a usual one, and otherwise as own0, own1 and so on.
    """

    scheme = forms.ChoiceField(choices=[(name, name) for name in (*DESIGNS, OWN_SCHEME)])
    low = _scale_end("From", ZERO_TO_TWO.low)
    high = _scale_end("to", ZERO_TO_TWO.high)
    continuous = forms.BooleanField(label="A slider, for any value in between", required=False)
    labels = _text_area(
        3,
        label="Words for its points",
        help_text="One point on each line, such as “1 = Not at all similar”. Higher is more similar.",
    )
    modes = _text_area(
        3,
        "\n".join(map(", ".join, USUAL_MODES)),
        label="Those that raters can name, in place of the usual six",
        help_text="One group of related modes on each line, with commas between the modes.",
    )
    medium = forms.ChoiceField(label="Raters get", choices=list(_MEDIA.items()), required=False)
    recordings = forms.ChoiceField(label="The sound is", choices=list(_SOUNDS.items()), required=False)
    hidden = forms.MultipleChoiceField(
        label="Hide", choices=list(_HIDEABLE.items()), required=False, widget=forms.CheckboxSelectMultiple
    )
    tempo = forms.IntegerField(label="Fixed tempo", min_value=SLOWEST, max_value=FASTEST, required=False)
    most_plays = forms.IntegerField(label="Most plays", min_value=1, max_value=MOST_PLAYS, required=False)
    fixed_transposition = forms.BooleanField(label="Raters cannot transpose", required=False)
    balanced_sides = forms.BooleanField(
        label="The variant comes first for half of the raters", required=False
    )

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        given = data or initial
        used = [row for row in range(MOST_DIMENSIONS + SPARE_ROWS) if given.get(f"name_own{row}")]
        self.own_rows = [f"own{row}" for row in range(max(used, default=-1) + 1 + SPARE_ROWS)]
        rows = [(row, row) for row in (*USUAL_DIMENSIONS, *self.own_rows)]
        for scope in Scheme._fields:
            self.fields[scope] = forms.MultipleChoiceField(choices=rows, required=False)
        for row, _ in rows:
            # A browser sends a line break as two characters, so the operation checks the exact length.
            self.fields[f"criteria_{row}"] = _text_area(1, max_length=2 * LONGEST_CRITERIA)
        for row in self.own_rows:
            self.fields[f"name_{row}"] = forms.CharField(max_length=LONGEST_DIMENSION, required=False)

    def dimension_rows(self) -> Iterator[dict[str, Any]]:
        for number, row in enumerate((*USUAL_DIMENSIONS, *self.own_rows), 1 - len(USUAL_DIMENSIONS)):
            yield {
                "key": row,
                "label": f"Own dimension {number}" if number > 0 else row.capitalize(),
                "name": self[f"name_{row}"] if number > 0 else None,
                "criteria": self[f"criteria_{row}"],
                **{scope: row in (self[scope].value() or ()) for scope in Scheme._fields},
            }

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors.keys() & {*DesignForm.base_fields, *self.fields.keys() - self.base_fields.keys()}:
            return data
        try:
            if preset := DESIGNS.get(data["scheme"]):
                chosen_scheme(data["scheme"], data["per_line"], data["whole"])
            return data | {"design": preset or self._own_design(data)}
        except ValueError as error:
            raise forms.ValidationError({"scheme": str(error)}) from error

    def _own_design(self, data: dict[str, Any]) -> Design:
        names = {row: row for row in USUAL_DIMENSIONS}
        for row in self.own_rows:
            name, is_rated = " ".join(data[f"name_{row}"].split()), row in data["per_line"] + data["whole"]
            if name in names.values():
                raise ValueError(f"The dimension “{name}” has two rows.")
            if name and not is_rated:
                raise ValueError(f"Tick where “{name}” is rated, or empty its row.")
            if not name and (is_rated or data[f"criteria_{row}"]):
                raise ValueError("A dimension of your own has no name. Name it, or empty its row.")
            if name:
                names[row] = name
        groups = (tuple(filter(str.strip, line.split(","))) for line in data["modes"].splitlines())
        only_heard = (data["medium"], data["recordings"]) == ("sound", "only")  # so nothing can be transposed
        return Design(
            Scheme(*(tuple(names[row] for row in data[scope]) for scope in Scheme._fields)),
            _scale(data),
            {name: data[f"criteria_{row}"] for row, name in names.items()},
            tuple(groups) or USUAL_MODES,
            Presentation(
                notation=data["medium"] != "sound",
                sound=data["medium"] != "notation",
                **{part: part not in data["hidden"] for part in _HIDEABLE},
                tempo=data["tempo"],
                free_transposition=not data["fixed_transposition"] and not only_heard,
                most_plays=data["most_plays"],
                balanced_sides=data["balanced_sides"],
                recordings=bool(data["recordings"]),
                synthesised=data["recordings"] != "only",
            ),
        )


def _scale(data: dict[str, Any]) -> Scale:
    ends = [getattr(ZERO_TO_TWO, end) if data[end] is None else data[end] for end in ("low", "high")]
    if not data["continuous"] and any(end % 1 for end in ends):
        raise ScaleError("Only a slider can begin or end between two whole numbers.")
    labels: dict[str, str] = {}
    for line in filter(str.strip, data["labels"].splitlines()):
        point, equals, words = map(str.strip, line.partition("="))
        if not equals:
            raise ScaleError(
                f"Write the words for a point as in “1 = Not at all similar”, not “{line[:60]}”."
            )
        if point in labels:
            raise ScaleError(f"There are two labels for {point[:40]}.")
        labels[point] = words
    return Scale.parse(str(Scale(ends[0], ends[1], data["continuous"])), labels)


def values_of(design: Design) -> dict[str, Any]:
    """What the form holds for a design."""
    scale, shown = design.scale, design.presentation
    own = [name for name in in_order(design.scheme.dimensions) if name not in USUAL_DIMENSIONS]
    rows = {name: name for name in USUAL_DIMENSIONS} | {name: f"own{n}" for name, n in zip(own, count())}
    labels = [] if scale is ZERO_TO_TWO else scale.labels_in_order
    return {
        **{scope: [rows[name] for name in rated] for scope, rated in design.scheme._asdict().items()},
        **{f"name_{rows[name]}": name for name in own},
        **{f"criteria_{row}": design.criteria.get(name, "") for name, row in rows.items()},
        "low": scale.value(str(scale.low)),
        "high": scale.value(str(scale.high)),
        "continuous": scale.continuous,
        "labels": "\n".join(f"{value} = {words}" for value, words in labels),
        "modes": "" if design.modes == USUAL_MODES else "\n".join(map(", ".join, design.modes)),
        "medium": "" if shown.notation == shown.sound else "sound" if shown.sound else "notation",
        "recordings": "" if not shown.recordings else "beside" if shown.synthesised else "only",
        "hidden": [part for part in _HIDEABLE if not getattr(shown, part)],
        "tempo": shown.tempo,
        "most_plays": shown.most_plays,
        "fixed_transposition": not shown.free_transposition,
        "balanced_sides": shown.balanced_sides,
    }
