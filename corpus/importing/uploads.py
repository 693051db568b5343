"""Imports of every kind from the browser and the API: upload, preview and confirmation."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from corpus.importing.catalogue_columns import ID, read_choices
from corpus.importing.kinds import MELODIES, kinds
from corpus.importing.upload_files import add_files, is_small
from corpus.importing.upload_job import import_upload
from corpus.models import Upload
from corpus.notation.readers.humdrum import terminated
from groundwork.effects import Effects
from groundwork.errors import Refused, refusing
from groundwork.jobs import enqueue
from groundwork.models import Job
from groundwork.roles import require
from groundwork.text import EncodingError, encoding_named

LONGEST_SETTING = 200
ABANDONED_AFTER = timedelta(days=2)
FILES_GONE = (
    f"The files are no longer kept: they were discarded, or are more than {ABANDONED_AFTER.days} days old."
)
_held = Upload.stored_files.through.objects


@transaction.atomic
def start_upload(
    files: Sequence[File],
    replace: bool = False,
    *,
    by: User,
    kind: str = MELODIES,
    dry_run: bool = False,
    encoding: str = "",
    options: Collection[str] = (),
    settings: Mapping[str, str] | None = None,
    columns: Sequence[str] = (),
    into: int | None = None,
    folders: Sequence[str] = (),
    upload: Upload | None = None,
) -> Upload:
    """Have these files imported or previewed, together with those that `upload` already holds."""
    upload = hold_files(files, by=by, kind=kind, folders=folders, upload=upload)
    if not upload.files:
        raise Refused("Choose or drop some files first.")
    if upload.files > 1:
        upload.description += f" and {upload.files - 1:,} more"
    if (what := kinds[kind].into) and into is None:
        raise Refused(f"An import of {kind} needs `into`, the id of a {what}.")
    if into is not None and not what:
        raise Refused(f"An import of {kind} takes no `into`.")
    upload.replace, upload.dry_run, upload.into = replace, dry_run, into
    upload.encoding, upload.options = _known_encoding(encoding), _known_options(upload.kind, options)
    upload.settings, upload.columns = _known_settings(upload.kind, settings or {}), _known_columns(columns)
    return _queue(upload)


@transaction.atomic
def hold_files(
    files: Sequence[File],
    *,
    by: User,
    kind: str = MELODIES,
    folders: Sequence[str] = (),
    upload: Upload | None = None,
) -> Upload:
    """Keep files for an upload that takes more than one request. `folders` has one path for each file."""
    if kind not in kinds:
        raise Refused(f"There is no import of “{kind}”. The kinds are {', '.join(kinds)}.")
    require(by, *kinds[kind].roles)
    if upload is None:
        drop_abandoned_files()
        upload = Upload.objects.create(kind=kind, created_by=by)
    upload = Upload.objects.select_for_update().get(pk=upload.pk)
    if upload.run_id or upload.finished_at or (upload.kind, upload.created_by_id) != (kind, by.pk):
        raise Refused("This upload takes no more files. Start a new one.")
    add_files(upload, files, folders)
    upload.save()
    return upload


@transaction.atomic
def confirm_upload(
    upload: Upload,
    *,
    replace: bool,
    encoding: str,
    options: Collection[str],
    settings: Mapping[str, str] | None = None,
    columns: Sequence[str] | None = None,
    dry_run: bool = False,
    by: User,
) -> Upload:
    """Import a preview's files or, as a dry run, preview them again. Asked twice, it gives the same upload.

    An import that left conflicts can be confirmed too. Only what the report of `upload` shows is replaced.
    """
    upload = _locked(upload, by)
    how = {
        "replace": replace,
        "dry_run": dry_run,
        "encoding": _known_encoding(encoding),
        "options": _known_options(upload.kind, options),
        "settings": _known_settings(upload.kind, upload.settings | dict(settings or {})),
        "columns": upload.columns if columns is None else _known_columns(columns, upload.columns),
    }
    if later := Upload.objects.filter(follows=upload).first():
        if any(getattr(later, name) != value for name, value in how.items()):
            raise Refused(f"{_what_followed(later)} Nothing more was done.")
        return later
    if upload.finished_at is None and not dry_run:
        raise Refused("There is no whole report of these files yet. Preview them again first.")
    if not upload.stored_files.exists():
        is_done = not upload.dry_run and upload.finished_at
        raise Refused(f"{'These files have been imported.' if is_done else FILES_GONE} Upload them again.")
    later = Upload.objects.create(
        kind=upload.kind,
        description=upload.description,
        files=upload.files,
        into=upload.into,
        follows=upload,
        created_by=by,
        **how,
    )
    _held.filter(upload=upload).update(upload=later)
    return _queue(later)


@transaction.atomic
def discard_upload(upload: Upload, *, by: User) -> Effects:
    upload = _locked(upload, by)
    if later := Upload.objects.filter(follows=upload).first():
        raise Refused(f"{_what_followed(later)} Nothing was discarded.")
    upload.stored_files.clear()
    return Effects(f"The files of {upload} are discarded.{' Nothing was imported.' * upload.dry_run}")


def pasted_file(melody_id: str, text: str) -> File:
    if not melody_id.strip() or not text.strip():
        raise Refused("Paste the music, and give it an id.")
    if "/" in melody_id:
        raise Refused("An id cannot contain a slash.")
    if "**kern" in text:
        return ContentFile(terminated(text).encode(), f"{melody_id.strip()}.krn")
    return ContentFile(text.encode(), f"{melody_id.strip()}.abc")


def drop_abandoned_files(**signal: Any) -> None:
    old = Upload.objects.filter(created_at__lt=timezone.now() - ABANDONED_AFTER)
    _held.filter(upload__in=old.exclude(run__in=Job.objects.unfinished())).delete()
    old.filter(run=None, finished_at=None, followed_by=None).delete()


def _queue(upload: Upload) -> Upload:
    upload.run = enqueue(
        import_upload,
        upload.pk,
        title=f"{'Preview' if upload.dry_run else 'Import'} of {upload}",
        by=upload.created_by,
        long=not is_small(upload),
        next_url=upload.get_absolute_url(),
    )
    upload.save()
    return upload


def _locked(upload: Upload, by: User) -> Upload:
    require(by, *kinds[upload.kind].roles)
    upload = Upload.objects.select_for_update().get(pk=upload.pk)
    if upload.finished_at is None and not (upload.run and upload.run.is_finished):
        raise Refused(
            f"The {'preview' if upload.dry_run else 'import'} is still running. Wait until it ends."
        )
    return upload


def _what_followed(later: Upload) -> str:
    done = "previewed these files again" if later.dry_run else "started to import these files"
    return (
        f"{later.created_by.get_username()} has already {done}, with{'' if later.replace else 'out'} Replace."
    )


def _known_encoding(name: str) -> str:
    with refusing(EncodingError):
        return encoding_named(name.strip()) if name.strip() else ""


def _known_settings(kind: str, settings: Mapping[str, str]) -> dict[str, str]:
    typed = {name: text.strip() for name, text in settings.items() if text.strip()}
    for name, text in typed.items():
        if name not in kinds[kind].settings:
            raise Refused(f"An import of {kind} takes no “{name[:40]}”.")
        if len(text) > LONGEST_SETTING or any(letter < " " for letter in text):
            raise Refused(f"“{name}” is one line of at most {LONGEST_SETTING} characters.")
        kinds[kind].settings[name].check(text)
    kinds[kind].check_settings(typed)
    return typed


def _known_columns(choices: Sequence[str], earlier: Collection[str] = ()) -> list[str]:
    """A newly chosen column of ids takes the place of an earlier one."""
    known = [f"{heading}={use}" for heading, use in read_choices(choices).items()]
    ids = [choice for choice in known if choice.endswith(f"={ID}")]
    return [choice for choice in known if not (len(ids) > 1 and choice in ids and choice in earlier)]


def _known_options(kind: str, options: Collection[str]) -> list[str]:
    if unknown := set(options) - kinds[kind].options.keys():
        raise Refused(f"An import of {kind} has no option “{min(unknown)}”.")
    return sorted(set(options))
