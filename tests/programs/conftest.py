import socket
import ssl
import subprocess
from contextlib import ExitStack
from email import message_from_bytes, policy
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from testbed.programs import program


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A self-signed one for 127.0.0.1, with key.pem beside it."""
    folder = tmp_path_factory.mktemp("tls")
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=Test"
    request += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run([program("openssl", "openssl"), *request.split()], cwd=folder, check=True)
    return folder / "certificate.pem"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


@pytest.fixture
def mail_server(certificate):
    """Starts a server that takes mail only after STARTTLS, from the user `tunes` with this password."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, certificate.with_name("key.pem"))

    def start(password, **options):
        inbox = []

        def sign_in(server, session, envelope, mechanism, given):
            return AuthResult(success=tuple(given) == (b"tunes", password.encode()), handled=False)

        async def receive(server, session, envelope):
            inbox.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

        async def address(server, session, envelope, recipient, _):
            envelope.rcpt_tos.append(recipient)
            return "550 No such mailbox" if recipient.startswith("nobody@") else "250 OK"

        strict = {"tls_context": context, "require_starttls": True, "auth_required": True}
        handler = SimpleNamespace(handle_DATA=receive, handle_RCPT=address)
        server = Controller(
            handler, "127.0.0.1", free_port(), ready_timeout=60, authenticator=sign_in, **strict | options
        )
        server.start()
        servers.callback(server.stop)
        return server.port, inbox

    with ExitStack() as servers:
        yield start
