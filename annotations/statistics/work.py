"""A ratings file and its companions as each rater's work, which is the form in which a site stores them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from annotations.answers import MAX_COMMENT
from annotations.scheme import MODE_GROUPS
from annotations.statistics.file import RatingsFile
from annotations.statistics.ratings import Compared
from corpus.tabular.errors import TableError
from corpus.tabular.reading import Place, read_rows

DESCRIPTION_COLUMNS = ("round", "melody", "rater", "form", "mode", "version")
COMMENT_COLUMNS = ("round", "norm", "reference", "variant", "rater", "comment")


@dataclass(slots=True)
class Work:
    """One rater on one comparison."""

    place: Place
    submitted: bool = False
    comment: str = ""
    pairing: dict[int, tuple[int, Place]] = field(
        default_factory=dict
    )  # by variant line; 0 is no counterpart


class Described(NamedTuple):
    place: Place
    round: str
    melody: str
    rater: str
    form: str
    mode: str
    version: str


AllWork = dict[tuple[Compared, str], Work]


def gather_work(file: RatingsFile) -> AllWork:
    """Raises `TableError` where a rater pairs a line in two ways, or submits only part of a comparison."""
    ratings, found, problems = file.ratings, AllWork(), {}
    columns = (
        ratings.comparison,
        ratings.rater,
        ratings.variant_line,
        ratings.reference_line,
        ratings.submitted,
    )
    for place, comparison, rater, line, reference_line, submitted in zip(
        file.places, *(column.tolist() for column in columns), strict=True
    ):
        compared, name = key = ratings.comparisons[comparison], ratings.raters[rater]
        work = found.get(key) or found.setdefault(key, Work(place, bool(submitted)))
        if work.submitted != submitted:
            problems[key] = (
                f"Rows {work.place} and {place} differ on whether {name} submitted {compared.variant}."
            )
        if line:
            paired, first = work.pairing.setdefault(line, (reference_line, place))
            if paired != reference_line:
                problems[key] = (
                    f"Rows {first} and {place}: {name} pairs line {line} of {compared.variant} in two ways."
                )
    if problems:
        raise TableError.listing(list(problems.values()))
    return found


def add_comments(work: AllWork, data: bytes) -> None:
    """A comment on a comparison that its author did not rate becomes work that is not submitted."""
    known = {compared[:4]: compared for compared, _ in work}
    problems = []
    for place, cells in read_rows(data, COMMENT_COLUMNS):
        round_, norm, reference, variant, rater, comment = cells
        if not all(cells[:5]):
            problems.append(f"Row {place}: {COMMENT_COLUMNS[cells.index('')]} is empty.")
            continue
        compared = known.get((round_, norm, reference, variant), Compared(round_, norm, reference, variant))
        own = work.setdefault((compared, rater), Work(place))
        if own.comment not in ("", comment):
            problems.append(f"Row {place} is a second comment by {rater} on {variant}.")
        elif len(comment) > MAX_COMMENT:
            problems.append(f"Row {place}: a comment has at most {MAX_COMMENT:,} characters.")
        own.comment = comment
    if problems:
        raise TableError.listing(problems)


def read_descriptions(data: bytes) -> list[Described]:
    found: dict[tuple[str, ...], Described] = {}
    problems = []
    for place, cells in read_rows(data, DESCRIPTION_COLUMNS[:-1], DESCRIPTION_COLUMNS[-1:]):
        round_, melody, rater, form, mode, version = cells
        row = Described(place, round_, melody, rater, form, mode.casefold(), version)
        first = found.setdefault((round_, melody, rater, version), row)
        if not all(cells[:3]):
            problems.append(f"Row {place}: {DESCRIPTION_COLUMNS[cells.index('')]} is empty.")
        elif row.mode not in ("", *MODE_GROUPS):
            problems.append(f"Row {place}: mode is “{mode}”, not one of {', '.join(MODE_GROUPS)}.")
        elif first[1:] != row[1:]:
            problems.append(f"Rows {first.place} and {place} contradict each other on {melody}.")
    if problems:
        raise TableError.listing(problems)
    return list(found.values())
