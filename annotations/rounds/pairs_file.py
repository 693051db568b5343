"""The pairs file: `reference,variant`, and optionally `use`, `lowest` and `highest`."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from annotations.exchange.files import may_be_table, not_tables
from annotations.models import Round
from annotations.rounds.drafts import queue_comparisons
from annotations.rounds.locks import hold_round
from annotations.rounds.pair_lists import check_room, problems_of, rows_of, store_list
from annotations.rounds.wanted import MOST_PAIRS, REPEATED, Kind, ListedPair, Wanted
from corpus.importing import kinds
from corpus.importing.kinds import Run, all_or_nothing
from corpus.importing.labels_files import MAX_TABLE_BYTES
from corpus.importing.outcomes import Outcome, Result, table_outcomes
from corpus.notation.errors import NotationError
from corpus.notation.reading import tidy_id
from corpus.notation.sources import Source
from groundwork.derived.editions import digest
from groundwork.errors import Refused
from groundwork.roles import CURATOR
from groundwork.tables.account import Account, Place
from groundwork.tables.errors import TableError
from groundwork.tables.reading import read_rows
from groundwork.tables.table import Table
from groundwork.text import storable
from groundwork.wording import how_many

COLUMNS = ListedPair._fields
PROBLEMS_REPORTED = 1000


def pairs_table(round_: Round) -> Table:
    """A round's comparisons as a pairs file, which another draft can take."""
    found = round_.comparisons.order_by("pk").values_list(
        "reference__record", "variant__record", "purpose", "showings", "expected"
    )
    rows = [
        (reference, variant, REPEATED if showings > 1 else purpose, *(expected or (None, None)))
        for reference, variant, purpose, showings, expected in found
    ]
    return Table(COLUMNS, rows, "Pairs")


@all_or_nothing
def import_pairs(sources: Sequence[Source], run: Run) -> list[Outcome]:
    """Each file becomes one list, known by its name. A file with a wrong row is not taken."""
    round_ = Round.objects.filter(pk=run.into or 0).first()
    if round_ is None or run.by is None:
        raise Refused("The draft that these pairs are for does not exist, or has been deleted.")
    hold_round(round_, Round.Status.DRAFT)
    report = not_tables(sources)
    for source in filter(may_be_table, sources):
        name, account = storable(source.name), Account()
        try:
            pairs = _read(source.data(MAX_TABLE_BYTES), run.encoding, account)
        except (TableError, NotationError) as error:
            report.append(Outcome(Result.REFUSED, "", name, storable(str(error))))
            continue
        places = list(pairs.values())
        if problems := list(problems_of(list(pairs), round_.scale)):
            report += [
                Outcome(Result.REFUSED, "", name, storable(f"Row {places[n]}: {why}"))
                for n, why in problems[:PROBLEMS_REPORTED]
            ]
            wrong = f"No pair was taken, because of {how_many(len(problems), 'wrong row')}."
            report.append(Outcome(Result.WARNING, "", name, wrong))
        else:
            report += _store(round_, name, list(pairs), run)
        report += table_outcomes(name, account)
    if any(outcome.result in (Result.ADDED, Result.REPLACED) for outcome in report):
        queue_comparisons(round_, by=run.by)
    return report


def _read(data: bytes, encoding: str, account: Account) -> dict[ListedPair, Place]:
    pairs: dict[tuple[str, str, str], tuple[ListedPair, Place]] = {}
    rows = read_rows(
        data, COLUMNS[:2], COLUMNS[2:], encoding=encoding, account=account, na_is_empty=COLUMNS[2:]
    )
    for place, (reference, variant, use, *passing) in rows:
        if not (reference and variant):
            raise TableError(f"Row {place} has no {'variant' if reference else 'reference'}.")
        lowest, highest = (_number(text, place) for text in passing)
        pair = ListedPair(tidy_id(reference), tidy_id(variant), use.casefold() or "rated", lowest, highest)
        first, first_place = pairs.setdefault(pair.identity, (pair, place))
        if first != pair:
            raise TableError(f"Rows {first_place} and {place} say different things about {pair}.")
        if first is not pair:
            account.leave_out(place, "an earlier row has the pair")
        if len(pairs) > MOST_PAIRS:
            raise TableError(f"The file has more than {MOST_PAIRS:,} pairs, which is the limit for a round.")
    if not pairs:
        raise TableError("The file has no rows.")
    return dict(pairs.values())


def _number(text: str, place: Place) -> float | None:
    try:
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-")) if text else None
    except ValueError:
        raise TableError(f"Row {place}: a value that passes is a number, not “{text[:40]}”.") from None


def _store(round_: Round, file: str, pairs: list[ListedPair], run: Run) -> list[Outcome]:
    name = PurePosixPath(file).name
    before, wanted = rows_of(round_, Kind.LIST, name), Wanted(round_)
    listed = {pair.identity for pair in pairs}
    lost = {pair.identity for pair in before} - listed
    new = listed - wanted.keys.keys()
    if set(before) == set(pairs) and not new:
        return [Outcome(Result.UNCHANGED, "", file, "The draft has this list.", len(pairs))]
    outcomes = []
    if changed := set(before) - set(pairs):
        what = f"list {digest(name, before)}"
        detail = (
            f"The draft has a list of this name, and this file lacks or changes "
            f"{how_many(len(changed), 'pair')} of it, such as {min(changed, key=str)}."
        )
        outcome = Outcome(Result.CONFLICT, "", file, detail, 1, what)
        if not run.may_replace(what):
            return [run.conflict(outcome)]
        outcomes.append(outcome._replace(result=Result.REPLACED))
    check_room(wanted, len(new) - len(lost))
    store_list(round_, name, pairs)
    if added := len(new) or len(set(pairs) - set(before)):
        known = f" The draft has {len(listed) - len(new):,} of the file’s pairs already." * (new != listed)
        detail = f"Listed in “{round_}”: {how_many(len(pairs), 'pair')}.{known}"
        outcomes.append(Outcome(Result.ADDED, "", file, detail, added))
    return outcomes


KIND = kinds.Kind(
    "pairs",
    import_pairs,
    (CURATOR,),
    "round-pairs-upload",
    "annotations/rounds/pairs/imported.html",
    into="draft",
)
