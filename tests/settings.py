"""The site's settings, pointed at a PostgreSQL that only tests use."""

import getpass
import secrets
import tempfile
from pathlib import Path

from tunekin.database.embedded import EmbeddedDatabase
from tunekin.settings import *  # noqa: F403

# Runs that overlap share one server, each with a database of its own.
TEST_HOME = Path(tempfile.gettempdir(), f"tunekin-tests-{getpass.getuser()}").resolve()
_address = EmbeddedDatabase(TEST_HOME).address
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": _address.pop("dbname"),
        "USER": _address.pop("user"),
        "HOST": _address.pop("host"),
        "PORT": _address.pop("port"),
        "OPTIONS": {**_address, "options": "-c synchronous_commit=off"},
        "TEST": {"NAME": f"test_{secrets.token_hex(6)}"},
    }
}
SECRET_KEY = "only for tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each test client lists all static files anew.
WHITENOISE_AUTOREFRESH = True
