"""Reading the files of an import of ratings. Their headers tell the ratings file from its companions."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from annotations.rounds.names import LONGEST_NAME
from annotations.statistics.companions import COMPANIONS, Companion
from annotations.statistics.file import UNNAMED_ROUND, RatingsFile, alike_names, read_ratings
from annotations.statistics.filed_rounds import CompanionRow, FiledRound, add_companion, gather_rounds
from corpus.importing.labels_files import MAX_TABLE_BYTES, TABLES, is_table
from corpus.importing.outcomes import Outcome, Result, table_outcomes
from corpus.notation.errors import NotationError
from corpus.notation.sources import Source
from groundwork.errors import Refused, refusing
from groundwork.tables.account import Account, Place
from groundwork.tables.errors import NoHeader, TableError
from groundwork.text import storable

_NO_TABLE = f"In a folder or zip, a table is read only if its name ends in {', '.join(TABLES)}."


class Filed(NamedTuple):
    rounds: dict[str, FiledRound]
    file: str  # the name of the ratings file
    report: list[Outcome]  # of what was read from each file, and what was not


class _Table(NamedTuple):
    name: str
    account: Account
    companion: Companion
    rows: dict[CompanionRow, Place]


def refusing_file(name: str) -> AbstractContextManager[None]:
    return refusing((TableError, NotationError), f"Nothing was imported. {name}:\n")


def read_files(sources: Sequence[Source], encoding: str, scale: str = "", round_name: str = "") -> Filed:
    """Refused if anything in them is wrong. The scale is for a ratings file that has none."""
    main: list[tuple[str, Account, RatingsFile]] = []
    companions = []
    for source in filter(may_be_table, sources):
        with refusing_file(source.name):
            data, account = source.data(limit=MAX_TABLE_BYTES), Account()
            try:
                file = read_ratings(
                    data,
                    scale=scale or None,
                    round_name=round_name or _named_after(source),
                    encoding=encoding,
                    account=account,
                )
                main.append((source.name, account, file))
            except NoHeader as error:
                companions.append(_companion(source.name, data, encoding, error))
    if len(main) != 1:
        found = f"{main[0][0]} and {main[1][0]} both hold ratings" if main else "There is no ratings file"
        raise Refused(f"Nothing was imported. {found}. Give one ratings file, with its companions if any.")
    [(name, account, file)] = main
    with refusing_file(name):
        rounds = gather_rounds(file)
        if not rounds:
            raise TableError("It has no ratings.")
        if round_name and len(rounds) > 1:
            raise TableError(
                f"It holds {len(rounds)} rounds, which cannot share a name. Give no name on import."
            )
    report = table_outcomes(name, account)
    report += [Outcome(Result.WARNING, "", name, warning) for warning in alike_names(file.ratings)]
    kinds: dict[str, str] = {}
    for table in sorted(companions, key=lambda table: COMPANIONS.index(table.companion)):
        with refusing_file(table.name):
            if (title := table.companion.title) in kinds:
                raise TableError(f"{kinds[title]} holds {title} too. Give one file of each kind.")
            kinds[title] = table.name
            add_companion(rounds, file.ratings, table.rows, table.account)
        report += table_outcomes(table.name, table.account)
    if round_name:  # only now, since the companions call it as the ratings file does
        [only] = rounds.values()
        rounds = {round_name: replace(only, name=round_name)}
    return Filed(rounds, name, [*report, *not_tables(sources)])


def _named_after(source: Source) -> str:
    """The file's name or, if that is just "ratings", the name of its folder or zip."""
    path = PurePosixPath(storable(source.name).replace("\\", "/"))
    folder = path.parent.name.removesuffix(".zip").strip(". ")
    name = folder if path.stem.casefold() == "ratings" else path.stem
    return " ".join(name.split())[:LONGEST_NAME].strip() or UNNAMED_ROUND


def may_be_table(source: Source) -> bool:
    """A file that was chosen by itself is read whatever its name."""
    return not source.inner or is_table(source)


def not_tables(sources: Sequence[Source]) -> list[Outcome]:
    return [Outcome(Result.SKIPPED, "", s.name, _NO_TABLE) for s in sources if not may_be_table(s)]


def _companion(name: str, data: bytes, encoding: str, not_ratings: NoHeader) -> _Table:
    for companion in COMPANIONS:
        with suppress(NoHeader):
            account = Account()
            return _Table(name, account, companion, companion.read(data, encoding, account))
    kinds = [f"A table of {one.title} needs {', '.join(one.required)}." for one in COMPANIONS]
    raise TableError("\n".join([f"It is no ratings file. {not_ratings}", "Nor is it a companion.", *kinds]))
