from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.browser.engines import drivers
from tests.browser.engines.desktop import Desktop
from tests.browser.engines.server import serving
from tests.browser.engines.window import Window
from tests.fixtures.browser import wait_for_last_requests


@pytest.fixture(scope="module")
def desktop():
    # Not in `tmp_path`, which is too long for the address of a socket.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, Desktop(Path(folder)) as desktop:
        desktop.switch_on()
        yield desktop


@pytest.fixture(scope="module", params=["chromium", "firefox", "webkit"])
def driver(request, desktop):
    with getattr(drivers, request.param)(desktop.environment) as driver:
        yield driver


@pytest.fixture(scope="module")
def server():
    with serving() as server:
        yield server


@pytest.fixture
def window(driver, server, transactional_db):
    """Any script error, file that does not load, or refused content fails the test."""
    server.loses_posts = False
    yield (window := Window(driver, server.url))
    errors = window.leave()
    wait_for_last_requests()
    assert not errors
