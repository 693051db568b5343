"""The recordings and scans of an import. Each is stored in a transaction of its own, after the melodies."""

from collections.abc import Iterator, Sequence
from itertools import chain

from django.db import transaction
from django.utils import timezone

from corpus.attachments.checking import EXTENSIONS, CheckedFile, checked
from corpus.attachments.formats.facts import as_clock
from corpus.attachments.matching import Match, Matcher
from corpus.attachments.media_files import keep, make_copies
from corpus.attachments.operations import add_attachment
from corpus.history.entries import Aspect, causes
from corpus.importing.kinds import Run
from corpus.importing.outcomes import Outcome, Result
from corpus.melodies.storing import changing_collection
from corpus.models import Attachment, HistoryEntry, MelodyRecord
from corpus.notation.errors import NotationError
from corpus.notation.sources import Source, is_hidden
from groundwork.errors import Refused
from groundwork.tables.names import name_key
from groundwork.text import storable

NO_MELODY = "No melody has its name as its id. To have it attached, name it after a melody."


def is_media(source: Source) -> bool:
    return source.name.lower().endswith(EXTENSIONS) and not is_hidden(source.inner)


def import_media(
    sources: Sequence[Source], run: Run, entry: HistoryEntry | None, earlier: Sequence[Outcome]
) -> Iterator[Outcome]:
    """`earlier` is the report so far, which in a dry run knows melodies that the site does not."""
    if not sources:
        return
    new = (outcome.melody for outcome in earlier if outcome.result is Result.ADDED)
    matcher = Matcher(chain(MelodyRecord.objects.values_list("pk", flat=True), new), run.id_of)
    # Their ids may be those of other songs, as when two collections both number from 1.
    disputed = {
        row.melody
        for row in earlier
        if row.result is Result.CONFLICT and not row.file.lower().endswith(EXTENSIONS)
    }
    attacher = _Attacher(run, entry)
    for source in sources:
        name, match = storable(source.name), None
        try:
            if (match := matcher.match(source)) and match.melody in disputed:
                raise Refused(
                    f"It was not attached, since the import has other music for {match.melody} than the site."
                )
            with transaction.atomic():
                outcome = attacher.take(source, match) if match else _unmatched(source)
                run.progress(1, [outcome])
        except (Refused, NotationError) as refusal:
            if entry and HistoryEntry.objects.filter(undoes=entry).exists():
                raise
            outcome = Outcome(Result.REFUSED, match.melody if match else "", name, str(refusal))
            with transaction.atomic():
                run.progress(1, [outcome])
        yield outcome


def _unmatched(source: Source) -> Outcome:
    """A folder may hold a cover or a preface, but a file that was named itself was meant to be attached."""
    return Outcome(Result.SKIPPED if source.inner else Result.REFUSED, "", storable(source.name), NO_MELODY)


class _Attacher:
    def __init__(self, run: Run, entry: HistoryEntry | None) -> None:
        self.run, self.entry = run, entry
        self.contents: dict[tuple[str, str], str] = {}  # the names of those taken so far, by melody and hash
        self.names: set[tuple[str, str]] = set()

    def take(self, source: Source, match: Match) -> Outcome:
        melody, row = match.melody, Outcome(Result.ATTACHED, match.melody, storable(source.name))
        with checked(source) as file:
            present = list(Attachment.objects.filter(record=melody))
            names = {each.media_id: each.name for each in present}
            if same := names.get(file.sha256) or self.contents.get((melody, file.sha256)):
                self.names.add((melody, name_key(same)))
                if self.entry:  # an earlier attempt may have left it without its copies
                    make_copies(keep(file), file.path)
                return row._replace(result=Result.UNCHANGED, detail=f"It is attached already, as {same}.")
            key = melody, name_key(file.name)
            if key in self.names:
                raise Refused(
                    f"Another file of this import is attached to {melody} as {file.name}. Rename one."
                )
            namesakes = [each for each in present if name_key(each.name) == key[1]]
            said = [_in_words(file), match.how]
            if namesakes:
                row = row._replace(replaces=f"attachments {[(each.pk, each.marks) for each in namesakes]}")
                marks = ", with its marks" if any(each.marks for each in namesakes) else ""
                if not self.run.may_replace(row.replaces):
                    detail = f"Another file is attached under this name. Replacing removes it{marks}."
                    return self.run.conflict(row._replace(result=Result.CONFLICT, detail=detail))
                said.append(f"The earlier file of this name is removed{marks}.")
            elif removal := _removal(melody, file):
                row = row._replace(replaces=f"removal {removal.pk} of {file.sha256}")
                if not self.run.may_replace(row.replaces):
                    detail = f"It was removed from this melody. ({removal}) Replacing attaches it again."
                    return self.run.conflict(row._replace(result=Result.CONFLICT, detail=detail))
            if self.entry:
                self._store(file, melody, namesakes)
            self.contents[melody, file.sha256] = file.name
            self.names.add(key)
            return row._replace(detail=" ".join(filter(None, said)))

    def _store(self, file: CheckedFile, melody: str, replaced: list[Attachment]) -> None:
        media = keep(file)
        make_copies(media, file.path)
        with changing_collection(self.run.by, self.entry):
            Attachment.objects.filter(pk__in=[each.pk for each in replaced]).update(removed_at=timezone.now())
            add_attachment(melody, media, file.name)


def _removal(melody: str, file: CheckedFile) -> HistoryEntry | None:
    """By which a curator took this file off the melody. To undo an import is no such choice."""
    earlier = (
        Attachment.with_removed.filter(record=melody, media=file.sha256).exclude(removed_at=None).first()
    )
    entry = causes(Aspect.ATTACHMENT, [str(earlier.pk)]).get(str(earlier.pk)) if earlier else None
    return entry if entry and not entry.undoes_id else None


def _in_words(file: CheckedFile) -> str:
    if (seconds := file.facts.seconds) is not None:
        return f"A recording of {as_clock(seconds)}."
    return "A scan." if file.facts.pages == 1 else f"A scan of {file.facts.pages} pages."
