"""A round's design, as a call sends and gets it."""

from dataclasses import replace
from typing import Any

from rest_framework import serializers

from annotations.design import DESIGNS, Design
from annotations.rounds.design_rules import FASTEST, MOST_PLAYS, SLOWEST
from annotations.scale import Scale, ScaleError
from annotations.scheme import PRESETS, chosen_scheme
from groundwork.api.inputs import Input

SCALE = "`1..7` is whole numbers, and `0.0..2.0` is a slider."
LABELS = "Words for some points of the scale, by value."
CRITERIA = "What raters are told, by dimension. A dimension of your own needs them."
MODES = "The modes that raters can name, as a list for each group."


class PresentationSerializer(Input):
    notation = serializers.BooleanField(required=False)
    sound = serializers.BooleanField(required=False)
    titles = serializers.BooleanField(required=False)
    ids = serializers.BooleanField(required=False)
    norm = serializers.BooleanField(required=False)
    tempo = serializers.IntegerField(
        min_value=SLOWEST,
        max_value=FASTEST,
        allow_null=True,
        required=False,
        help_text="Quarter notes a minute. With null, raters choose.",
    )
    free_transposition = serializers.BooleanField(required=False)
    most_plays = serializers.IntegerField(
        min_value=1, max_value=MOST_PLAYS, allow_null=True, required=False, help_text="Of each melody."
    )
    balanced_sides = serializers.BooleanField(
        required=False, help_text="The variant comes first for half of the raters."
    )
    recordings = serializers.BooleanField(required=False, help_text="Raters hear the melodies' recordings.")
    synthesised = serializers.BooleanField(required=False, help_text="With false, they hear only those.")


def texts_field(help_text: str, **options: Any) -> serializers.DictField:
    return serializers.DictField(child=serializers.CharField(), help_text=help_text, **options)


def modes_field(**options: Any) -> serializers.ListField:
    group = serializers.ListField(child=serializers.CharField())
    return serializers.ListField(child=group, help_text=MODES, **options)


class DesignInput(Input):
    """A setting that is left out stays as it is."""

    preset = serializers.ChoiceField(
        list(DESIGNS), required=False, allow_null=True, help_text="Every setting that is not given here."
    )
    scheme = serializers.ChoiceField(
        list(PRESETS), required=False, help_text="The dimensions alone. Or give `per_line` and `whole`."
    )
    per_line = serializers.ListField(child=serializers.CharField(), default=list)
    whole = serializers.ListField(child=serializers.CharField(), default=list)
    scale = serializers.CharField(required=False, help_text=SCALE)
    scale_labels = texts_field(LABELS, required=False)
    criteria = texts_field(CRITERIA, required=False)
    modes = modes_field(required=False)
    presentation = PresentationSerializer(required=False)

    def validate_scale(self, text: str) -> Scale:
        try:
            return Scale.parse(text)
        except ScaleError as error:
            raise serializers.ValidationError(str(error)) from error


def design_from(sent: dict[str, Any], present: Design) -> Design:
    """What a `DesignInput` makes of a design."""
    start = DESIGNS.get(sent.get("preset", ""), present)
    try:
        scheme = chosen_scheme(sent.get("scheme", ""), sent["per_line"], sent["whole"])
    except ValueError as error:
        raise serializers.ValidationError(str(error)) from error
    if not any(scheme) and not any(start.scheme):
        raise serializers.ValidationError("Give either a scheme, or dimensions in per_line and whole.")
    scale = sent.get("scale", start.scale)
    labels = sent.get("scale_labels", start.scale.labels if scale == start.scale else {})
    return Design(
        scheme if any(scheme) else start.scheme,
        replace(scale, labels=labels),
        sent.get("criteria", start.criteria),
        sent.get("modes", start.modes),
        replace(start.presentation, **sent.get("presentation", {})),
    )
