"""Importing a ratings file or a publication as closed rounds. If anything is wrong, nothing is stored."""

from collections.abc import Sequence

from django.db import transaction

from annotations.exchange.differences import differences, twin_of
from annotations.exchange.files import Filed, read_files, refusing_file
from annotations.exchange.melodies import add_melodies, music_and_others
from annotations.exchange.raters import SAME_PEOPLE, Raters, find_raters
from annotations.exchange.storing import store_round
from annotations.exchange.versions import Versions
from annotations.models import Round, RoundChange
from annotations.publication.loading import archive_folder, load_melodies
from annotations.rounds.closed_rounds import put_away, replacement_of
from annotations.rounds.names import free_name, lock_names, namesake
from annotations.scale import ZERO_TO_TWO, Scale, ScaleError
from annotations.statistics.filed_rounds import FiledRound
from corpus.importing.kinds import Kind, Run, Setting, all_or_nothing
from corpus.importing.outcomes import CHANGES, Outcome, Result
from corpus.notation.sources import Source
from groundwork.errors import Refused, refusing
from groundwork.roles import CURATOR, RESEARCHER, require
from groundwork.wording import some_of

RATERS_NAMED = 10


@all_or_nothing
def import_ratings(sources: Sequence[Source], run: Run) -> list[Outcome]:
    if run.by:
        require(run.by, CURATOR, RESEARCHER)
    with transaction.atomic():
        others, of_melodies = load_melodies(sources, run)
        music, tables = music_and_others(others)
        filed = read_files(tables, run.encoding, run.settings.get("scale", ""), run.settings.get("round", ""))
        of_melodies += add_melodies(music, run)
        report = [*_store_rounds(filed, run), *filed.report, *of_melodies]
        if not any(row.result is Result.CONFLICT for row in report):
            return report
        transaction.set_rollback(True)
    waits = "Nothing is imported while a round is in conflict. The report says what Replace would do."
    held = (row._replace(result=Result.SKIPPED) if row.result in CHANGES else row for row in report)
    return [Outcome(Result.WARNING, detail=waits), *held]


def _check_scale(text: str) -> None:
    with refusing(ScaleError):
        Scale.parse(text)


KIND = Kind(
    "ratings",
    import_ratings,
    roles=(CURATOR, RESEARCHER),
    page="results-exchange",
    finished="annotations/exchange/imported.html",
    options={"same_people": SAME_PEOPLE},
    settings={
        "scale": Setting(
            "Scale",
            "For a file with no column scale: 1..7 for whole numbers, or 0.0..2.0 for a continuous scale.",
            _check_scale,
        ),
        "round": Setting(
            "Name of the round",
            "For a file with one round. By default, the name in its column round, or else the file’s name.",
        ),
    },
    claims=lambda names: archive_folder(names) is not None,
)


def _store_rounds(filed: Filed, run: Run) -> list[Outcome]:
    first_rounds = {rater: one.name for one in reversed(filed.rounds.values()) for rater in one.raters}
    report = []
    with refusing_file(filed.file):
        versions = {name: Versions(one, run.by) for name, one in filed.rounds.items()}
        lock_names()
        earlier = {name: _earlier_import(name, filed) for name in filed.rounds}
        raters = find_raters(first_rounds, list(filter(None, earlier.values())), "same_people" in run.options)
        for name, one in filed.rounds.items():
            warnings = list(versions[name].warnings(earlier[name]))
            outcome, *more = _store(one, versions[name], raters, earlier[name], run, _renaming(filed))
            report += [outcome._replace(file=filed.file), *more]
            report += [Outcome(Result.WARNING, "", filed.file, f"“{name}”: {text}") for text in warnings]
    return [*report, *raters.report]


def _earlier_import(name: str, filed: Filed) -> Round | None:
    """The imported round of this name, or else the one that had it until it was withdrawn."""
    if present := namesake(name):
        if present.imported and not present.withdrawn:
            return present
        raise Refused(
            f"Nothing was imported. There is already a round named “{present}”, which an import cannot "
            f"replace. If the file holds another round, {_renaming(filed)}."
        )
    withdrawn = Round.objects.filter(withdrawn=True, former_name=name).last()
    return None if withdrawn and replacement_of(withdrawn) else withdrawn


def _renaming(filed: Filed) -> str:
    if len(filed.rounds) > 1:
        return "rename the one on this site, or change the name in the file's column round"
    return "give it another name on import, or with --round"


@transaction.atomic
def _store(
    filed: FiledRound, versions: Versions, raters: Raters, earlier: Round | None, run: Run, renaming: str
) -> list[Outcome]:
    """A round is stored even to find out whether it differs from the present one, and then rolled back."""
    present = earlier if earlier and not earlier.withdrawn else None
    if present:
        put_away(present, "Replaced by a later import", run.by)
    round_ = store_round(free_name(filed.name), filed, versions, raters, earlier)
    RoundChange.objects.create(round=round_, what=f"Imported from {run.description}", by=run.by)
    size = len(filed.ratings)
    if present is None:
        names = sorted(raters.accounts[rater].username for rater in filed.raters)
        counts = f"Ratings: {size:,}. Comparisons: {len(filed.hashes):,}. "
        counts += f"Raters: {some_of(names, RATERS_NAMED) or 'none'}."
        counts += f" Scale: {round_.scale}." * (round_.scale != ZERO_TO_TWO)
        added = Outcome(Result.ADDED, detail=f"The round “{round_}”. {counts}", items=size or 1)
        if twin := twin_of(round_):
            return [
                added,
                Outcome(Result.WARNING, detail=f"“{round_}” has the very same ratings as “{twin}”."),
            ]
        return [added]

    found = "; ".join(differences(present, round_))
    about, what = (
        f"“{round_}” differs from the round that was imported before, in {found}.",
        f"round {present.pk}",
    )
    if found and run.may_replace(what):
        Round.objects.filter(pk=round_.pk).update(set_aside=present.set_aside)
        detail = f"{about} That one is kept as “{present}”, and can be restored."
        detail += " The new one is set aside, as it was." if present.set_aside else ""
        return [Outcome(Result.REPLACED, detail=detail, items=size or 1, replaces=what)]
    transaction.set_rollback(True)
    if not found:
        return [Outcome(Result.UNCHANGED, detail=f"The round “{round_}” is already here.", items=size or 1)]
    advice = f"Replace it if this is a correction. If it is another round, first {renaming}."
    return [
        run.conflict(Outcome(Result.CONFLICT, detail=f"{about} {advice}", items=size or 1, replaces=what))
    ]
