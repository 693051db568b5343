"""The import of melodies, labels and catalogues, for the command and for uploads.

Each batch is planned and stored in one transaction, and what is already stored is left alone. So an import
can be interrupted, repeated, or run beside another. A dry run makes the same plans, and locks nothing.
"""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, closing

from django.contrib.auth.models import User
from django.db import transaction

from corpus.attachments.importing import import_media, is_media
from corpus.collections.importing import SETTINGS, join_collection, prefix_advice, settled
from corpus.fields.headers import store_header_fields
from corpus.history import entries
from corpus.importing.batches import Planner
from corpus.importing.cataloguing import Cataloguing
from corpus.importing.kinds import MELODIES, Kind, Run
from corpus.importing.labelling import plan_labels, store_labels
from corpus.importing.labels_files import LabelsFile, find_labels, is_table, labels_in_note_table
from corpus.importing.outcomes import CHANGES, Outcome, Result, summary, tally
from corpus.melodies.derived import made_at_import
from corpus.melodies.preparing import prepare_sources
from corpus.melodies.storing import announce_change, changing_collection, store_versions
from corpus.models import FieldValue, MelodyRecord, MelodyText, MelodyVersion, SourceFile
from corpus.notation.sources import NO_MUSIC, Source, left_out
from corpus.tabular.labels import Label
from groundwork.roles import CURATOR, require
from groundwork.sql import execute
from groundwork.text import storable

_MANY = 1000
_OTHER_TABLE = "It is a table, but was not given as the labels file or the catalogue."


def import_melodies(
    sources: Iterable[Source],
    labels: Mapping[str, Label] | None = None,
    *,
    replace: bool = False,
    encoding: str = "",
    by: User | None = None,
) -> list[Outcome]:
    """Store the melodies, apply the labels, and say what became of each."""
    run = Run(replace=replace, encoding=encoding, by=by)
    return import_with_labels(list(sources), LabelsFile(labels or {}), run)


def import_files(sources: Sequence[Source], run: Run) -> list[Outcome]:
    """Files among which the labels file, if there is one, has yet to be found."""
    tables, others = list[Source](), list[Source]()
    for source in sources:
        (tables if is_table(source) else others).append(source)
    labels = find_labels(tables, run.encoding, others)
    has_no_labels = not labels.name and all(row.result is Result.SKIPPED for row in labels.outcomes)
    if has_no_labels and (own := labels_in_note_table(others, run.encoding)):
        labels = own._replace(
            outcomes=[*labels.outcomes, *own.outcomes], files=labels.files, catalogues=labels.catalogues
        )
    return import_with_labels(others, labels, run)


def import_with_labels(sources: Sequence[Source], labels: LabelsFile, run: Run) -> list[Outcome]:
    if run.by:
        require(run.by, CURATOR)
    run = dataclasses.replace(run, settings=settled(run.settings))
    music, others = _music_among(sources, [labels.name, *(table.name for table in labels.catalogues)])
    media = list(filter(is_media, sources))
    entry = (
        None if run.dry_run else run.entry or entries.begin_entry(f"Import of {run.description}.", by=run.by)
    )

    def step() -> AbstractContextManager[object]:
        return transaction.atomic() if run.dry_run else changing_collection(run.by, entry)

    planner, report = Planner(run), list(run.earlier)
    computes = [derivation.compute for derivation in made_at_import()]
    with closing(prepare_sources(music[run.files_done :], computes, run.encoding)) as batches:
        for files, tunes in batches:
            with step():
                outcomes, versions, originals = planner.plan(files, tunes)
                if not run.dry_run:
                    SourceFile.objects.bulk_create(originals.values(), ignore_conflicts=True)
                    new = [row.record_id for row in store_versions(versions, by=run.by) if row.number == 1]
                    store_header_fields({version.id: version.fields for version in versions}, new)
                outcomes += join_collection([row for row in outcomes if planner.is_first(row)], run)
                run.progress(len(files), outcomes)
            if not run.dry_run and len(report) < _MANY <= len(report) + len(outcomes):
                _refresh_statistics()
            report += outcomes
    report += list(import_media(media[max(0, run.files_done - len(music)) :], run, entry, report))
    matched = {row.file for row in report if row.melody} if media else set()
    with_media = {storable(source.folder) for source in media if storable(source.name) in matched}
    others = [row for row in others if not (row.detail == NO_MUSIC and row.file in with_media)]
    if run.files_done <= len(music) + len(media):
        with step():
            added = [outcome.melody for outcome in report if outcome.result == Result.ADDED]
            plan, fields = plan_labels(labels, added, run), Cataloguing(labels, added, run, entry)
            run.show_columns(fields.columns)
            outcomes = [
                *others,
                *prefix_advice(report, run),
                *labels.outcomes,
                *plan.outcomes,
                *fields.outcomes,
            ]
            report += outcomes
            if entry:
                store_labels(plan)
                fields.store()
                changes = {result: count for result, count in tally(report).items() if result in CHANGES}
                entries.report(entry, f"Import of {run.description}. {summary(changes)}")
            run.progress(len(sources) - len(music) - len(media) + labels.files, outcomes)
    if not run.dry_run and len(planner.taken) > 2 * _MANY:
        _refresh_statistics()
    # Also when nothing is new: an interrupted import may have stored it all, unannounced.
    if not run.dry_run and planner.taken:
        announce_change()
    return report


KIND = Kind(
    MELODIES,
    import_files,
    (CURATOR,),
    page="upload",
    finished="corpus/importing/finished.html",
    settings=SETTINGS,
    optional_settings="Name the collection, or prefix the ids",
    check_settings=settled,
)


def _music_among(sources: Sequence[Source], table_names: Sequence[str]) -> tuple[list[Source], list[Outcome]]:
    """Also a row for each file that is not taken, and for each folder or zip without music or tables."""
    music, others = [], []
    for source in sources:
        if is_media(source):
            continue
        if not (why := left_out(source)):
            music.append(source)
        elif why.is_music:
            others.append(Outcome(Result.WARNING, "", storable(source.name), why.cause))
        else:
            cause = _OTHER_TABLE if is_table(source) else why.cause
            others.append(Outcome(Result.SKIPPED, "", storable(source.name), cause))
    for folder in sorted({source.folder for source in sources} - {source.folder for source in music}):
        if not any(name.startswith(f"{folder}/") for name in table_names):
            others.append(Outcome(Result.REFUSED, "", storable(folder), NO_MUSIC))
    return music, others


def _refresh_statistics() -> None:
    """PostgreSQL would go on planning for the small tables it last saw, and scan them for every new row."""
    keys = {
        SourceFile: "sha256",
        MelodyVersion: "record_id",
        MelodyText: "record_id",
        FieldValue: "record_id, field_id",
    }
    tables = [f"{model._meta.db_table} ({key})" for model, key in keys.items()]
    execute(f"ANALYZE (SKIP_LOCKED) {MelodyRecord._meta.db_table}, {', '.join(tables)}")
