"""What the API and the editor's page take and give when music is corrected or entered."""

from fractions import Fraction
from typing import Any

from rest_framework import serializers

from corpus.melodies.correcting import text_of
from corpus.models import MelodyVersion
from corpus.notation.editing.barring import meters_of, upbeat_of
from corpus.notation.editing.keys import KEY_CHANGES, RENAME, TONICS, tonic_name
from corpus.notation.editing.settings import FREE
from corpus.notation.melody import Melody
from corpus.notation.pitch import MODES
from corpus.notation.readers.limits import MAX_TEXT
from groundwork.api.inputs import Input, id_field


def _abc_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(trim_whitespace=False, max_length=MAX_TEXT, **options)


class MusicSettings(Input):
    meter = serializers.CharField(
        required=False,
        max_length=60,
        help_text=f"For the whole melody, such as `3/4`, `2+2+3/8` or `{FREE}`.",
    )
    upbeat = serializers.RegexField(
        r"^[0-9]{1,6}(/[1-9][0-9]{0,5}|\.[0-9]{1,6})?$",
        required=False,
        help_text="In quarter notes, such as `0`, `1` or `3/2`.",
        error_messages={"invalid": "Give a number of quarter notes, such as 0, 1 or 3/2."},
    )
    tonic = serializers.ChoiceField(list(TONICS), required=False)
    mode = serializers.ChoiceField(list(MODES), required=False)
    key_change = serializers.ChoiceField(
        list(KEY_CHANGES),
        default=RENAME,
        help_text="In the new key the notes "
        + "; or ".join(f"{what} (`{name}`)" for name, what in KEY_CHANGES.items()),
    )

    def validate_upbeat(self, quarters: str) -> Fraction:
        return Fraction(quarters)

    def validate_tonic(self, name: str) -> int:
        return TONICS[name]


class NewVersion(Input):
    version = id_field(help_text="The version you saw. A call that would overrule a later one is refused.")


class Correction(MusicSettings, NewVersion):
    abc = _abc_field(required=False, help_text="That version's text, with your changes.")
    confirm_barring = serializers.BooleanField(default=False)


class NewMelody(Input):
    id = serializers.CharField()
    abc = _abc_field(help_text="One tune. Each row of music is a line.")


class MusicSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField()
    abc = serializers.CharField(help_text="As the editor shows it.")
    meters = serializers.ListField(child=serializers.CharField())
    upbeat = serializers.CharField(help_text="In quarter notes.")
    tonic = serializers.CharField(allow_blank=True)
    mode = serializers.CharField(allow_blank=True)


def music_of(version: MelodyVersion) -> dict[str, Any]:
    return {"version": version.number, "abc": text_of(version), **settings_of(version.melody)}


def settings_of(melody: Melody) -> dict[str, Any]:
    key = melody.bars[0].key
    meters = [str(meter or FREE) for meter in meters_of(melody)]
    return {"meters": meters, "upbeat": str(upbeat_of(melody)), "tonic": tonic_name(key), "mode": key.mode}
