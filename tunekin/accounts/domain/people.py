"""People are added and deactivated, never deleted."""

from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpus.errors import Refused
from corpus.roles import CURATOR, require, set_roles
from tunekin.models import ApiToken, SignInLink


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


def lock_people() -> None:
    """Until the transaction ends. Otherwise two curators could each remove the other."""
    Group.objects.get_or_create(name=CURATOR)
    Group.objects.select_for_update(no_key=True).get(name=CURATOR)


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
def change_person(person: User, name: str, roles: list[str], email: str, *, by: User) -> None:
    require(by, CURATOR)
    lock_people()
    person = User.objects.get(pk=person.pk)
    # With an address of their own on someone's account, a curator could get a link in no curator's name.
    if email.lower() != person.email.lower() and person.last_login and person != by:
        raise Refused(f"Only {person} can change their email address, on their account page.")
    if email.lower() != person.email.lower():
        withdraw_links(person)
    _identify(person, name, email)
    person.save(update_fields=["username", "email"])
    set_roles(person, roles)
    _keep_a_curator()


@transaction.atomic
def change_own_email(email: str, *, by: User) -> None:
    lock_people()
    withdraw_links(by)
    _identify(by, by.username, email)
    by.save(update_fields=["email"])


@transaction.atomic
def set_active(person: User, active: bool, *, by: User) -> None:
    """Deactivating ends their sign-in, links and tokens. Their ratings stay in every table."""
    require(by, CURATOR)
    lock_people()
    User.objects.filter(pk=person.pk).update(is_active=active)
    if not active:
        withdraw_links(person)
        ApiToken.objects.filter(person=person, revoked_at=None).update(revoked_at=timezone.now())
        _keep_a_curator()


def withdraw_links(person: User) -> None:
    now = timezone.now()
    SignInLink.objects.filter(person=person, expires_at__gt=now).update(expires_at=now)


def _identify(person: User, name: str, email: str) -> None:
    name = " ".join(User.normalize_username(name).split())
    for text in filter(None, (name, email)):
        if (other := find_person(text)) and other.pk != person.pk:
            raise Refused(
                f"“{text}” is already in use. Each person needs a name and an address of their own."
            )
    person.username, person.email = name, email


def _keep_a_curator() -> None:
    if not active_curators().exists():
        raise Refused("The site needs a curator. Give someone else that role first.")
