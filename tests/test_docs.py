"""The manual's examples run, and its links lead somewhere."""

import importlib.util
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from testbed.sites import Site

ROOT = Path(__file__).parent.parent
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
# These examples need a server, and tests/tunekin/api/test_description.py runs them against one.
NEEDS_A_SERVER = ROOT / "docs/reference/api.md"
# Each of these is run by a test of its own: `demo` by check_install.py, and `serve` by the server's tests.
KEEPS_RUNNING = [["demo"], ["serve"], ["test"]]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    assert {line[0] for line in lines} <= {"tunekin", "./run"}
    return [line[1:] for line in lines if line[1:] not in KEEPS_RUNNING]


def named(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture
def study(tmp_path, monkeypatch):
    """The folder that the examples assume. Its ratings are constructed."""
    shutil.copytree(ROOT / "tunekin/demo/tunes", tmp_path / "melodies")
    for table in ("labels.csv", "catalogue.csv"):
        shutil.copy(ROOT / "tunekin/demo" / table, tmp_path)
    rows = [f"One,Star,a,{v},rhythm,1,1,Rater {r},{min(r, v)}" for r in range(3) for v in range(3)]
    header = "round,norm,reference,variant,dimension,reference_line,variant_line,rater,value"
    (tmp_path / "ratings.csv").write_text("\n".join([header, *rows]))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=named)
@pytest.mark.slow
def test_the_commands_run(page, study, home):
    site = Site(home)
    if any(command[0] == "backup" for command in commands(page)):
        site.run("import", "melodies")
    for command in commands(page):
        done = site.run(*command)
        assert done.stdout or done.stderr or Path(command[-1]).stat().st_size


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python") and p != NEEDS_A_SERVER], ids=named)
def test_the_python_runs(page, study):
    done = subprocess.run(
        [sys.executable, "-c", "\n".join(blocks(page, "python"))], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_and_benchmarks_exist(page):
    text = page.read_text("utf-8")
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], target
    for module in re.findall(r"python -m ([\w.]*\w)", text):
        assert importlib.util.find_spec(module), module
