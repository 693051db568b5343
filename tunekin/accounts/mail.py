"""Invitations and password resets by mail."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import get_connection, send_mail
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone

from groundwork.errors import Refused
from groundwork.jobs import background, enqueue
from tunekin.accounts.links import LIFETIME, Purpose, can_mail, issue_link
from tunekin.accounts.people import find_person
from tunekin.accounts.smtp import cause_in_words
from tunekin.models import SignInLink

RESET_LIFETIME = timedelta(hours=2)
RESET_INTERVAL = timedelta(minutes=10)


@transaction.atomic
def mail_password_link(person: User, address: str = "", *, by: User | None, ticket: str = "") -> None:
    """To the person's address, unless another is given."""
    if not can_mail():
        raise Refused("This site cannot send mail. Make a link and pass it on yourself.")
    if not (address := address or person.email):
        raise Refused(f"This site sends links only by mail, so {person} needs an email address.")
    lifetime = LIFETIME if by else RESET_LIFETIME
    path = issue_link(person, Purpose.PASSWORD, by=by, mailed_to=address, lifetime=lifetime, ticket=ticket)
    invited = bool(by and not person.last_login)
    url, expires = settings.SITE_URL + path, timezone.now() + lifetime
    text = render_to_string(
        "accounts/mail.txt", {"person": person, "by": by, "invited": invited, "url": url, "expires": expires}
    )
    subject = "Your invitation to Tunekin" if invited else "A new password for Tunekin"
    try:
        with get_connection() as connection:  # closed also if signing in fails
            send_mail(subject, text, None, [address], connection=connection)
    except (OSError, ValueError) as error:
        cause = cause_in_words(error)
        raise Refused(f"The mail to {address} could not be sent, so nothing was changed: {cause}") from error


def request_reset(name_or_email: str) -> None:
    """A job sends the mail, so that the time a request takes does not tell who has an account."""
    person = find_person(name_or_email)
    if person and person.is_active and person.email and not _reset_lately(person):
        enqueue(send_reset, person.pk, title="Mail a password link")


@background("send_reset")
def send_reset(person_id: int) -> None:
    person = User.objects.get(pk=person_id)
    if not _reset_lately(person):
        mail_password_link(person, by=None)


def _reset_lately(person: User) -> bool:
    lately = SignInLink.objects.filter(person=person, issued_at__gt=timezone.now() - RESET_INTERVAL)
    return lately.filter(issued_by=None).exclude(mailed_to="").exists()
