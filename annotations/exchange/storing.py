"""Storing a round from files. It goes from draft to open to closed, as the database demands of any round."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import mode

from django.contrib.auth.models import User
from django.utils import timezone

from annotations.design import Design
from annotations.exchange.raters import Raters
from annotations.exchange.versions import Versions
from annotations.models import (
    Assignment,
    Comparison,
    Consensus,
    Description,
    Exclusion,
    ImportedNotes,
    Motif,
    Rating,
    Round,
)
from annotations.models.consensus import PAIRING
from annotations.rounds.design_rules import checked, set_design
from annotations.rounds.proposing import propose_transposition
from annotations.scheme import OVERALL, Scheme
from annotations.statistics.companions import LINK_NOTES, Pair
from annotations.statistics.filed_rounds import FiledRound, Turn, pair_of
from annotations.statistics.values import text_of
from corpus.models import Norm
from groundwork.errors import Refused
from groundwork.jobs import report_progress
from groundwork.tables.errors import TableError
from groundwork.tables.table import batches

BATCH = 5000

Assignments = dict[Turn, Assignment]


def store_round(
    name: str, filed: FiledRound, versions: Versions, raters: Raters, earlier: Round | None
) -> Round:
    """`earlier` is the withdrawn round whose place it takes."""
    accounts = {rater: raters.accounts[rater] for rater in filed.raters}
    round_ = Round(
        name=name,
        imported=True,
        imported_raters={rater: accounts[rater].pk for rater in raters.made & accounts.keys()},
        first_import_id=(earlier.first_import_id or earlier.pk) if earlier else None,
    )
    set_design(round_, _design(filed))
    round_.save()
    round_.norms.set(Norm.objects.filter(name__in={pair[0] for pair in filed.hashes}))
    round_.raters.set(accounts.values())
    comparisons = _create_comparisons(round_, filed, versions)
    assignments = _create_assignments(filed, comparisons, accounts)
    round_.status, round_.opened_at = Round.Status.OPEN, timezone.now()
    round_.save()

    _create_ratings(filed, assignments)
    Motif.objects.bulk_create(_motifs(filed, assignments), BATCH)
    descriptions = (
        Description(
            round=round_,
            rater=accounts[row.rater],
            version=versions.of(row.melody, row.version),
            form=row.form,
            mode=row.mode,
        )
        for row in filed.described
    )
    Description.objects.bulk_create(descriptions, BATCH)
    round_.status, round_.closed_at = Round.Status.CLOSED, timezone.now()
    round_.save()
    _create_consensus(round_, filed, comparisons, earlier)
    _leave_out(round_, filed, accounts, earlier)
    if filed.pairs_chosen or filed.questionnaire:
        answers = [[accounts[row.rater].pk, row.question, row.answer] for row in filed.questionnaire]
        ImportedNotes.objects.create(round=round_, pairs_chosen=filed.pairs_chosen, questionnaire=answers)
    return round_


def _design(filed: FiledRound) -> Design:
    """Labels, modes and presentation are held to the rules of any round. A dimension needs no criteria."""
    listed, scheme = filed.listed, filed.scheme
    if unrated := listed.criteria.keys() - set(scheme.dimensions):
        raise TableError(f"“{filed.name}” has criteria for “{min(unrated)}”, which it does not rate.")
    try:
        tidy = checked(listed._replace(scheme=Scheme((), (OVERALL,)), criteria={}))
    except Refused as refusal:
        raise TableError(f"In the design of “{filed.name}”: {refusal}") from refusal
    return tidy._replace(scheme=scheme, criteria=listed.criteria)


def _leave_out(round_: Round, filed: FiledRound, accounts: Mapping[str, User], earlier: Round | None) -> None:
    """Whoever was left out of the earlier round on this site stays so."""
    exclusions = {
        accounts[rater].pk: Exclusion(round=round_, rater=accounts[rater], reason=reason)
        for rater, reason in filed.left_out.items()
    }
    standing = Exclusion.objects.in_force().filter(round=earlier, rater__in=accounts.values())
    for exclusion in standing.exclude(by=None):
        exclusion.pk, exclusion.round = None, round_
        exclusions[exclusion.rater_id] = exclusion
    Exclusion.objects.bulk_create(exclusions.values(), BATCH)


def _create_comparisons(round_: Round, filed: FiledRound, versions: Versions) -> dict[Pair, Comparison]:
    """The file does not say what pairing was proposed, so the raters' commonest choice stands for it."""
    pairings, trials = defaultdict(list), defaultdict[Pair, dict[str, int]](dict)
    for (pair, rater, trial), work in filed.work.items():
        pairings[pair].append(work.pairing)
        trials[pair][rater] = max(trial, trials[pair].get(rater, 1))
    comparisons = {}
    for done, pair in enumerate(pairings):
        report_progress(done, len(pairings), "comparisons")
        reference, variant = versions.sides(pair)
        chosen = (
            [own[line][0] for own in pairings[pair] if line in own and own[line][0]]
            or [min(line, reference.line_count)]
            for line in range(1, variant.line_count + 1)
        )
        comparisons[pair] = Comparison(
            round=round_,
            norm_name=pair[0],
            reference=reference,
            variant=variant,
            pairing=list(map(mode, chosen)),
            transposition=propose_transposition(reference, variant),
            purpose=pair[3],
            expected=list(filed.expected.get(pair) or ()) or None,
            showings=min(trials[pair].values()),
        )
    Comparison.objects.bulk_create(comparisons.values(), BATCH)
    return comparisons


def _create_assignments(
    filed: FiledRound, comparisons: Mapping[Pair, Comparison], accounts: Mapping[str, User]
) -> Assignments:
    now, assignments = timezone.now(), {}
    for (pair, name, trial), work in filed.work.items():
        comparison = comparisons[pair]
        assignments[pair, name, trial] = Assignment(
            comparison=comparison,
            rater=accounts[name],
            pairing=[
                work.pairing.get(line, [usual])[0] or None for line, usual in enumerate(comparison.pairing, 1)
            ],
            transposition=comparison.transposition,
            comment=work.comment,
            trial=trial,
            **work.showing._asdict(),
            touched_at=now,
            handed_in=work.submitted,
            submitted_at=now if work.submitted else None,
        )
    Assignment.objects.bulk_create(assignments.values(), BATCH)
    return assignments


def _create_ratings(filed: FiledRound, assignments: Assignments) -> None:
    pairs, names = list(map(pair_of, filed.ratings.comparisons)), filed.ratings.raters
    columns = "comparison", "rater", "trial", "scope", "reference_line", "variant_line", "value", "by_rule"
    for number, rows in enumerate(batches(filed.ratings.rows(*columns), BATCH)):
        report_progress(number * BATCH, len(filed.ratings), "ratings")
        Rating.objects.bulk_create(
            Rating(
                assignment_id=assignments[pairs[comparison], names[rater], trial].pk,
                dimension=filed.ratings.dimensions[scope // 2],
                reference_line=reference_line or None,
                variant_line=variant_line or None,
                value=text_of(value),
                by_rule=bool(by_rule),
            )
            for comparison, rater, trial, scope, reference_line, variant_line, value, by_rule in rows
        )


def _motifs(filed: FiledRound, assignments: Assignments) -> Iterator[Motif]:
    for key, work in filed.work.items():
        for number, link in enumerate(work.links):
            notes = dict(zip(LINK_NOTES, link.notes, strict=True))
            yield Motif(assignment=assignments[key], key=str(number), name=link.name, **notes)


def _create_consensus(
    round_: Round, filed: FiledRound, comparisons: Mapping[Pair, Comparison], earlier: Round | None
) -> None:
    """What people on this site settled in the earlier round goes before the file's, if it is still rated."""
    recorded = Consensus.objects.filter(comparison__round=earlier).exclude(recorded_by=None)
    carried = list(
        recorded.select_related("comparison__round", "comparison__reference", "comparison__variant")
    )
    if not carried and not filed.settled:
        return
    items = Rating.objects.filter(assignment__comparison__round=round_).values_list(
        "assignment__comparison", "dimension", "reference_line", "variant_line"
    )
    rated = set(items.distinct())
    rated |= {(comparison, PAIRING, None, line) for comparison, _, _, line in rated}
    settled = {}
    for row in filed.settled:
        comparison = comparisons[row.pair]
        key = comparison.pk, row.dimension, row.reference_line, row.variant_line
        if key not in rated or (
            row.value.isdecimal()
            and row.dimension == PAIRING
            and int(row.value) > comparison.reference.line_count
        ):
            raise TableError(
                f"The consensus on the {row.dimension} of {row.pair[2]} is about nothing that was rated."
            )
        fields = {name: value for name, value in row._asdict().items() if name not in ("round", "pair")}
        settled[key] = Consensus(comparison=comparison, **fields)
    by_music = {_music(comparison): comparison for comparison in comparisons.values()}
    dates, scale = [], round_.scale
    for consensus in carried:
        if same := by_music.get(_music(consensus.comparison)):
            key = same.pk, consensus.dimension, consensus.reference_line, consensus.variant_line
            if key in rated and (consensus.dimension == PAIRING or consensus.comparison.round.scale == scale):
                consensus.pk, consensus.comparison = None, same
                settled[key] = consensus
                dates.append((consensus, consensus.recorded_at))
    Consensus.objects.bulk_create(settled.values(), BATCH)
    for consensus, date in dates:  # creating it has set the date to now
        consensus.recorded_at = date
    Consensus.objects.bulk_update([consensus for consensus, _ in dates], ["recorded_at"], BATCH)


def _music(comparison: Comparison) -> tuple[str, ...]:
    reference, variant = comparison.reference, comparison.variant
    return reference.record_id, reference.digest, variant.record_id, variant.digest, comparison.purpose
