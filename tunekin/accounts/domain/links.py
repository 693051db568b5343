"""One-time links. Issuing returns the link's path, which cannot be recovered later."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from corpus.errors import Refused
from corpus.roles import CURATOR, ROLES, require
from tunekin.accounts.domain.people import active_curators, add_person, lock_people, withdraw_links
from tunekin.accounts.domain.secrets import digest_of, new_secret
from tunekin.models import SignInLink

Purpose = SignInLink.Purpose
LIFETIME = timedelta(days=7)
WARNING_PERIOD = timedelta(days=30)
SPENT = "This link has been used, has expired, or was replaced by a newer one."


@transaction.atomic
def issue_link(
    person: User, purpose: str, *, by: User | None, mailed_to: str = "", lifetime: timedelta = LIFETIME
) -> str:
    """`by` is None for the server itself. A curator's link replaces the person's earlier ones."""
    if by:
        require(by, CURATOR)
        withdraw_links(person)
    if not person.is_active:
        raise Refused(f"{person} is deactivated. Activate them first.")
    return _issue(purpose, lifetime, person=person, issued_by=by, mailed_to=mailed_to)


def issue_first_curator_link() -> str | None:
    """None once the site has a curator."""
    return None if active_curators().exists() else _issue(Purpose.FIRST_CURATOR, LIFETIME)


def find_link(secret: str) -> SignInLink | None:
    """The link, if it still works."""
    link = _working().filter(digest=digest_of(secret)).select_related("person", "issued_by").first()
    if link and link.purpose == Purpose.FIRST_CURATOR and active_curators().exists():
        return None
    return link


@transaction.atomic
def use_link(link: SignInLink, password: str = "") -> User:
    if not _working().filter(pk=link.pk).update(used_at=timezone.now()):
        raise Refused(SPENT)
    assert link.person
    if link.purpose in (Purpose.PASSWORD, Purpose.FIRST_CURATOR):
        link.person.set_password(password)
        link.person.save(update_fields=["password"])
        withdraw_links(link.person)
    return link.person


@transaction.atomic
def become_first_curator(link: SignInLink, name: str, email: str, password: str) -> User:
    lock_people()
    if active_curators().exists():
        raise Refused(SPENT)
    link.person = add_person(name, list(ROLES), email, by=None)
    link.save(update_fields=["person"])
    return use_link(link, password)


def links_to_warn_of(person: User) -> list[SignInLink]:
    """Curators' links that opened this account lately. The invitation is expected, and is left out."""
    used = SignInLink.objects.filter(person=person, used_at__isnull=False).order_by("used_at")
    recent = used.filter(issued_by__isnull=False, used_at__gt=timezone.now() - WARNING_PERIOD)
    return list(recent.exclude(issued_by=person).exclude(pk__in=used[:1]).select_related("issued_by"))


def _issue(purpose: str, lifetime: timedelta, **fields: object) -> str:
    secret = new_secret()
    SignInLink.objects.create(
        digest=digest_of(secret), purpose=purpose, expires_at=timezone.now() + lifetime, **fields
    )
    return reverse("link", args=[secret])


def _working() -> QuerySet[SignInLink]:
    # A visitor to the demo goes back and forth between its roles.
    unspent = Q(used_at=None) | Q(purpose=Purpose.DEMO)
    return SignInLink.objects.filter(unspent, expires_at__gt=timezone.now()).exclude(person__is_active=False)
