"""Whoever gets into an account by a link must learn nothing of its answers in open rounds."""

from random import Random
from uuid import UUID, uuid4

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test import Client
from django.utils import timezone

from annotations.models import AnswerLayer, Assignment
from annotations.motifs.marking import names_used
from annotations.rating import saving
from annotations.rating.hidden_sheet import sheet_of
from annotations.rating.worksheet import Worksheet
from annotations.rounds.stages import close_round
from annotations.scheme import ALL_SIX, VOLK_2008
from groundwork.errors import Refused
from testbed.access.visiting import undone
from tests.access_study import ANSWERS, answer
from tests.factories import make_norm, make_round
from tests.test_access import readable
from tests.tunekin.accounts.conftest import OLD, link_in, passwords
from tunekin.accounts.links import Purpose, find_link, issue_link, use_link
from tunekin.accounts.mail import mail_password_link
from tunekin.accounts.passwords import change_password, prove_by_password
from tunekin.accounts.people import change_own_email
from tunekin.accounts.tokens import create_token
from tunekin.models import PasswordGuess


class Account:
    """A rater with two comparisons of one reference in an open round."""

    def __init__(self, rater, curator, scheme=VOLK_2008):
        self.pk, self.curator = rater.pk, curator
        self.round = make_round([make_norm()], [rater], scheme)
        self.first, self.second = rater.assignments.order_by("position").values_list("pk", flat=True)

    @property
    def person(self):
        return User.objects.get(pk=self.pk)

    def assignment(self, pk=None):
        return Assignment.objects.get(pk=pk or self.first)

    def shown(self, pk=None):
        return sheet_of(self.assignment(pk)).answers

    def stored(self, pk=None):
        return Worksheet(self.assignment(pk)).answers

    def give(self, answers, pk=None):
        seen = self.shown(pk)
        edits = [saving.Edit(uuid4(), name, value, seen.get(name, "")) for name, value in answers.items()]
        outcomes, _ = saving.save_answers(pk or self.first, edits, by=self.person)
        assert {outcome.status for outcome in outcomes} == {"saved"}, outcomes

    def use(self, path, password, email=""):
        use_link(find_link(path.split("/")[-2]), password, email)

    def link(self, password):
        self.use(issue_link(self.person, Purpose.PASSWORD, by=self.curator), password)

    def mailed_link(self, mail, to, password, email):
        mail_password_link(self.person, to, by=self.curator)
        self.use(link_in(mail[-1]), password, email)

    def prove(self, password):
        return prove_by_password(password, by=self.person)


@pytest.fixture
def account(rater, curator):
    return Account(rater, curator)


def probes(account, chance):
    """Edits that guess the hidden values, replace some, and take those back."""
    choices = {name: [*values, ""] for name, values in ANSWERS.items()}
    choices |= {
        "pairing:1": ["1", "2", "7", "none"],
        "pairing:2": ["1", "2", "none"],
        "transposition": ["0", "1"],
    }
    for _ in range(20):
        pk = chance.choice([account.first, account.first, account.second])
        sheet = sheet_of(account.assignment(pk))
        ratings = {str(item): ["0", "1", "2", "7", ""] for item in sheet.items}
        edits = []
        for name, values in chance.sample(sorted((choices | ratings).items()), 5):
            previous = chance.choice([sheet.answers.get(name, ""), *values])
            edit_id = str(UUID(int=chance.getrandbits(120)))
            edits.append({"id": edit_id, "name": name, "value": chance.choice(values), "previous": previous})
        yield pk, edits


@pytest.mark.slow
@pytest.mark.parametrize("scheme", [VOLK_2008, ALL_SIX])
def test_the_user_of_a_link_cannot_tell_what_was_answered_before(rater, curator, scheme):
    account, worlds = Account(rater, curator, scheme), []
    for world in 0, 1:
        with undone(), connection.cursor() as cursor:
            cursor.execute("SELECT setval(oid, 1000000) FROM pg_class WHERE relkind = 'S'")
            answer(account.assignment(), world)
            if world:
                account.give({str(i): "" for i in sheet_of(account.assignment()).items if "mode" in i})
            account.give(
                {"contour" if world else "comment": "1", "pairing:1": str(world + 1)}, account.second
            )
            client = Client()
            seen = [client.post(issue_link(rater, Purpose.PASSWORD, by=curator), passwords(), follow=True)]
            pages = ["/rate/", f"/rate/round/{account.round.pk}/", "/account/hidden-answers/"]
            for pk in account.first, account.second:
                pages += [
                    f"/rate/{pk}/",
                    *(f"/api/assignments/{pk}/{a}/" for a in ("answers", "motif-names")),
                ]
            seen += map(client.get, pages)
            for pk, edits in probes(account, Random(len(scheme.per_line))):
                address = f"/api/assignments/{pk}/"
                seen += [client.post(f"{address}answers/", {"edits": edits}, "application/json")]
                seen += [client.post(f"{address}submit/")]
                assert account.assignment().submitted_at
            seen += map(client.get, pages)
            worlds.append(list(map(readable, seen)))
    for first, second in zip(*worlds, strict=True):
        assert first.splitlines() == second.splitlines()
    for status in "saved", "conflict", "refused", "Still to rate":
        assert status in "".join(text for text in worlds[0] if "<html" not in text)


def test_hidden_answers_stay_stored_and_are_shown_once_the_round_closes(account, curator):
    blank = account.shown()
    answer(account.assignment(), 1)
    given = account.stored()
    account.link("second password")
    assert (account.shown(), account.stored()) == (blank, given)
    assert names_used(account.assignment(), by=account.person) == []
    assert [sheet_of(account.assignment(pk)).hidden for pk in (account.first, account.second)] == [
        True,
        False,
    ]
    assert saving.submit(account.first, by=account.person).submitted_at
    close_round(account.round, by=curator)
    assert account.shown() == given


def test_a_new_answer_replaces_the_hidden_one_until_it_is_taken_back(account):
    answer(account.assignment(), 0)
    given = account.stored()
    account.link("second password")
    afresh = {"contour": "2", "rhythm:1:1": "1", "comment": "New", "reference_form": "AA"}
    account.give(afresh | {"motif:new": "0-2 0-3 jump"})
    kept = {name: value for name, value in given.items() if name != "motif:a"}
    assert account.stored() == kept | afresh | {"motif:new": "0-2 0-3 jump"}
    assert account.shown(account.second)["reference_form"] == "AA"
    assert names_used(account.assignment(), by=account.person) == ["jump"]
    account.give(dict.fromkeys([*afresh, "motif:new"], ""))
    assert account.stored() == given


def test_a_line_that_was_paired_otherwise_is_replaced_once_it_is_fully_rated(account):
    answer(account.assignment(), 1)
    account.link("second password")

    def line_2():
        counted = account.assignment().ratings.filter(variant_line=2, shelved=False)
        return set(counted.values_list("reference_line", "value"))

    account.give({"rhythm:2:2": "2"})
    assert line_2() == {(1, "1")}
    account.give({"contour:2:2": "2"})
    assert (line_2(), account.assignment().pairing) == ({(2, "2")}, [1, 2])


def test_the_value_that_the_mode_rule_shows_is_the_one_that_counts(account):
    answer(account.assignment(), 0)
    account.link("second password")
    account.give({"variant_mode": "minor"})
    assert (account.shown().get("mode"), account.stored()["mode"]) == (None, "0")
    account.give({"reference_mode": "minor"}, account.second)
    assert (account.shown()["mode"], account.stored()["mode"]) == ("2", "2")


def test_a_rater_who_forgot_the_password_goes_on_and_later_remembers_it(account):
    answer(account.assignment(), 1)
    given = account.stored()
    account.link("second password")
    account.give(
        {str(item): "2" for item in sheet_of(account.assignment(account.second)).items}, account.second
    )
    assert not sheet_of(saving.submit(account.second, by=account.person)).hidden
    account.give({"contour": "2"})
    assert "shown again" in account.prove(OLD).done
    assert account.shown() == account.stored() == given | {"contour": "2"}
    assert not AnswerLayer.objects.exists()
    with pytest.raises(Refused, match="None of your answers is hidden"):
        account.prove(OLD)


def test_answers_are_not_shown_to_a_password_that_the_links_user_passed_on(account, curator):
    account.give({"contour": "2"})
    hers, his, given = Client(), Client(), "quite different words"
    hers.post("/sign-in/", {"username": "Rater 1", "password": OLD}, follow=True)
    his.post(issue_link(account.person, Purpose.PASSWORD, by=curator), passwords(given))
    page = hers.post("/sign-in/", {"username": "Rater 1", "password": given}, follow=True)
    assert "If someone gave it to you" in page.text
    assert "is required" in hers.post("/account/hidden-answers/", {"password": OLD}).text
    assert "contour" not in account.shown()
    hers.post("/account/hidden-answers/", {"password": OLD, **passwords("words of her own")})
    address = f"/api/assignments/{account.first}/answers/"
    assert (hers.get(address).json()["answers"]["contour"], his.get(address).status_code) == ("2", 401)


def test_each_password_shows_only_what_was_answered_under_it(account):
    """A curator opens the invitation first and answers, lets the rater in, and comes back."""
    account.give({"contour": "0", "comment": "Planted"})
    account.link("the rater's password")
    account.give({"contour": "2", "text": "1", "variant_mode": "minor"})
    account.link("the curator's again")
    assert account.prove(OLD).also == ["Answers that were given under another password stay hidden."]
    assert [account.shown().get(name) for name in ("contour", "text", "variant_mode")] == ["0", None, ""]
    account.link("the rater's next")
    account.prove("the rater's password")
    assert [account.shown()[name] for name in ("contour", "text", "comment")] == ["2", "1", ""]
    assert account.stored()["contour"] == "2", "her own answer counts again"


def test_after_two_links_in_a_row_the_first_password_is_still_the_old_one(account):
    account.give({"contour": "2"})
    account.link("second password")
    account.link("third password")
    with pytest.raises(Refused, match="not a password that you had"):
        account.prove("second password")
    assert account.prove(OLD).also == []
    assert account.shown()["contour"] == "2"


def test_a_password_that_was_passed_on_proves_nothing_once_it_is_changed(account, mail):
    change_own_email("curator@example.org", by=account.person)
    change_password(OLD, "the rater's choice", by=account.person)
    account.give({"contour": "2"})
    account.mailed_link(mail, "curator@example.org", "the curator's again", "curator@example.org")
    with pytest.raises(Refused):
        account.prove(OLD)
    assert "contour" not in account.shown()


def test_only_mail_to_an_address_that_the_rater_typed_shows_the_answers(account, mail):
    change_own_email("Home@example.org", by=account.person)
    account.give({"contour": "2"})
    account.mailed_link(mail, "curator@example.org", "second password", "curator@example.org")
    account.mailed_link(mail, "", "third password", "home@example.org")
    assert (mail[-1].to, account.shown().get("contour")) == (["curator@example.org"], None)
    account.mailed_link(mail, "", "fourth password", "home@example.org")
    assert (mail[-1].to, account.shown()["contour"]) == (["home@example.org"], "2")


def test_the_address_of_the_invitation_is_no_proof(account, mail):
    account.mailed_link(mail, "", "second password", "")
    account.give({"contour": "2"})
    account.mailed_link(mail, "", "third password", "")
    assert (mail[-1].to, account.shown().get("contour")) == (["rater1@example.org"], None)


def test_guessing_the_old_password_is_throttled_through_new_links_and_right_guesses(account, settings):
    account.give({"contour": "2"})
    account.link("second password")
    account.give({"text": "2"})
    for n in range(settings.AXES_FAILURE_LIMIT):
        if n == 4:
            account.link("third password")
            account.prove("second password")
        with pytest.raises(Refused, match="not a password"):
            account.prove(f"guess {n}")
    with pytest.raises(Refused, match="Too many"):
        account.prove(OLD)
    PasswordGuess.objects.update(at=timezone.now() - settings.AXES_COOLOFF_TIME)
    account.prove(OLD)
    assert account.shown()["contour"] == "2"


def test_a_request_that_outlasts_its_sign_in_gets_and_leaves_nothing(account):
    earlier = account.person
    account.link("second password")
    for act in (
        lambda: saving.read_answers(account.assignment(), by=earlier),
        lambda: create_token("Late", by=earlier),
        lambda: change_own_email("late@example.org", by=earlier),
    ):
        with pytest.raises(PermissionDenied):
            act()


def test_a_rater_has_the_answers_shown_again_in_the_browser(account, page, curator):
    answer(account.assignment(), 1)
    page.goto(issue_link(account.person, Purpose.PASSWORD, by=curator))
    for field, password in passwords().items():
        page.fill(f"[name={field}]", password)
    page.keyboard.press("Enter")
    page.get_by_text("Round 1: answers from before").click()
    page.get_by_role("link", name="Star-1").click()
    assert page.locator("[data-answer=comment]").input_value() == ""
    page.get_by_role("link", name="Show my earlier answers").click()
    page.get_by_label("The password you had").fill(OLD)
    page.keyboard.press("Enter")
    page.get_by_text("are shown again").wait_for()
    page.goto(f"/rate/{account.first}/")
    assert page.locator("[data-answer=comment]").input_value() == "Not related"
