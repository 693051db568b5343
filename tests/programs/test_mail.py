import re

import pytest

from groundwork.errors import Refused
from tests.factories import make_person
from tests.programs.conftest import free_port
from tunekin.accounts.links import find_link
from tunekin.accounts.mail import mail_password_link
from tunekin.models import SignInLink


@pytest.fixture
def invite(curator, settings, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    settings.EMAIL_BACKEND, settings.SITE_URL = (
        "tunekin.accounts.smtp.EmailBackend",
        "https://tunes.example.org",
    )
    settings.EMAIL_HOST, settings.EMAIL_HOST_USER, settings.EMAIL_USE_TLS = "127.0.0.1", "tunes", True
    person = make_person("Rater Ž", "Rater")

    def send(port, password, address="rater@example.org"):
        settings.EMAIL_PORT, settings.EMAIL_HOST_PASSWORD = port, password
        mail_password_link(person, address, by=curator)

    return send


@pytest.mark.parametrize("without", ["PLAIN", "LOGIN"])
@pytest.mark.parametrize("password", ["plain words", "Kolečko €"])
def test_mail_goes_over_starttls_with_the_right_password_only(invite, mail_server, password, without):
    port, inbox = mail_server(password, auth_exclude_mechanism=[without])
    with pytest.raises(Refused, match=r"did not accept the user name and password.*TUNEKIN_MAIL_PASSWORD"):
        invite(port, password[1:])
    assert not SignInLink.objects.exists()
    invite(port, password)
    (mail,) = inbox
    assert (mail["To"], mail["Subject"]) == ("rater@example.org", "Your invitation to Tunekin")
    assert "Rater Ž" in mail.get_content()
    assert find_link(re.search(r"https://tunes.example.org/sign-in/link/([^/]+)", mail.get_content())[1])


def test_each_failure_names_its_cause(invite, mail_server, monkeypatch):
    port, inbox = mail_server("secret")
    with pytest.raises(Refused, match=r"refused this address: No such mailbox$"):
        invite(port, "secret", "nobody@example.org")
    with pytest.raises(Refused, match="offers no encryption"):
        invite(mail_server("secret", tls_context=None, require_starttls=False)[0], "secret")
    with pytest.raises(Refused, match=r"refused\).*TUNEKIN_MAIL_HOST and TUNEKIN_MAIL_PORT"):
        invite(free_port(), "secret")
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(Refused, match=r"certificate of .* is not trusted \(self.signed.*SSL_CERT_FILE"):
        invite(port, "secret")
    assert not inbox
    assert not SignInLink.objects.exists()
