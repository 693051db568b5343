import re
import socket

import psutil
import pytest
import requests
import yaml
from click import ClickException
from django.conf import settings

from testbed.sites import Site, is_gone, wait_for
from tests.fixtures.database import execute
from tests.release.test_released_sites import RELEASES
from tunekin.database.embedded import EmbeddedDatabase
from tunekin.server.supervisor import serve_site

PASSWORD = "four unrelated words here"
QUEUE_A_JOB = "from similarity.search.index import search_index; search_index.start()"


def become_curator(server):
    session = requests.Session()
    link = re.search(r"http://\S+/link/\S+", server.output)[0]
    session.get(link)
    fields = {"name": "Curator 1", "new_password1": PASSWORD, "new_password2": PASSWORD}
    headers = {"X-CSRFToken": session.cookies["csrftoken"]}
    assert session.post(link, fields, headers=headers, allow_redirects=False).status_code == 302
    return session


def sign_in_through_a_proxy(url, password, address, forged):
    headers = {"X-Forwarded-For": address, "X_Forwarded_For": forged, "X-CSRFToken": "x" * 32}
    fields, cookies = {"username": "Curator 1", "password": password}, {"csrftoken": "x" * 32}
    sent = requests.post(f"{url}/sign-in/", fields, headers=headers, cookies=cookies, allow_redirects=False)
    return sent.status_code


def sees_people(session, url):
    try:
        return "Curator 1" in session.get(f"{url}/people/", timeout=20).text
    except requests.RequestException:
        return False


@pytest.mark.slow
def test_a_site_on_its_own_database_comes_back_after_any_process_is_killed(home):
    site, database = Site(home), EmbeddedDatabase(home)

    def postmaster():
        return psutil.Process(int((database.data / "postmaster.pid").read_text().split()[0]))

    with site.started("serve", "--port=0", "--processes=1", "--no-worker") as server:
        url, session = server.url, become_curator(server)
        assert "--paper" in session.get(f"{url}/static/css/site.css").text

        for process in [postmaster(), *server.children()]:
            process.kill()
        wait_for(lambda: "web server stopped" in server.output and sees_people(session, url))

        children, orphan = server.children(), postmaster()
        server.process.kill()
        wait_for(lambda: all(map(is_gone, children)))

    with site.started("serve", f"--port={url.rpartition(':')[2]}", "--processes=1", "--no-worker") as server:
        assert postmaster() == orphan
        assert sees_people(session, url), "the session, and so the secret key, outlasts a restart"
        assert "first curator" not in server.output

        chunks = iter([b'{"name": ', b'"In chunks"}'])
        headers = {"X-CSRFToken": session.cookies["csrftoken"], "Content-Type": "application/json"}
        assert session.post(f"{url}/api/norms/", chunks, headers=headers).json()["name"] == "In chunks"

        site.run("manage", "migrate", "sessions", "zero")
        assert len(list(home.glob("backups/*-before-migration.backup"))) == 1
        assert postmaster() == orphan, "a second command leaves the server's database running"
        children = server.children()
    assert server.process.returncode == 0
    wait_for(lambda: all(map(is_gone, [orphan, *children])), seconds=10)


@pytest.mark.slow
def test_the_compose_commands_run_a_site_on_a_separate_database(empty_site):
    services = yaml.safe_load((settings.BASE_DIR / "docker-compose.yml").read_text())["services"]
    on_loopback = {"0.0.0.0": "127.0.0.1", "8000": "0"}
    web_command = [on_loopback.get(word, word) for word in services["web"]["command"]]
    site = empty_site
    site.environment["TUNEKIN_PROXIES"] = "1"
    # Both find an empty database, and must not both migrate it.
    with site.started(*services["worker"]["command"], until=""), site.started(*web_command) as web:
        session = become_curator(web)
        site.run("manage", "shell", "-c", QUEUE_A_JOB)
        wait_for(lambda: "Finished" in session.get(f"{web.url}/jobs/?q=index").text)
        site.run(*services["worker"]["healthcheck"]["test"][2:])
        assert requests.get(f"{web.url}/health/").json() == {"status": "ok"}

        for n in range(settings.AXES_FAILURE_LIMIT):
            sign_in_through_a_proxy(web.url, "guess", f"203.0.113.9:{4000 + n}", forged=f"192.0.2.{n}")
        assert sign_in_through_a_proxy(web.url, PASSWORD, "203.0.113.9:4999", forged="192.0.2.99") == 429
        assert sign_in_through_a_proxy(web.url, PASSWORD, "203.0.113.10:4999", forged="203.0.113.9") == 302


@pytest.mark.slow
def test_restore_is_refused_under_an_idle_server(new_site, postgres):
    with new_site.started("serve", "--port=0", "--processes=1", "--no-worker"):
        name = new_site.environment["DATABASE_URL"].rpartition("/")[2]
        execute(postgres, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")
        refusal = new_site.run("restore", "--replace", RELEASES[0] / "site.backup", status=1)
        assert "Stop it" in refusal.stderr


def test_behind_an_https_proxy_the_deployment_check_is_clean(new_site):
    new_site.environment["TUNEKIN_URL"] = "https://tunes.example.org"
    assert "no issues (0 silenced)" in new_site.run("manage", "check", "--deploy").stdout


def test_a_port_in_use_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(ClickException, match="--port"):
        serve_site("127.0.0.1", other.getsockname()[1], on_ready=print)
