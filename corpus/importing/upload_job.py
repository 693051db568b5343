"""The job that imports or previews the files of an upload."""

import dataclasses
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from corpus.history.entries import begin_entry
from corpus.importing.kinds import Run, kind_for
from corpus.importing.outcomes import Outcome, Result
from corpus.importing.upload_files import as_text, unpacked
from corpus.importing.upload_reports import add_outcomes, is_not_unicode, outcomes_of, replaceable
from corpus.models import Upload
from groundwork.jobs import background, report_progress


@background("import_upload")
def import_upload(upload_id: int) -> None:
    """After an interruption an import goes on where it stopped, and a preview starts again."""
    upload = Upload.objects.get(pk=upload_id)
    if upload.finished_at:
        return
    with transaction.atomic():
        if upload.dry_run:
            upload.outcomes.all().delete()
            upload.files_done = 0
        elif upload.entry is None:
            upload.entry = begin_entry(f"Import of {upload}.", by=upload.created_by)
        upload.save(update_fields=["files_done", "entry"])
    earlier = outcomes_of(upload)
    rows = len(earlier)

    def record(files: int, outcomes: Sequence[Outcome]) -> None:
        nonlocal rows
        add_outcomes(upload, rows, outcomes)
        rows, upload.files_done = rows + len(outcomes), upload.files_done + files
        upload.save(update_fields=["files_done"])
        report_progress(upload.files_done, len(sources))

    run = Run(
        replace=upload.replace,
        dry_run=upload.dry_run,
        encoding=upload.encoding,
        options=upload.options,
        settings=upload.settings,
        columns=upload.columns,
        show_columns=lambda found: Upload.objects.filter(pk=upload.pk).update(found_columns=found),
        by=upload.created_by,
        into=upload.into,
        description=upload.description,
        shown=_shown(upload.follows) if upload.follows and not upload.dry_run else None,
        entry=upload.entry,
        progress=record,
        files_done=upload.files_done,
        earlier=earlier,
    )
    with unpacked(upload) as sources:
        kind = kind_for(upload.kind, sources)
        settings = {name: text for name, text in upload.settings.items() if name in kind.settings}
        Upload.objects.filter(pk=upload.pk).update(kind=kind.name, settings=settings)
        kind.importer(sources, dataclasses.replace(run, settings=settings))
    with transaction.atomic():
        is_refused = upload.outcomes.filter(result=Result.REFUSED).exists()
        is_to_correct = is_refused and (kind.may_need_settings or as_text(upload))
        may_be_misread = not upload.encoding and is_not_unicode(upload)
        if not (upload.dry_run or replaceable(upload) or is_to_correct or may_be_misread):
            upload.stored_files.clear()
        upload.finished_at = timezone.now()
        upload.save(update_fields=["finished_at"])


def _shown(preview: Upload) -> set[str]:
    return set(preview.outcomes.values_list("replaces", flat=True).distinct())
