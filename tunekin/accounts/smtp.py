"""Sends mail as Django does, also with a user or password outside ASCII, which `smtplib` cannot encode."""

import smtplib
import ssl
from base64 import b64encode

from django.conf import settings
from django.core.mail.backends import smtp


class Smtp(smtplib.SMTP):
    def login(self, user: str, password: str, *, initial_response_ok: bool = True) -> tuple[int, bytes]:
        if (user + password).isascii():
            return super().login(user, password, initial_response_ok=initial_response_ok)
        self.ehlo_or_helo_if_needed()
        if "PLAIN" in self.esmtp_features.get("auth", "").upper().split():  # in UTF-8, by RFC 4616
            command, responses = "PLAIN", [f"\0{user}\0{password}"]
        else:
            command, responses = "LOGIN", [user, password]
        code, reply = self.docmd("AUTH", command)
        for response in responses:
            if code == 334:
                code, reply = self.docmd(b64encode(response.encode(errors="surrogateescape")).decode())
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, reply)
        return code, reply


class SmtpSsl(Smtp, smtplib.SMTP_SSL):
    pass


class EmailBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[Smtp]:
        return SmtpSsl if self.use_ssl else Smtp


def cause_in_words(error: OSError | ValueError) -> str:
    """Why a mail was not sent, and which setting to look at."""
    server = f"the mail server {settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    operator = "Whoever runs this site should check"
    match error:
        case smtplib.SMTPAuthenticationError():
            names = "TUNEKIN_MAIL_USER and TUNEKIN_MAIL_PASSWORD"
            return f"{server} did not accept the user name and password. {operator} {names}."
        case ssl.SSLCertVerificationError():
            advice = f"{operator} TUNEKIN_MAIL_HOST, or name the certificate's issuer in SSL_CERT_FILE."
            return (
                f"the certificate of {server} is not trusted ({error.verify_message.rstrip('.')}). {advice}"
            )
        case smtplib.SMTPNotSupportedError() if "STARTTLS" in str(error):
            return f"{server} offers no encryption (STARTTLS). {operator} TUNEKIN_MAIL_PORT."
        case smtplib.SMTPRecipientsRefused():
            reply = next(iter(error.recipients.values()))[1]
            return f"{server} refused this address: {reply.decode(errors='replace')}"
        case smtplib.SMTPResponseException(smtp_error=bytes(reply)):
            return f"{server} refused it: {reply.decode(errors='replace')}"
        case OSError():
            names = "TUNEKIN_MAIL_HOST and TUNEKIN_MAIL_PORT"
            return f"sending through {server} failed ({error}). {operator} {names}."
    return str(error)
