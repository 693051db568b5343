"""The real melodies that tests use, which cannot ship with the project."""

import os
from pathlib import Path

import pytest


def shared_data(name):
    """A file or folder under `TUNEKIN_TEST_DATA`. Skips the test where that is not set."""
    root = os.environ.get("TUNEKIN_TEST_DATA")
    if not root:
        pytest.skip("TUNEKIN_TEST_DATA is not set, so the tests on real melodies cannot run")
    path = Path(root, name).resolve()
    assert path.exists(), f"{path} is missing"
    return path
