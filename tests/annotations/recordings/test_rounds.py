import json
import re
from datetime import timedelta

import pytest
from django.db import IntegrityError
from django.utils import timezone

from annotations.design import Design
from annotations.models import Assignment, Round
from annotations.presentation import Presentation
from annotations.rounds import drafts, stages
from annotations.rounds.design_rules import checked
from annotations.rounds.draft_state import Outdated, draft_stamp
from annotations.scale import Scale
from annotations.scheme import VOLK_2008, Scheme
from corpus.attachments.marks import set_marks
from corpus.attachments.media_files import forget_removed
from corpus.attachments.operations import remove_attachment
from corpus.melodies.versions import set_lines
from corpus.models import Attachment, MelodyRecord
from groundwork.errors import Refused
from groundwork.files.store import prune
from testbed.sounds import tones
from tests.annotations.participants.listening import browser_of, give_link, joined, take_share
from tests.corpus.attachments.recorded import attached, marked_recording, pitches_in
from tests.factories import make_norm, make_person

ONLY = {"recordings": True, "synthesised": False}


def draft_of(norm, curator, /, raters=(), scheme=VOLK_2008, scale="0..2", **shown):
    choices = {"scheme": scheme, "scale": Scale.parse(scale), "presentation": Presentation(**shown)}
    draft = drafts.save_draft(Round(), name="Heard", norms=[norm], raters=raters, by=curator, **choices)
    drafts.propose_comparisons(draft.pk)
    return draft


def heard_on(client, address):
    """For each melody of the page: the pitches within each of its stretches, at its start, and at its end."""
    state = json.loads(re.search(r'id="state"[^>]*>(.*?)</script>', client.get(address).text)[1])
    return {
        called: pitches_in(client.get(one["url"]).getvalue(), [time + 0.05 for time in one["times"][:-1]])
        for called, one in state["recordings"].items()
    }


def test_a_round_keeps_what_it_opened_with(client, curator):
    norm, rater = make_norm("Star", ("AB", "aB")), make_person("Rater 1", "Rater")
    draft = draft_of(norm, curator, [rater], **ONLY)
    assert stages.obstacles(draft) == ["The round offers recordings, but none of its melodies has one."]
    reference = marked_recording("Star-0", curator)
    assert stages.obstacles(draft) == ["The round plays only recordings, but there is none of Star-1."]
    attached("Star-1", "An interview.wav", tones([100]), curator)
    assert stages.obstacles(draft) == ["Mark where the lines begin in the recording of Star-1."]
    assert "lines not marked" in client.get(f"/rounds/{draft.pk}/recordings/").text
    rows = client.get(f"/api/round-recordings/{draft.pk}/").json()["results"]
    assert [row["missing"] for row in rows] == ["", "lines not marked"]
    variant = marked_recording("Star-1", curator, (500, 700))
    expected = {"reference": [440, 660], "variant": [500, 700]}
    assert heard_on(client, f"/rounds/{draft.pk}/preview/") == expected
    seen = draft_stamp(draft)
    set_marks(variant, [1.1, 2, 3], by=curator)
    with pytest.raises(Outdated):
        stages.open_round(draft, seen=seen, by=curator)
    stages.open_round(draft, by=curator)

    set_marks(variant, [0, 1, 2], by=curator)
    set_lines(MelodyRecord.objects.get(pk="Star-1").current, [2, 4], by=curator)
    remove_attachment(reference, by=curator)
    Attachment.with_removed.filter(pk=reference.pk).update(removed_at=timezone.now() - timedelta(days=31))
    forget_removed()
    prune()
    listed = client.get(f"/rounds/{draft.pk}/recordings/?download=recordings.csv").getvalue().decode()
    assert f"Star-1,Tape of Star-1.wav,{variant.media_id},1.1 2.0 3.0," in listed
    address = f"/rate/{Assignment.objects.get().pk}/"
    client.force_login(rater)
    assert heard_on(client, address) == expected
    assert client.get(f"/attachments/{variant.pk}/copy/1/").status_code == 403
    client.force_login(make_person("Rater 2", "Rater"))
    assert client.get(f"{address}recording/variant/").status_code == 404
    with pytest.raises(IntegrityError, match="The round is open"):
        draft.recordings.update(times=[0, 1, 2])


def test_a_participant_gets_only_the_sung_part_of_the_present_pair(curator):
    norm = make_norm("Star", ("AB", "aB", "Ab"))
    for number in range(3):
        marked_recording(f"Star-{number}", curator)
    blind = dict.fromkeys(["notation", "titles", "ids", "norm", "free_transposition"], False)
    draft = draft_of(norm, curator, (), Scheme((), ("overall",)), "1..7", **ONLY, **blind)
    give_link(draft, curator)
    stages.open_round(draft, by=curator)
    now, later = take_share(joined(draft, "own")).person.assignments.order_by("position")
    others = take_share(joined(draft, "other")).person.assignments.first()
    client, pairs = browser_of("own"), f"/study/{draft.pk}/pairs/"
    assert heard_on(client, f"{pairs}{now.pk}/") == {"first": [440], "second": [440]}
    page, sound = client.get(f"{pairs}{now.pk}/").text, client.get(f"{pairs}{now.pk}/recording/first/")
    assert not re.search(r"Star|Tape|\.wav", page + str(sound.headers))
    assert set(re.findall(r"notes&quot;:(..)", page)) == {"[]"}
    assert len(sound.getvalue()) < 2.2 * 24_000  # of four seconds, with an announcement
    refused = [(now.pk, "reference"), (later.pk, "first"), (others.pk, "first")]
    assert [client.get(f"{pairs}{pk}/recording/{side}/").status_code for pk, side in refused] == [
        404,
        403,
        404,
    ]


def test_beside_the_synthesised_sound_a_melody_may_lack_a_recording(curator):
    draft = draft_of(make_norm("Star", ("AB", "aB")), curator, [make_person("R", "Rater")], recordings=True)
    marked_recording("Star-0", curator)
    assert stages.open_round(draft, by=curator).also == [
        "There is no recording of Star-1, so raters hear the synthesised sound."
    ]


@pytest.mark.parametrize(
    ("shown", "cause"),
    [
        ({"recordings": True, "sound": False}, "no recordings to offer"),
        ({"synthesised": False}, "Only recordings can take the place"),
        (ONLY | {"tempo": 100}, "their own tempo"),
        (ONLY | {"notation": False}, "cannot be transposed"),
    ],
)
def test_designs_that_cannot_be_run(shown, cause):
    with pytest.raises(Refused, match=cause):
        checked(Design(Scheme((), ("overall",)), presentation=Presentation(**shown)))
