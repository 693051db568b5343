"""Correcting a melody's music, and entering a new melody, as ABC text."""

from hashlib import sha256

from django.contrib.auth.models import User
from msgspec.structs import replace

from corpus.fields.headers import store_header_fields
from corpus.history.entries import report
from corpus.melodies.preparing import Tune
from corpus.melodies.storing import announce_change, changing_collection, prepare_one, store_versions
from corpus.melodies.versions import store_change
from corpus.models import MelodyRecord, MelodyVersion, SourceFile
from corpus.notation.editing.changes import corrected
from corpus.notation.editing.settings import Settings
from corpus.notation.editing.text import as_text, read_text
from corpus.notation.editing.words import with_words_in_place
from corpus.notation.errors import NotationError
from corpus.notation.reading import MAX_ID_LENGTH, tidy_id
from corpus.notation.writing import WRITERS
from groundwork.effects import Effects
from groundwork.errors import Refused, refusing
from groundwork.text import storable

_AS_TYPED = Settings()


def text_of(version: MelodyVersion) -> str:
    with refusing(NotationError):
        return as_text(version.melody)


def correct_music(
    version: MelodyVersion,
    text: str | None = None,
    settings: Settings = _AS_TYPED,
    *,
    confirm_barring: bool = False,
    by: User | None,
) -> Effects:
    """`text` is the version's own, as the curator has changed it. All that it leaves alone stays."""
    old = version.melody
    with refusing(NotationError):
        saved = as_text(old)
        typed = read_text(settings.applied_to(saved if text is None else with_words_in_place(saved, text)))
        new = corrected(old, typed.melody)
    new = replace(new, barring_guessed=False) if confirm_barring else new
    confirmed = ["its lines"] * (old.lines_proposed > new.lines_proposed)
    confirmed += ["its barring"] * (old.barring_guessed > new.barring_guessed)
    also = [f"This confirms {' and '.join(confirmed)}."] if confirmed else []
    done = f"The music of {version.record_id} is saved"
    return store_change(version, new, version, done, by, [*also, *typed.remarks])


def enter_melody(melody_id: str, text: str, *, by: User | None) -> Effects:
    """Its original file is the melody as it was entered. `melody_id` comes from `new_id`."""
    with refusing(NotationError):
        melody, remarks = read_text(text)
        content = WRITERS["abc"].write(melody)
    with changing_collection(by) as entry:
        if taken := MelodyRecord.objects.select_related("current").filter(pk__iexact=melody_id).first():
            if taken.pk == melody_id and taken.current.melody == melody:
                return Effects(f"{taken} is already in the collection. Nothing was changed.")
            raise Refused(f"The collection already has a melody {taken}. Choose another id.")
        source = SourceFile(sha256(content).hexdigest(), f"{melody_id}.abc", content)
        SourceFile.objects.bulk_create([source], ignore_conflicts=True)
        prepared = prepare_one(Tune(melody_id, source.sha256, 0, melody))
        [version] = store_versions([prepared], by=by)
        store_header_fields({melody_id: prepared.fields}, new=[melody_id] * (version.number == 1))
        announce_change()
        return report(entry, f"{melody_id} is added to the collection.", remarks)


def new_id(typed: str) -> str:
    """An id is what a file could be named."""
    melody_id = tidy_id(storable(typed))
    if not melody_id.strip(". "):
        raise Refused("The melody needs an id.")
    if len(melody_id) > MAX_ID_LENGTH:
        raise Refused(f"An id has at most {MAX_ID_LENGTH} characters.")
    if "/" in melody_id or "\\" in melody_id:
        raise Refused("An id cannot have a slash, since it also names the melody's files.")
    return melody_id
