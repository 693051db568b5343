"""A round's design: what is rated, on which scale, and how the melodies are presented."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from annotations.presentation import Presentation
from annotations.scale import ZERO_TO_TWO, Scale
from annotations.scheme import MODE_GROUPS, OVERALL, OWN_SCHEME, PRESETS, Scheme
from groundwork.wording import with_and

Groups = tuple[tuple[str, ...], ...]


def grouped(modes: Mapping[str, object]) -> Groups:
    """The modes of each group, from the group of each mode."""
    groups = dict.fromkeys(modes.values())
    return tuple(tuple(mode for mode in modes if modes[mode] == group) for group in groups)


def groups_in_words(groups: Groups) -> str:
    return " | ".join(map(", ".join, groups))


USUAL_MODES = grouped(MODE_GROUPS)


class Design(NamedTuple):
    scheme: Scheme
    scale: Scale = ZERO_TO_TWO
    criteria: Mapping[str, str] = MappingProxyType({})  # a curator's own, by dimension
    modes: Groups = USUAL_MODES
    presentation: Presentation = Presentation()

    @property
    def name(self) -> str:
        """That of the preset which this is in every setting."""
        said = self.in_words()
        return next((name for name, preset in DESIGNS.items() if preset.in_words() == said), OWN_SCHEME)

    def in_words(self) -> dict[str, str]:
        """Every setting, under its heading. Two designs are the same if their words are."""
        per_line, whole = map(", ".join, self.scheme)
        criteria = (f"{name}: “{text}”" for name, text in sorted(self.criteria.items()))
        return {
            "For each line": per_line,
            "For the whole melody": whole,
            "Scale": _scale_in_words(self.scale),
            "Own criteria": "\n".join(criteria),
            "Groups of modes": "" if self.modes == USUAL_MODES else groups_in_words(self.modes),
            "Presentation": _presentation_in_words(self.presentation),
        }


def _scale_in_words(scale: Scale) -> str:
    low, high = (scale.value(str(end)) for end in (scale.low, scale.high))
    words = ", ".join(f"{value} “{text}”" for value, text in scale.labels_in_order)
    kind = "a slider" if scale.continuous else "whole numbers"
    return f"{kind} from {low} to {high}" + (f", with {words}" if words else "")


def _presentation_in_words(shown: Presentation) -> str:
    media = [word for word, is_on in (("notation", shown.notation), ("sound", shown.sound)) if is_on]
    hidden = [part for part in ("titles", "ids", "norm") if not getattr(shown, part)]
    plays = {1: "once", 2: "twice"}.get(shown.most_plays or 0, f"{shown.most_plays} times")
    said: Iterable[object] = (
        " and ".join(media) + (" only" if len(media) == 1 else ""),
        shown.recordings
        and f"recordings {'beside' if shown.synthesised else 'in place of'} the synthesised sound",
        hidden and f"with the {with_and(hidden)} hidden",
        shown.tempo and f"at {shown.tempo} quarter notes a minute",
        not shown.free_transposition and "in a fixed transposition",
        shown.most_plays and f"each melody played at most {plays}",
        shown.balanced_sides and "the variant first for half of the raters",
    )
    return "; ".join(str(part) for part in said if part)


_BLIND = Presentation(titles=False, ids=False, norm=False)
_BY_EAR = replace(_BLIND, notation=False, tempo=120, free_transposition=False)
_OVERALL = Scheme((), (OVERALL,))
_ONE_TO_SEVEN = Scale.parse("1..7", {"1": "Not at all similar", "7": "Very similar"})

LISTENING, SIMILE, SLIDERS = "Listening study", "SIMILE experiment", "Slider study"
DESIGNS = {
    **{name: Design(scheme) for name, scheme in PRESETS.items()},
    LISTENING: Design(
        _OVERALL, _ONE_TO_SEVEN, presentation=replace(_BY_EAR, most_plays=3, balanced_sides=True)
    ),
    # Frieler and Müllensiefen's abstract gives the task alone, so the scale and presentation are ours.
    SIMILE: Design(_OVERALL, _ONE_TO_SEVEN, presentation=replace(_BY_EAR, most_plays=2)),
    SLIDERS: Design(
        Scheme((), (OVERALL, "rhythm", "contour", "motifs")),
        Scale.parse("0.0..100.0", {"0": "Not at all similar", "100": "Very similar"}),
        presentation=replace(_BLIND, balanced_sides=True),
    ),
}
