"""What can be rated, and the preset schemes. Source: Volk et al. 2008, section 2.1."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

DIMENSIONS = ("rhythm", "contour", "motifs", "mode", "text", "form")
OVERALL = "overall"
NOT_APPLICABLE = "NA"
VALUES = ("0", "1", "2", NOT_APPLICABLE)

MODE_GROUPS = {"major": 1, "lydian": 1, "mixolydian": 1, "minor": 2, "dorian": 2, "phrygian": 2}


class Scheme(NamedTuple):
    """The dimensions rated for each line, and those rated for the whole melody."""

    per_line: tuple[str, ...]
    whole: tuple[str, ...]

    @property
    def dimensions(self) -> tuple[str, ...]:
        """Each of them once."""
        return tuple(dict.fromkeys((*self.per_line, *self.whole)))


ALL_SIX = Scheme(DIMENSIONS, ("contour",))
VOLK_2008 = Scheme(("rhythm", "contour"), ("contour", "motifs", "mode", "text"))
PRESETS = {"All six per line": ALL_SIX, "Volk 2008": VOLK_2008}
OWN_SCHEME = "Own scheme"


def chosen_scheme(name: str, per_line: Iterable[str], whole: Iterable[str]) -> Scheme:
    """A preset, or else these dimensions. Raises `ValueError` for both at once, since one would be lost."""
    own = Scheme(tuple(dict.fromkeys(per_line)), tuple(dict.fromkeys(whole)))
    if name in PRESETS and any(own):
        raise ValueError(f"Give either a scheme, or dimensions of your own. Those of “{name}” are fixed.")
    return PRESETS.get(name, own)


def in_order(dimensions: Iterable[str]) -> tuple[str, ...]:
    """Overall similarity, the report's six, and then any others as they come."""
    usual = (OVERALL, *DIMENSIONS)
    return tuple(sorted(dict.fromkeys(dimensions), key=lambda name: (*usual, name).index(name)))


def rate_modes(reference: str, variant: str, groups: Mapping[str, object] = MODE_GROUPS) -> str:
    """The mode rule: 2 for the same mode, 1 for the same group, otherwise 0."""
    if reference == variant:
        return "2"
    return "1" if groups[reference] == groups[variant] else "0"
