"""Invitations and password resets by mail."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone

from corpus.errors import Refused
from corpus.jobs import enqueue
from tunekin.accounts.domain.links import LIFETIME, Purpose, issue_link
from tunekin.accounts.domain.people import find_person
from tunekin.models import SignInLink

RESET_LIFETIME = timedelta(hours=2)
RESET_INTERVAL = timedelta(minutes=10)


def can_mail() -> bool:
    """The address in a mail never comes from a request's Host header, which anyone can forge."""
    return bool(settings.EMAIL_HOST and settings.SITE_URL)


@transaction.atomic
def mail_password_link(person: User, *, by: User | None) -> None:
    if not (can_mail() and person.email):
        raise Refused(f"No mail can be sent to {person}. Make a link and pass it on yourself.")
    lifetime = LIFETIME if by else RESET_LIFETIME
    path = issue_link(person, Purpose.PASSWORD, by=by, mailed_to=person.email, lifetime=lifetime)
    invited = bool(by and not person.last_login)
    url, expires = settings.SITE_URL + path, timezone.now() + lifetime
    text = render_to_string(
        "accounts/mail.txt", {"person": person, "by": by, "invited": invited, "url": url, "expires": expires}
    )
    try:
        send_mail(
            "Your invitation to Tunekin" if invited else "A new password for Tunekin",
            text,
            None,
            [person.email],
        )
    except OSError as error:
        raise Refused(f"The mail to {person.email} could not be sent: {error}") from error


def request_reset(name_or_email: str) -> None:
    """A job sends the mail, so that the time a request takes does not tell who has an account."""
    person = find_person(name_or_email)
    if person and person.is_active and person.email and not _reset_lately(person):
        enqueue(send_reset, person.pk, title="Mail a password link")


def send_reset(person_id: int) -> None:
    person = User.objects.get(pk=person_id)
    if not _reset_lately(person):
        mail_password_link(person, by=None)


def _reset_lately(person: User) -> bool:
    lately = SignInLink.objects.filter(person=person, issued_at__gt=timezone.now() - RESET_INTERVAL)
    return lately.filter(issued_by=None).exclude(mailed_to="").exists()
