import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotations.models import Assignment, JoiningRate, Participant
from annotations.participants import links, steps, throttle
from annotations.participants.joining import outside_id_in
from annotations.participants.progress import coverage, standing
from annotations.participants.questions import Question
from annotations.participants.sound_check import Heard, to_be_heard
from annotations.participants.tables import outside_ids_table
from annotations.rounds import stages
from groundwork.errors import Refused
from tests.annotations.participants.listening import browser_of, joined, listening_round, rate, take_share
from tests.factories import make_person


def hidden(response):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', response.text))


def consent(browser, address):
    return browser.post(address, hidden(browser.get(address)))


def pairs_of(participant):
    return set(participant.person.assignments.values_list("comparison", flat=True))


def test_nothing_is_stored_until_consent_and_consenting_twice_joins_once(curator):
    address = links.path_of(listening_round(curator).link) + "?PROLIFIC_PID=abc"
    browser = Client(enforce_csrf_checks=True)
    with CaptureQueriesContext(connection) as queries:
        form = hidden(browser.get(address))
    assert all(query["sql"].startswith("SELECT") for query in queries)
    key = browser.post(address, form).cookies["participant"].value
    del browser.cookies["participant"]  # the answer got lost
    assert browser.post(address, form).cookies["participant"].value == key
    assert Participant.objects.count() == 1

    elsewhere = Client()
    home = browser.get(address).url
    assert elsewhere.get(home).status_code == 403
    assert "Nobody in this study" in elsewhere.post(f"{home}key/", {"key": "abc"}, follow=True).text
    typed = key.lower().replace("-", " ")
    assert "Can you hear" in elsewhere.post(f"{home}key/", {"key": typed}, follow=True).text


def test_an_id_in_the_link_opens_nobody_s_session(curator):
    round_ = listening_round(curator)
    first = take_share(joined(round_, "first", "abc"))
    address, browser = links.path_of(round_.link), Client()
    assert "Can you hear" in browser.get(consent(browser, f"{address}?PROLIFIC_PID=abc").url).text
    theirs = f"/study/{round_.pk}/pairs/{first.person.assignments.first().pk}/"
    assert browser.get(f"{theirs}answers/").status_code == browser.post(f"{theirs}submit/").status_code == 404
    assert browser.get(theirs).url == f"/study/{round_.pk}/"
    # The next person at the same computer.
    assert "I agree" in browser_of("first").get(f"{address}?PROLIFIC_PID=xyz").text
    rate(first)
    assert "already been completed" in Client().get(f"{address}?id=abc").text
    assert list(outside_ids_table(round_).rows) == [("abc", "yes", 2, "no")]
    assert outside_id_in({"PROLIFIC_PID": "{{%PROLIFIC_PID%}}", "STUDY_ID": "1"}) == ""
    assert outside_id_in({"id": "1", "workerId": " A7 "}) == "A7"


def test_the_questions_and_the_sound_check_come_before_any_pair(curator):
    asked = [Question("Age?", "number"), Question("Trained?", "choice", ["no", "yes"], optional=True)]
    round_ = listening_round(curator, questions=asked)
    participant, browser, home = joined(round_, "a"), browser_of("a"), f"/study/{round_.pk}/"
    right = to_be_heard(participant)._asdict() | {"step": "sound", "failed_before": 0}
    assert "Age?" in browser.post(home, right, follow=True).text
    assert "Enter a number" in browser.post(home, {"step": "questions", "q1": "nan"}).text
    for age in "31", "32":
        browser.post(home, {"step": "questions", "q1": age})
    wrong = right | {"notes": 2 if right["notes"] != 2 else 3}
    for given in wrong, wrong, right:  # the right answer is to the earlier notes
        assert "not what was played" in browser.post(home, given, follow=True).text
    participant.refresh_from_db()
    assert (participant.answers, participant.failed_sound_checks) == ([31, None], 1)
    assert not pairs_of(participant)
    for _ in range(2):
        browser.post(home, right | to_be_heard(participant)._asdict() | {"failed_before": 1})
    assert len(pairs_of(participant)) == 2
    assert Heard(3, "down").pitches == [64, 62, 60]


def test_a_round_without_sound_has_no_sound_check(curator):
    round_ = listening_round(curator, sound=False)
    participant, browser, home = joined(round_, "a"), browser_of("a"), f"/study/{round_.pk}/"
    browser.post(home, hidden(browser.get(home)))
    pair = browser.get(home).url
    assert pair == f"{home}pairs/{steps.present_pair(participant).pk}/"
    for body in "{", "[]", '{"edits": [{}]}', "[" * 5000:
        assert browser.post(f"{pair}answers/", body, "application/json").status_code == 400


def test_an_abandoned_share_goes_to_others_and_its_owner_can_come_back(curator):
    round_ = listening_round(curator, pairs=6, share=3, cap=2)
    leaver, stayer = (take_share(joined(round_, key)) for key in "ab")
    assert not pairs_of(leaver) & pairs_of(stayer)
    rate(leaver, pairs=1)
    with pytest.raises(Refused, match="all the participants it needs"):
        joined(round_, "c")
    Participant.objects.filter(pk=leaver.pk).update(active_at=F("active_at") - timedelta(minutes=31))
    assert standing(round_.link) == (0, 1, 1)
    unrated = set(leaver.person.assignments.filter(submitted_at=None).values_list("comparison", flat=True))
    assert unrated < pairs_of(take_share(joined(round_, "c")))
    assert coverage(round_) == "5 of the 6 pairs are rated by nobody, and the others by up to 1 person."
    assert "/pairs/" in browser_of("a").get(f"/study/{round_.pk}/").url
    assert standing(round_.link) == (0, 3, 0)
    assert rate(leaver).finished
    assert stages.close_round(round_, by=curator).also[0].startswith("This has cut off 2 participants")
    assert "has ended" in browser_of("b").get(f"/study/{round_.pk}/").text
    assert round_.link.completion_code in browser_of("a").get(f"/study/{round_.pk}/").text


def test_joining_at_once_keeps_the_cap_and_spreads_the_pairs(transactional_db):
    round_ = listening_round(make_person("Curator", "Curator"), pairs=6, share=2, cap=6)

    def take_part(key):
        try:
            return take_share(joined(round_, key))
        except Refused:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(9) as pool:
        assert sum(map(bool, pool.map(take_part, "abcdefghi"))) == 6
    sides = Counter(Assignment.objects.values_list("comparison", "swapped"))
    assert list(sides.values()) == [1] * 12


def test_a_class_joins_at_once_and_a_flood_is_slowed(curator, monkeypatch):
    assert throttle.AT_ONCE >= 100
    monkeypatch.setattr(throttle, "AT_ONCE", 3)
    monkeypatch.setattr(throttle, "THEN_EVERY", timedelta(minutes=1))
    round_ = listening_round(curator)
    address = links.path_of(round_.link)
    statuses = [consent(Client(REMOTE_ADDR=f"2001:db8::{n}"), address).status_code for n in range(4)]
    assert statuses == [302, 302, 302, 429]
    joined(round_, "elsewhere", address="2001:db9::1")
    JoiningRate.objects.update(rested_at=F("rested_at") - throttle.THEN_EVERY)
    joined(round_, "later", address="2001:db8::1")
    assert JoiningRate.objects.count() == 1
