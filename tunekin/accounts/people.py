"""People are added and deactivated, never deleted."""

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from annotations.rounds.assignments import open_work
from groundwork.effects import Effects
from groundwork.errors import Refused
from groundwork.roles import CURATOR, RATER, require, set_roles, tidy_username
from groundwork.tables.names import ALIKE, find_alike
from groundwork.wording import how_many
from tunekin.accounts.locks import lock_account, lock_people
from tunekin.accounts.secrets import digest_of
from tunekin.accounts.tokens import revoke_all
from tunekin.models import OwnAddress, SignInLink


class Unconfirmed(Refused):
    """The change has consequences. Repeat it with `confirmed=True` once the curator has seen them."""

    def __init__(self, warnings: list[str]) -> None:
        super().__init__(" ".join(warnings))
        self.warnings = warnings


def everyone() -> QuerySet[User]:
    """A participant's account only holds their answers. They are not among the site's people."""
    return User.objects.filter(participant=None)


def active_curators() -> QuerySet[User]:
    return User.objects.filter(is_active=True, groups__name=CURATOR)


def find_person(name_or_email: str) -> User | None:
    """Letter case does not matter."""
    text = " ".join(name_or_email.split())
    if not text:
        return None
    return (
        User.objects.filter(username__iexact=text).first() or User.objects.filter(email__iexact=text).first()
    )


def stamp_of(person: User) -> str:
    """Changes whenever their name, address or roles do."""
    return digest_of(repr((person.username, person.email, sorted(_roles(person)))))


@transaction.atomic
def add_person(name: str, roles: list[str], email: str = "", *, by: User | None) -> User:
    """Someone who cannot sign in until they get a link. `by` is None for the server's operator."""
    if by:
        require(by, CURATOR)
    lock_people()
    person = User()
    person.set_unusable_password()
    _identify(person, name, email)
    person.save()
    set_roles(person, roles)
    return person


@transaction.atomic
def change_person(
    person: User,
    name: str,
    roles: list[str],
    email: str,
    *,
    by: User,
    seen: str = "",
    confirmed: bool = False,
) -> Effects:
    """`seen` is the `stamp_of` the person as the curator saw them."""
    require(by, CURATOR)
    lock_people()
    _refuse_participant(person)
    person = User.objects.get(pk=person.pk)
    before, lost, also = stamp_of(person), _roles(person) - set(roles), []
    new_address = email.lower() != person.email.lower()
    # With an address of their own on someone's account, a curator could get a link in no curator's name.
    if new_address and person.last_login and person != by:
        raise Refused(f"Only {person} can change their email address, on their account page.")
    _identify(person, name, email)
    person.save(update_fields=["username", "email"])
    set_roles(person, roles)
    if stamp_of(person) == before:
        return Effects(f"Nothing was changed for {person}.")
    if seen and seen != before:
        raise Refused("Someone changed this person after you opened the page, so nothing was saved.")
    if new_address and person == by:
        set_own_address(person, email)
    if new_address and withdraw_links(person):
        also.append(f"The link that {person} has not used yet no longer works.")
    _keep_a_curator(by)
    warnings = _unfinished(person) if RATER in lost and person.is_active else []
    also += warnings
    if CURATOR in lost and person == by:
        warnings.append("You will no longer be a curator. Only another curator can give the role back.")
    if warnings and not confirmed:
        raise Unconfirmed(warnings)
    return Effects(f"Saved {person}.", also)


@transaction.atomic
def change_own_email(email: str, *, by: User) -> Effects:
    lock_account(by)
    moved = email.lower() != by.email.lower()
    set_own_address(by, email)
    also = ["The link that you have not used yet no longer works."] if moved and withdraw_links(by) else []
    return Effects(
        "Your email address is saved." if email else "Your account has no email address now.", also
    )


def own_address(person: User) -> str:
    return OwnAddress.objects.filter(person=person).values_list("address", flat=True).first() or ""


def set_own_address(person: User, email: str) -> None:
    """Only for an address that the account's holder has just typed."""
    _identify(person, person.username, email)
    person.save(update_fields=["email"])
    OwnAddress.objects.update_or_create(person=person, defaults={"address": email.lower()})


@transaction.atomic
def set_active(person: User, active: bool, *, by: User, confirmed: bool = False) -> Effects:
    """Deactivating ends their sign-ins, links and tokens for good. Their ratings stay in every table."""
    require(by, CURATOR)
    lock_people()
    _refuse_participant(person)
    if not User.objects.filter(pk=person.pk, is_active=not active).update(is_active=active):
        return Effects(f"{person} was already {'active' if active else 'deactivated'}.")
    if active:
        _end_sign_ins(person)  # those that release 0.1.0 left, or that began while they were deactivated
        return Effects(f"{person} is active again, and has to sign in anew.")
    _keep_a_curator(by)
    also = _unfinished(person)
    own = ["You will be signed out. Only another curator can activate you again."] if person == by else []
    if (also or own) and not confirmed:
        raise Unconfirmed(also + own)
    _end_sign_ins(person)
    if withdraw_links(person):
        also.append("The link that they have not used yet no longer works.")
    if tokens := revoke_all(person):
        also.append(f"{tokens} API token{pluralize(tokens, ' is,s are')} revoked.")
    return Effects(f"{person} is deactivated and signed out.", also)


def withdraw_links(person: User) -> int:
    """A visitor to the demo keeps the links that it printed."""
    now = timezone.now()
    unused = SignInLink.objects.filter(person=person, used_at=None, expires_at__gt=now)
    return unused.exclude(purpose=SignInLink.Purpose.DEMO).update(expires_at=now)


def _refuse_participant(person: User) -> None:
    if not everyone().contains(person):
        raise Refused("A participant has no account that could be changed or signed in to.")


def _roles(person: User) -> set[str]:
    return set(person.groups.values_list("name", flat=True))


def _identify(person: User, name: str, email: str) -> None:
    name = tidy_username(name)
    for text in filter(None, (name, email)):
        if (other := find_person(text)) and other.pk != person.pk:
            raise Refused(
                f"“{text}” is already in use. Each person needs a name and an address of their own."
            )
    others = User.objects.exclude(pk=person.pk).values_list("username", flat=True)
    if name != person.username and (alike := find_alike(name, others)):
        raise Refused(f"“{name}” could be taken for “{alike}”: the names {ALIKE}.")
    person.username, person.email = name, email


def _unfinished(person: User) -> list[str]:
    return [
        f"{person} has {how_many(count, 'comparison')} left in the open round “{round_}”, and can no "
        "longer rate. Pass the work on to others on the round’s page."
        for round_, count in open_work(person)
    ]


def _end_sign_ins(person: User) -> None:
    sessions = Session.objects.filter(expire_date__gt=timezone.now())
    theirs = [one.pk for one in sessions.iterator() if one.get_decoded().get(SESSION_KEY) == str(person.pk)]
    Session.objects.filter(pk__in=theirs).delete()


def _keep_a_curator(by: User) -> None:
    """An invitation can be lost or expire, so a curator counts only once they have used it."""
    if not any(one == by or (one.last_login and one.has_usable_password()) for one in active_curators()):
        raise Refused(
            "The site needs a curator who can sign in. Give someone else that role first, and wait until "
            "they have set their password."
        )
