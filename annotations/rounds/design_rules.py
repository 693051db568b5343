"""The designs that a round can be run with, and how a round stores one."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace

from annotations.design import USUAL_MODES, Design, Groups
from annotations.dimension_names import MOST_DIMENSIONS, USUAL_DIMENSIONS, dimension_fault
from annotations.models import Round
from annotations.presentation import Presentation
from annotations.scale import ZERO_TO_TWO, Scale, ScaleError
from annotations.scheme import NOT_APPLICABLE, Scheme, in_order
from groundwork.errors import Refused
from groundwork.tables.names import ALIKE, look_alikes, name_key

LONGEST_CRITERIA = 5000
LONGEST_WORDS = 100  # of a label or a mode
MOST_LABELS = 101
MOST_MODES = 100
SLOWEST, FASTEST = 40, 240
MOST_PLAYS = 100


def checked(design: Design) -> Design:
    """The design in its one spelling. Refuses one that cannot be run, with every cause."""
    criteria = {name: "\n".join(text.strip().splitlines()) for name, text in design.criteria.items()}
    tidy = design._replace(
        scheme=Scheme(*map(in_order, design.scheme)),
        scale=_with_tidy_labels(design.scale),
        criteria={name: text for name, text in criteria.items() if text},
        modes=tuple(tuple(" ".join(mode.split()) for mode in group) for group in design.modes if group),
    )
    faults = [
        *_dimension_faults(tidy.scheme, tidy.criteria),
        *_mode_faults(tidy.modes),
        *_presentation_faults(tidy.presentation, tidy.scheme),
    ]
    if faults:
        raise Refused(" ".join(faults))
    return tidy


def set_design(round_: Round, design: Design) -> None:
    """What is as in the 2008 report is stored as nothing."""
    scale, usual = design.scale, asdict(Presentation())
    modes = [[mode, str(number)] for number, group in enumerate(design.modes, 1) for mode in group]
    round_.per_line, round_.whole = map(list, design.scheme)
    round_.scale_range = str(scale)
    round_.scale_labels = (
        {} if (scale, scale.labels) == (ZERO_TO_TWO, ZERO_TO_TWO.labels) else {**scale.labels}
    )
    round_.criteria = dict(design.criteria)
    round_.own_modes = [] if design.modes == USUAL_MODES else modes
    round_.presented = {
        name: value for name, value in asdict(design.presentation).items() if value != usual[name]
    }


def _with_tidy_labels(scale: Scale) -> Scale:
    if len(scale.labels) > MOST_LABELS:
        raise Refused(f"A scale has at most {MOST_LABELS} labels.")
    labels: dict[str, str] = {}
    for point, text in scale.labels.items():
        try:
            value = scale.value(point)
        except ScaleError:
            value = NOT_APPLICABLE
        if value == NOT_APPLICABLE:
            raise Refused(f"There is a label for “{point[:40]}”, which is not on the scale {scale}.")
        if value in labels:
            raise Refused(f"There are two labels for {value}.")
        labels[value] = " ".join(text.split())
        if not 0 < len(labels[value]) <= LONGEST_WORDS:
            raise Refused(f"The label for {value} needs 1 to {LONGEST_WORDS} characters.")
    return ZERO_TO_TWO if scale == ZERO_TO_TWO and not labels else replace(scale, labels=labels)


def _dimension_faults(scheme: Scheme, criteria: Mapping[str, str]) -> Iterator[str]:
    rated = scheme.dimensions
    if not 0 < len(rated) <= MOST_DIMENSIONS:
        yield f"A scheme rates at least one dimension, and at most {MOST_DIMENSIONS}."
        return
    for name in rated:
        if fault := dimension_fault(name):
            yield f"{fault[0].upper()}{fault[1:]}."
        elif name not in USUAL_DIMENSIONS and name not in criteria:
            yield f"“{name}” is none of {', '.join(USUAL_DIMENSIONS)}, so it needs criteria of your own."
    for one, other in look_alikes(name for name in rated if name not in USUAL_DIMENSIONS):
        yield f"The dimensions “{one}” and “{other}” {ALIKE}."
    for name, text in criteria.items():
        if name not in rated:
            yield f"There are criteria for “{name[:100]}”, which is not rated. Rate it, or remove them."
        elif len(text) > LONGEST_CRITERIA:
            yield f"The criteria for “{name}” have more than {LONGEST_CRITERIA:,} characters."


def _mode_faults(groups: Groups) -> Iterator[str]:
    modes = [mode for group in groups for mode in group]
    if not 2 <= len(modes) <= MOST_MODES:
        yield f"Raters need 2 to {MOST_MODES} modes to choose from."
        return
    keys = list(map(name_key, modes))
    for place, (mode, key) in enumerate(zip(modes, keys, strict=True)):
        if not key or len(mode) > LONGEST_WORDS or "," in mode:
            yield f"A mode's name has 1 to {LONGEST_WORDS} characters and no comma, unlike “{mode[:100]}”."
        elif keys.index(key) < place:
            yield f"The mode “{mode}” is listed twice. A mode is in one group."


def _presentation_faults(shown: Presentation, scheme: Scheme) -> Iterator[str]:
    if not shown.notation and not shown.sound:
        yield "With neither notation nor sound, raters would have nothing to judge."
        return
    if shown.tempo is not None and not SLOWEST <= shown.tempo <= FASTEST:
        yield f"A tempo is {SLOWEST} to {FASTEST} quarter notes a minute."
    if shown.most_plays is not None and not 1 <= shown.most_plays <= MOST_PLAYS:
        yield f"A limit on plays is 1 to {MOST_PLAYS}."
    if not shown.sound and (shown.tempo or shown.most_plays):
        yield "Without sound there is no tempo to fix and no playing to limit."
    if shown.recordings and not shown.sound:
        yield "Without sound there are no recordings to offer."
    if not shown.synthesised and not shown.recordings:
        yield "Only recordings can take the place of the synthesised sound."
    if not shown.synthesised and shown.tempo:
        yield "Recordings keep their own tempo, so none can be fixed."
    if not shown.synthesised and not shown.notation and shown.free_transposition:
        yield "Recordings cannot be transposed, so without notation the transposition has to be fixed."
    if not shown.notation and shown.synthesised and "text" in scheme.whole:
        yield "Text cannot be rated without notation, since the words are not sung."
    if scheme.per_line and not shown.notation:
        yield "Ratings for each line need notation, which shows the lines."
    if scheme.per_line and shown.most_plays:
        yield "Ratings for each line cannot have a limit on plays, since raters play the lines one by one."
    if scheme.per_line and shown.balanced_sides:
        yield "Ratings for each line keep the reference on the left, so the sides cannot be balanced."
