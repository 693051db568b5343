"""People, melodies and rounds for tests. All ratings made here are constructed."""

from hashlib import sha256

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotations.models import Assignment, Comparison, Rating, Round
from annotations.recordings.choosing import freeze_recordings
from annotations.scheme import VOLK_2008
from corpus.melodies.words import words_of
from corpus.models import MelodyRecord, MelodyText, MelodyVersion, Norm, SourceFile
from corpus.notation import storage
from corpus.notation.readers.kern import read
from groundwork.roles import set_roles

LINES = {
    "A": "4c 4c 4g 4g = 4a 4a 2g",
    "B": "4f 4f 4e 4e = 4d 4d 2c",
    "C": "4g 4g 4f 4f = 4e 4e 2d",
    "D": "4e 8g 8a 4cc 4b = 4a 8b 8a 2g",
    "a": "4c 8c 8e 4g 4g = 4a 8b 8a 2g",
    "b": "4f 8g 8f 4e 4e = 4d 8e 8d 2c",
}


def kern(form="AB", title=""):
    """A kern file with one two-bar line for each letter of `form`."""
    tokens = ["**kern", "*M4/4", "*k[]"]
    for letter in form:
        tokens += ["=", *f"{{{LINES[letter]}}}".split()]
    return "\n".join([*([f"!!!OTL: {title}"] if title else []), *tokens, "==", "*-", ""])


def make_person(name, *roles):
    person = User.objects.create_user(name)
    set_roles(person, list(roles))
    return person


@transaction.atomic
def make_melody(melody_id, text=None, norm=None):
    text = text or kern()
    melody, content = read(text), text.encode()
    source, _ = SourceFile.objects.get_or_create(
        sha256=sha256(content).hexdigest(), defaults={"name": f"{melody_id}.krn", "content": content}
    )
    version = MelodyVersion.objects.create(
        record_id=melody_id,
        source=source,
        music=storage.encode(melody),
        digest=storage.digest(melody),
        fingerprint=storage.fingerprint(melody),
        note_count=len(melody),
        line_count=len(melody.line_starts),
        lines_proposed=melody.lines_proposed,
    )
    record = MelodyRecord.objects.create(id=melody_id, current=version, norm=norm, title=melody.title)
    MelodyText.objects.create(record=record, words=words_of(melody_id, melody))
    return record


def make_norm(name="Star", forms=("AB", "aB", "Ab")):
    """A norm of melodies `name-0`, `name-1`, …, of which the first is the reference."""
    norm = Norm.objects.create(name=name)
    melodies = [make_melody(f"{name}-{n}", kern(form), norm) for n, form in enumerate(forms)]
    norm.reference = melodies[0]
    norm.save()
    return norm


def make_round(norms, raters, scheme=VOLK_2008, name="Round 1", **fields):
    """An open round in which lines are paired by number."""
    round_ = Round.objects.create(
        name=name, per_line=list(scheme.per_line), whole=list(scheme.whole), **fields
    )
    round_.norms.set(norms)
    round_.raters.set(raters)
    for norm in norms:
        reference = norm.reference.current
        for position, record in enumerate(norm.melodies.exclude(pk=norm.reference_id).order_by("pk")):
            pairing = [min(n + 1, reference.line_count) for n in range(record.current.line_count)]
            comparison = Comparison.objects.create(
                round=round_,
                norm_name=norm.name,
                reference=reference,
                variant=record.current,
                pairing=pairing,
            )
            for rater in raters:
                Assignment.objects.create(
                    comparison=comparison, rater=rater, pairing=pairing, position=position
                )
    freeze_recordings(round_)
    round_.status, round_.opened_at = Round.Status.OPEN, timezone.now()
    round_.save()
    return round_


def rate_round(round_, value=lambda assignment, dimension, line: 2, close=True):
    """Rate every item with `value(assignment, dimension, variant line or None)`, submit, and close."""
    assignments = Assignment.objects.filter(comparison__round=round_).order_by("pk")
    ratings = []
    for assignment in assignments:
        items = [(dimension, None, None) for dimension in round_.whole]
        items += [(d, r, v) for v, r in enumerate(assignment.pairing, 1) for d in round_.per_line]
        ratings += [
            Rating(assignment=assignment, dimension=d, reference_line=r, variant_line=v, value=str(given))
            for d, r, v in items
            if (given := value(assignment, d, v)) is not None
        ]
    Rating.objects.bulk_create(ratings)
    assignments.update(handed_in=True, submitted_at=timezone.now())
    if close:
        round_.status, round_.closed_at = Round.Status.CLOSED, timezone.now()
        round_.save()
    return round_
