"""Playable incipits for lists. A page that shows any has `{% incipit_assets %}` once."""

import json
from collections.abc import Iterable, Mapping

from django.utils.safestring import SafeString

from corpus.melodies.derived import music
from corpus.melodies.records import melodies_of
from corpus.models import MelodyRecord
from corpus.notation import incipit
from corpus.notation.melody import Melody
from groundwork.derived import derived

_PLAY = '<button type="button" class="play" aria-label="Play the opening"></button>'


def incipit_html(melody: Melody, semitones: int = 0, *, sound: bool = True) -> SafeString:
    opening = incipit.opening(melody)
    opening = opening.transposed(semitones) if semitones else opening
    if not sound:
        return SafeString(f'<span class="staff incipit">{incipit.draw(opening)}</span>')
    notes, ticks = opening.notes, opening.ticks
    played = [
        (index, round(onset / ticks, 3), round(duration / ticks, 3), midi)
        for index, (onset, duration, midi) in enumerate(
            zip(notes.onset, notes.duration, opening.exact_midi, strict=True)
        )
    ]
    data = json.dumps({"length": opening.onsets[-1] / ticks, "notes": played}, separators=(",", ":"))
    return SafeString(
        f"<span class=\"staff incipit\" data-sound='{data}'>{_PLAY}{incipit.draw(opening)}</span>"
    )


def transposed_incipits(
    wanted: Iterable[tuple[int, int]], *, sound: bool = True
) -> Mapping[tuple[int, int], SafeString]:
    """For each version's id and the semitones by which it is transposed."""
    return _drawn(frozenset(wanted), sound)


def version_incipits(versions: Iterable[int]) -> dict[int, SafeString]:
    drawn = transposed_incipits((version, 0) for version in versions)
    return {version: html for (version, _), html in drawn.items()}


def melody_incipits(ids: Iterable[str | None]) -> dict[str, SafeString]:
    """Of those of these melodies that are there, as they are now."""
    return incipits_by_key(MelodyRecord.objects.filter(pk__in=list(ids)).values_list("pk", "current"))


def norm_incipits(names: Iterable[str]) -> dict[str, SafeString]:
    """Each norm's reference, by the norm's name."""
    references = MelodyRecord.objects.filter(reference_of__name__in=list(names))
    return incipits_by_key(references.values_list("reference_of__name", "current"))


def incipits_by_key(versions: Iterable[tuple[str, int]]) -> dict[str, SafeString]:
    version_of = dict(versions)
    drawn = version_incipits(version_of.values())
    return {key: drawn[version] for key, version in version_of.items()}


@derived(music, keep=64)
def _drawn(wanted: frozenset[tuple[int, int]], sound: bool) -> dict[tuple[int, int], SafeString]:
    melodies = melodies_of({pk for pk, _ in wanted})
    return {(pk, semitones): incipit_html(melodies[pk], semitones, sound=sound) for pk, semitones in wanted}
