"""What every kind of import has in common. An app registers its kinds in `AppConfig.ready`.

A kind is one function from files to the rows of a report. Its preview is the same function, as a dry run.
"""

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from corpus.importing.catalogue_columns import Column
from corpus.importing.outcomes import Outcome, Result
from corpus.models import HistoryEntry
from corpus.notation.sources import Source
from groundwork.errors import CutOff, Refused

MELODIES = "melodies"
_NOT_SHOWN = "The preview did not show this, so it was not replaced."

Progress = Callable[[int, Sequence[Outcome]], None]


@dataclass(frozen=True)
class Run:
    """How an import is to be carried out."""

    replace: bool = False
    dry_run: bool = False
    encoding: str = ""  # of text that is not Unicode, if the importer has named it
    options: Collection[str] = ()  # those of the kind's options that are chosen
    settings: Mapping[str, str] = field(default_factory=dict)  # what is typed for the kind's settings
    columns: Sequence[str] = ()  # what is chosen for the columns of a catalogue, as in "Year=date"
    show_columns: Callable[[Sequence[Column]], object] = lambda columns: None  # takes what they became
    by: User | None = None  # None is the operator
    into: int | None = None  # the id of what the kind imports into
    description: str = "melodies and labels"
    shown: Container[str] | None = None  # the `replaces` of the preview's rows, if there was a preview
    entry: HistoryEntry | None = None  # where changes to the collection are recorded; by default, a new one
    # Takes a number of files and their rows, in the transaction that stores them.
    progress: Progress = lambda files, outcomes: None
    # What `progress` was given before an interruption.
    files_done: int = 0
    earlier: Sequence[Outcome] = ()

    @property
    def prefix(self) -> str:
        return self.settings.get("prefix", "")

    def id_of(self, name: str) -> str:
        """The site's id for what the files call a melody. One that has the prefix does not get it again."""
        return name if name.startswith(self.prefix) else self.prefix + name

    def may_replace(self, what: str) -> bool:
        return self.replace and (self.shown is None or what in self.shown)

    def conflict(self, outcome: Outcome) -> Outcome:
        """The row of something for which `may_replace` said no."""
        return outcome._replace(detail=f"{outcome.detail} {_NOT_SHOWN}") if self.replace else outcome


Importer = Callable[[Sequence[Source], Run], list[Outcome]]


class Setting(NamedTuple):
    """Something that the importer may type, since the files may not say it."""

    label: str
    help: str
    check: Callable[[str], object] = lambda text: None  # raises `Refused`
    suggestions: Callable[[], Iterable[str]] | None = None


@dataclass(frozen=True)
class Kind:
    name: str
    importer: Importer  # gives every row to `run.progress`, and stores nothing in a dry run
    roles: tuple[str, ...]
    page: str  # the name of the URL that has its form
    finished: str  # a template that says where to go after the import
    options: Mapping[str, str] = field(default_factory=dict)  # the label of each tick box, by name
    settings: Mapping[str, Setting] = field(default_factory=dict)
    # Whether files of these names are of this kind, though they were sent as melodies.
    claims: Callable[[Sequence[str]], bool] = lambda names: False
    into: str = ""  # what it imports into, such as a draft. Its page then takes that thing's id.
    # The heading under which its settings are folded away, if the files can always be read without them.
    optional_settings: str = ""
    check_settings: Callable[[Mapping[str, str]], object] = lambda settings: None  # all of them together

    @property
    def may_need_settings(self) -> bool:
        return bool(self.settings) and not self.optional_settings

    def address(self, into: int | None) -> str:
        return reverse(self.page, args=[into] if self.into else [])


kinds: dict[str, Kind] = {}


def register(kind: Kind) -> None:
    kinds[kind.name] = kind


def kind_for(name: str, sources: Sequence[Source]) -> Kind:
    """The kind of this name, unless the files are sent as melodies and another kind claims them."""
    names = [source.name for source in sources]
    return next((kind for kind in kinds.values() if name == MELODIES and kind.claims(names)), kinds[name])


def all_or_nothing(store: Importer) -> Importer:
    """Make an importer of a function that just stores. A dry run, or a refusal, is rolled back."""

    @wraps(store)
    @transaction.atomic
    def importer(sources: Sequence[Source], run: Run) -> list[Outcome]:
        if run.files_done:
            return []
        try:
            with transaction.atomic():
                outcomes = store(sources, run)
                transaction.set_rollback(run.dry_run)
        except CutOff:
            raise
        except Refused as refusal:
            outcomes = [Outcome(Result.REFUSED, detail=str(refusal))]
        run.progress(len(sources), outcomes)
        return outcomes

    return importer
