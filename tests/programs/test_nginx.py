"""A site with HTTPS and mail, set up as the operators' page says."""

import re
import subprocess
from contextlib import contextmanager

import pytest
import requests
from django.conf import settings
from requests.adapters import HTTPAdapter

from testbed.programs import program
from testbed.sites import wait_for
from testbed.sounds import tones
from tests.programs.conftest import free_port

MANUAL = settings.BASE_DIR / "docs" / "operators" / "running.md"
PASSWORD, MAIL_PASSWORD = "four unrelated words here", "Kolečko €"


@contextmanager
def nginx(folder, replacements):
    """Only addresses and the certificate's folder differ from the manual's configuration."""
    (servers,) = re.findall("```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    for shown, own in replacements.items():
        assert shown in servers
        servers = servers.replace(shown, own)
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    main = "daemon off; master_process off; pid pid; error_log stderr; events {}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {paths} {servers} }}")
    command = [program("nginx", "nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as server:
        try:
            wait_for(lambda: (folder / "pid").exists() or server.poll() is not None)
            assert server.returncode is None
            yield
        finally:
            server.terminate()


class Visitor(requests.Session):
    """Comes from a loopback address of its own, and posts as a browser does."""

    def __init__(self, url, certificate, address):
        super().__init__()
        self.url, self.verify, self.trust_env = url, str(certificate), False
        self.mount("https://", adapter := HTTPAdapter())
        adapter.init_poolmanager(1, 1, source_address=(address, 0))

    def send_to(self, path, data=None, headers=(), **options):
        own = {"Origin": self.url, "X-CSRFToken": self.cookies["csrftoken"], "Connection": "close"}
        return self.post(self.url + path, data, headers=own | dict(headers), allow_redirects=False, **options)

    def follow_link(self, text, **fields):
        link = re.search(rf"{self.url}(/sign-in/link/\S+)", text)
        self.get(link[0])
        return self.send_to(link[1], fields | dict.fromkeys(["new_password1", "new_password2"], PASSWORD))

    def sign_in(self, name, password, forged):
        self.get(f"{self.url}/sign-in/")
        return self.send_to(
            "/sign-in/", {"username": name, "password": password}, {"X-Forwarded-For": forged}
        )


@pytest.mark.slow
def test_a_site_behind_nginx_with_https_and_mail(new_site, certificate, mail_server, tmp_path):
    program("nginx", "nginx")
    plain, secure, (mail_port, inbox) = free_port(), free_port(), mail_server(MAIL_PASSWORD)
    url, port = f"https://127.0.0.1:{secure}", free_port()
    mail = {"HOST": "127.0.0.1", "PORT": str(mail_port), "USER": "tunes", "PASSWORD": MAIL_PASSWORD}
    new_site.environment |= {f"TUNEKIN_MAIL_{name}": value for name, value in mail.items()}
    new_site.environment |= {"TUNEKIN_URL": url, "SSL_CERT_FILE": str(certificate)}
    own = {
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        "https://tunes.example.org": url,
        "tunes.example.org": "127.0.0.1",
        "127.0.0.1:8000": f"127.0.0.1:{port}",
        "/etc/ssl/tunekin": str(certificate.parent),
    }
    with (
        new_site.started("serve", f"--port={port}", "--processes=1", "--no-worker") as server,
        nginx(tmp_path, own),
        Visitor(url, certificate, "127.0.0.2") as curator,
        Visitor(url, certificate, "127.0.0.3") as rater,
        Visitor(url, certificate, "127.0.0.4") as guesser,
    ):
        start = curator.get(f"http://127.0.0.1:{plain}/people/")
        assert start.url == f"{url}/sign-in/?next=/people/"
        assert "max-age=31536000" in start.headers["Strict-Transport-Security"]
        assert curator.get(f"{url}/static/css/site.css").headers["Content-Encoding"] == "gzip"
        assert curator.follow_link(server.output, name="Curator 1", email="c@x.org").status_code == 302
        assert {cookie.name for cookie in curator.cookies if cookie.secure} >= {"sessionid", "csrftoken"}

        check_forms_and_links(curator)
        check_uploads_and_ranges(curator)

        key = re.search(r'name="key" value="([^"]+)', curator.get(f"{url}/people/new/").text)[1]
        curator.send_to("/people/new/", {"name": "Rater 1", "email": "r@x.org", "roles": "Rater", "key": key})
        (invitation,) = inbox
        assert rater.follow_link(invitation.get_content(), email="r@x.org").status_code == 302
        rater.cookies.clear()
        for number in range(settings.AXES_FAILURE_LIMIT):
            guesser.sign_in("Rater 1", "guess", forged=f"192.0.2.{number}")
        assert guesser.sign_in("Rater 1", PASSWORD, forged="127.0.0.3").status_code == 429
        assert rater.sign_in("Rater 1", PASSWORD, forged="127.0.0.4").status_code == 302
        assert "Rater 1" in rater.get(f"{url}/account/").text


def check_forms_and_links(curator):
    for wrong in {"Origin": "https://elsewhere.example.org"}, {"X-CSRFToken": "x" * 32}:
        assert "CSRF" in curator.send_to("/api/norms/", headers=wrong, json={"name": "No"}).json()["detail"]
    for name in "Moon", "Star":
        assert curator.send_to("/api/norms/", json={"name": name}).status_code == 201
    norms = curator.get(f"{curator.url}/api/norms/?page_size=1").json()
    assert (norms["count"], norms["next"]) == (2, f"{curator.url}/api/norms/?page=2&page_size=1")


def check_uploads_and_ranges(curator):
    abc = "X:1\nM:4/4\nL:1/4\nK:C\nCDEF|G4|"
    assert curator.send_to("/api/melodies/", json={"id": "Star-0", "abc": abc}).status_code == 201
    for is_chunked in False, True:
        sound = tones([440, 550 + is_chunked], 150)
        assert len(sound) > 4_000_000, "well over nginx's own limit of 1 MB"
        form = requests.Request("POST", curator.url, None, {"file": ("a.wav", sound)}, {"melody": "Star-0"})
        body, kind = (form := form.prepare()).body, {"Content-Type": form.headers["Content-Type"]}
        sent = curator.send_to(
            "/api/attachments/", iter([body[:99], body[99:]]) if is_chunked else body, kind
        )
        assert sent.status_code == 201, sent.text
        assert ("Transfer-Encoding" in sent.request.headers) == is_chunked
        address = f"{curator.url}/api/attachments/{sent.json()['id']}/file/"
        assert curator.get(address).content == sound
        part = curator.get(address, headers={"Range": "bytes=3000000-3000099"})
        assert (part.status_code, part.content) == (206, sound[3_000_000:3_000_100])
        assert part.headers["Content-Range"] == f"bytes 3000000-3000099/{len(sound)}"
