"""Schemathesis, with all its checks, against a live server."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from groundwork.roles import ROLES, set_roles
from tests.caller import Caller
from tunekin.api import description

# A 503 is no fault, since no worker runs the jobs here.
SETTINGS = f"""
seed = 1
request-timeout = 300  # a first call may compile a kernel
hooks = '{Path(__file__).with_name("fuzzing_hooks.py")}'
[generation]
database = "none"
no-shrink = true
max-examples = {os.environ.get("TUNEKIN_TEST_EXAMPLES", 2)}
[phases.stateful]
max-steps = 6
generation.max-examples = 10
[checks]
not_a_server_error.expected-statuses = ["2xx", "4xx", "503"]
"""


@pytest.mark.slow
def test_schemathesis_finds_nothing(live_server, rated_round, three_raters, tmp_path):
    set_roles(three_raters[0], ROLES)
    (tmp_path / "schemathesis.toml").write_text(SETTINGS, encoding="utf-8")
    (tmp_path / "schema.json").write_text(json.dumps(description()))
    options = ["--phases=fuzzing,stateful", "--checks=all", "--warnings=off", "--suppress-health-check=all"]
    site = [f"--url={live_server.url}", f"--header=Authorization: Bearer {Caller(three_raters[0]).token}"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", "schema.json", *options, *site]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 100
    assert re.search(r"Scenarios: +[1-9]", done.stdout), "The stateful phase ran."
