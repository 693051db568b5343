"""Undoing an entry of the history: all of it, or nothing.

The steps are taken back in SQL, since an import has one for each melody.
"""

from collections.abc import Iterator

from django.apps import apps
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet

from corpus.collections.history import revert_collections
from corpus.fields.undoing import revert_fields
from corpus.history.entries import (
    Aspect,
    cited,
    last_name,
    melody_is_gone,
    norm_ids,
    norm_is_gone,
    report,
    thing_changed,
)
from corpus.melodies.hooks import reverters
from corpus.melodies.storing import announce_change, changing_collection, store_words
from corpus.melodies.words import words_of
from corpus.models import HistoryEntry, HistoryStep, MelodyRecord, MelodyVersion, Norm
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.jobs import background, enqueue, finish
from groundwork.models import Job
from groundwork.roles import CURATOR, require
from groundwork.sql import execute, upsert
from groundwork.tables.names import name_key
from groundwork.tables.table import batches
from groundwork.text import storable
from groundwork.wording import listed_are

Steps = QuerySet[HistoryStep]
MOST_STEPS_AT_ONCE = 50_000
_BATCH = 1000


def undo(entry: HistoryEntry, *, by: User | None) -> Effects:
    """An entry that was undone and done again can be undone again."""
    with changing_collection(by) as own:
        chain = _chain(entry)
        if (len(chain) - chain.index(entry)) % 2 == 0:
            return Effects(f"{chain[-1].who} has undone that already, on {chain[-1].when}.")
        last = chain[-1]
        try:
            _refuse_if_changed_since(last)
            also = _revert(last)
        except Refused as cause:
            raise Refused(f"That cannot be undone. {cause}") from None
        own.undoes = last
        own.save(update_fields=["undoes"])
        return report(own, f"{'Undone' if len(chain) % 2 else 'Done again'}: {chain[0].done}", also)


def queue_undo_if_long(entry: HistoryEntry, *, by: User, next_url: str) -> Job | None:
    """Leave an undo that takes more than a few seconds to a job."""
    require(by, CURATOR)
    if not entry.steps.all()[MOST_STEPS_AT_ONCE:].exists():
        return None
    return enqueue(undo_as_job, entry.pk, by.pk, title="Undoing a change", by=by, next_url=next_url)


@background("undo_as_job")
@transaction.atomic
def undo_as_job(entry_id: int, person_id: int) -> None:
    undo(HistoryEntry.objects.get(pk=entry_id), by=User.objects.get(pk=person_id))
    finish(None)  # or a second run would undo it again after someone had redone it


def _chain(entry: HistoryEntry) -> list[HistoryEntry]:
    """The original action, its undo, the undo of that, and so on."""
    chain = [entry]
    while chain[0].undoes:
        chain.insert(0, chain[0].undoes)
    while later := HistoryEntry.objects.filter(undoes=chain[-1]).first():
        chain.append(later)
    return chain


def _refuse_if_changed_since(entry: HistoryEntry) -> None:
    """A thing that was changed and then changed back is no obstacle."""
    changed = HistoryStep.objects.raw(
        """SELECT * FROM (
               SELECT DISTINCT ON (own.id) later.*, own.after AS left_as FROM corpus_historystep own
               JOIN corpus_historystep later USING (subject, aspect)
               WHERE own.entry_id = %s AND later.id > own.id ORDER BY own.id, later.id DESC
           ) latest WHERE after IS DISTINCT FROM left_as ORDER BY id DESC LIMIT 1""",
        [entry.pk],
    )
    for step in changed:
        raise Refused(f"{thing_changed(step)} has been changed since. ({step.entry})")


def _revert(entry: HistoryEntry) -> list[str]:
    def steps(aspect: str) -> Steps:
        return entry.steps.filter(aspect=aspect)

    references = steps(Aspect.REFERENCE)
    Norm.objects.filter(pk__in=norm_ids(references)).update(reference=None)
    also = [*_revert_melodies(entry), *revert_collections(entry), *_revert_rounds(steps(Aspect.ROUND))]
    also += revert_fields(entry)
    _revert_names(steps(Aspect.NAME))
    _revert_references(references)
    for aspect, revert in reverters.items():
        revert(steps(aspect))
    _refuse_if_unsound(entry)
    return also


def _revert_melodies(entry: HistoryEntry) -> Iterator[str]:
    settings = {
        Aspect.VERSION: "current_id = coalesce(step.before::bigint, current_id),"
        " removed = step.before IS NULL, archived = step.before IS NULL OR archived AND NOT removed",
        Aspect.ARCHIVED: "archived = step.before IS NOT NULL OR removed",
        Aspect.PLACE: "norm_id = (step.before ->> 0)::bigint,"
        " norm_chosen = coalesce((step.before -> 1)::boolean, false)",
    }
    aspects = [aspect for aspect in settings if entry.steps.filter(aspect=aspect).exists()]
    for aspect in aspects:
        execute(
            f"UPDATE corpus_melodyrecord SET {settings[aspect]} FROM corpus_historystep step"
            " WHERE step.entry_id = %s AND step.aspect = %s AND step.subject = corpus_melodyrecord.id",
            [entry.pk, aspect],
        )
    versions = entry.steps.filter(aspect=Aspect.VERSION)
    _retitle(versions.filter(before__isnull=False, after__isnull=False))
    if {Aspect.VERSION, Aspect.ARCHIVED}.intersection(aspects):
        announce_change()
    if added := list(versions.filter(before__isnull=True).values_list("subject", flat=True)):
        yield f"{listed_are(added, 'melodies')} no longer in the collection."


def _retitle(steps: Steps) -> None:
    """Titles and searched words follow the current version."""
    current = MelodyVersion.objects.filter(current_of__in=steps.values("subject")).iterator(_BATCH)
    for batch in batches(current, _BATCH):
        execute(
            "UPDATE corpus_melodyrecord SET title = new.title"
            " FROM unnest(%s::text[], %s::text[]) AS new (melody, title)"
            " WHERE id = new.melody AND corpus_melodyrecord.title <> new.title",
            [[v.record_id for v in batch], [storable(v.melody.title) for v in batch]],
        )
        store_words({v.record_id: words_of(v.record_id, v.melody) for v in batch})


def _revert_rounds(steps: Steps) -> Iterator[str]:
    """A round that has opened since is left alone. One that was open then gets back what it opened with."""
    links, rounds = Norm.rounds.through.objects, apps.get_model("annotations", "Round").objects
    for step in steps:
        norm_id, round_id = map(int, step.subject.split())
        round_ = rounds.filter(pk=round_id).first()
        link = links.filter(norm=norm_id, round=round_id)
        if not round_:
            continue
        if round_.status != "draft" and (step.before or step.after):
            yield f"The round “{round_}” has opened since, and stays as it is."
        elif step.before is not None:
            links.get_or_create(norm_id=norm_id, round_id=round_id)
        elif not link.delete()[0]:
            raise Refused(f"“{last_name(norm_id)}” has since been taken out of the draft “{round_}”.")


def _revert_names(steps: Steps) -> None:
    """A norm without a name does not exist, so this also removes norms and brings them back."""
    made = Norm.objects.filter(pk__in=norm_ids(steps.filter(before__isnull=True)))
    if member := MelodyRecord.with_removed.filter(norm__in=made).first():
        raise Refused(f"{member} has since been put in “{member.norm}”.{cited(Aspect.PLACE, member.pk)}")
    if used := made.filter(rounds__isnull=False).values_list("name", "rounds__name").first():
        raise Refused(f"“{used[0]}” has since been chosen for the round “{used[1]}”.")
    made.delete()
    restored = list(steps.filter(before__isnull=False))
    if not restored:
        return
    # A name that looked alike all along is no obstacle: a merge may have removed one of just such a pair.
    named_since = HistoryStep.objects.filter(aspect=Aspect.NAME, pk__gt=min(step.pk for step in restored))
    rivals = Norm.objects.filter(Q(pk__in=norm_ids(named_since)) | Q(name__in=[s.before for s in restored]))
    keys = {name_key(step.before) for step in restored}
    for rival in rivals.exclude(pk__in=norm_ids(steps)):
        if name_key(rival.name) in keys:
            raise Refused(f"There is now another norm named “{rival}”.{cited(Aspect.NAME, rival.pk)}")
    upsert([Norm(pk=int(step.subject), name=step.before) for step in restored], "name")


def _revert_references(steps: Steps) -> None:
    wanted = dict(steps.filter(before__isnull=False).values_list("before", "subject"))
    if taken := Norm.objects.filter(reference__in=wanted).first():
        cause = cited(Aspect.REFERENCE, taken.pk)
        raise Refused(f"{taken.reference_id} has become the reference of “{taken}”.{cause}")
    norms = [Norm(pk=int(norm), reference_id=melody) for melody, norm in wanted.items()]
    if gone := {norm.pk for norm in norms} - set(Norm.objects.values_list("pk", flat=True)):
        raise Refused(norm_is_gone(min(gone)))
    Norm.objects.bulk_update(norms, ["reference"], batch_size=200)


def _refuse_if_unsound(entry: HistoryEntry) -> None:
    """Later work may rest on what the entry did, without having changed it."""

    def melodies(*aspects: str, **conditions: bool) -> QuerySet[MelodyRecord]:
        steps = entry.steps.filter(aspect__in=aspects, **conditions)
        return MelodyRecord.with_removed.filter(pk__in=steps.values("subject"))

    homeless = melodies(Aspect.PLACE).exclude(norm=None).exclude(norm__in=Norm.objects.all())
    if gone := homeless.values_list("norm", flat=True).first():
        raise Refused(norm_is_gone(gone))
    linked = [int(step.subject.split()[0]) for step in entry.steps.filter(aspect=Aspect.ROUND)]
    dangling = Norm.rounds.through.objects.filter(norm__in=linked).exclude(norm__in=Norm.objects.all())
    if gone := dangling.values_list("norm", flat=True).first():
        raise Refused(norm_is_gone(gone))
    added = melodies(Aspect.VERSION, before__isnull=True)
    removed = melodies(Aspect.PLACE, Aspect.ARCHIVED).filter(removed=True).exclude(pk__in=added)
    if record := removed.first():
        raise Refused(melody_is_gone(record.pk))
    if record := added.filter(Q(norm__isnull=False) | Q(norm_chosen=True)).first():
        raise Refused(f"{record} has been sorted since.{cited(Aspect.PLACE, record.pk)}")
    for side in ("comparisons_as_reference", "comparisons_as_variant"):
        rated = added.filter(**{f"versions__{side}__round__status__in": ["open", "closed"]})
        if found := rated.values_list("pk", f"versions__{side}__round__name").first():
            raise Refused(f"{found[0]} is in the round “{found[1]}”, so it has to stay in the collection.")
    led = Norm.objects.exclude(reference=None)
    if norm := led.exclude(reference__norm=F("pk"), reference__archived=False).first():
        melody = str(norm.reference_id)
        if not entry.steps.filter(aspect=Aspect.REFERENCE, subject=str(norm.pk)).exists():
            raise Refused(f"{melody} has become the reference of “{norm}”.{cited(Aspect.REFERENCE, norm.pk)}")
        if MelodyRecord.objects.filter(pk=melody, norm=norm).exists():
            raise Refused(f"{melody} has been archived since.{cited(Aspect.ARCHIVED, melody)}")
        raise Refused(f"{melody} is no longer in “{norm}”.{cited(Aspect.PLACE, melody)}")
