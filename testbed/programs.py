"""Programs from Debian that tests run. `.ci/run` installs them."""

import os
import shutil

import pytest


def program(name, packages):
    """Its path. Without it a test fails in CI, and is skipped elsewhere."""
    if path := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
        return path
    return missing(name, packages)


def missing(what, packages):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Needs {what}. On Debian: apt install {packages}")
