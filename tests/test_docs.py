"""The manual's examples print what it says they print, and its links lead somewhere."""

import importlib.util
import re
import shlex
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from similarity.features import registry
from similarity.measures import MEASURES
from tunekin.cli import main

ROOT = Path(__file__).parent.parent
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
# These examples need a server, and tests/tunekin/api/test_description.py runs them against one.
NEEDS_A_SERVER = ROOT / "docs/reference/api.md"
# Each of these is run by a test of its own: `demo` by check_install.py, and `serve` by the server's tests.
KEEPS_RUNNING = {"demo", "serve", "test"}
NEEDS_A_SITE = {"import", "import-ratings", "import-motifs", "backup", "restore"}
# Three raters' values for the rhythm of lines 1 and 2, and then for their contour.
CONSTRUCTED_RATINGS = {
    "twinkle": ["222", "222", "221", "222"],
    "baa-baa-black-sheep": ["221", "112", "222", "012"],
    "alphabet-song": ["222", "121", "220", "222"],
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    """The arguments of each `$ tunekin` line in a `console` block, and the output below that line."""
    found = []
    for block in blocks(page, "console"):
        examples = re.split(r"^\$ tunekin ", block, flags=re.MULTILINE)[1:]
        found += [(shlex.split(line), shown) for line, shown in (one.split("\n", 1) for one in examples)]
    return found


def programs(page):
    """Each `python` block, and the `text` block that follows it after "This prints:"."""
    example = r"^```python\n(.*?)^```\n(?:\nThis prints:\n\n```text\n(.*?)^```)?"
    return re.findall(example, page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def needs_a_site(page):
    return any(arguments[0] in NEEDS_A_SITE for arguments, _ in commands(page))


def agrees(shown, printed):
    """`...` on a line of its own stands for one or more lines. Within a line it stands for a part of it."""
    lines = [
        r"(?:.*\n)+" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    ]
    return shown.strip() != "..." and re.fullmatch("".join(lines), printed) is not None


def check(shown, printed):
    assert agrees(shown, printed), f"The manual shows:\n{shown}\nThe example prints:\n{printed[:2000]}"


def named(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture
def study(tmp_path, monkeypatch):
    """The folder that the examples assume."""
    shutil.copytree(ROOT / "tunekin/demo/tunes", tmp_path / "melodies")
    for table in ("labels.csv", "catalogue.csv"):
        shutil.copy(ROOT / "tunekin/demo" / table, tmp_path)
    items = ["rhythm,1,1", "rhythm,2,2", "contour,1,1", "contour,2,2"]
    rows = [
        f"Stage 1,Star,ah-vous-dirai-je,{variant},{item},Rater {rater},{value}"
        for variant, given in CONSTRUCTED_RATINGS.items()
        for item, values in zip(items, given, strict=True)
        for rater, value in enumerate(values, 1)
    ]
    header = "round,norm,reference,variant,dimension,reference_line,variant_line,rater,value"
    (tmp_path / "ratings.csv").write_text("\n".join([header, *rows]))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page",
    [pytest.param(p, marks=[pytest.mark.slow] if needs_a_site(p) else []) for p in PAGES if commands(p)],
    ids=named,
)
def test_the_commands_print_what_is_shown(page, study, request):
    """The manual shows a command's table, or its messages if it prints no table."""
    for arguments, shown in commands(page):
        if arguments[0] in NEEDS_A_SITE:
            done = request.getfixturevalue("new_site").run(*arguments)
        else:
            done = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert done.exit_code == 0, done.stderr
        check(shown, done.stdout or done.stderr)


@pytest.mark.parametrize("page", [p for p in PAGES if programs(p) and p != NEEDS_A_SERVER], ids=named)
def test_the_python_prints_what_is_shown(page, study, capsys):
    registry.all_features()  # loads the definitions, so that the patch below does not take them out again
    # Two examples add a feature and a measure, which other tests must not find.
    with patch.dict(registry._registered), patch.dict(MEASURES):
        for program, shown in programs(page):
            exec(program, {"__name__": "example"})
            printed = capsys.readouterr()
            assert not printed.err
            check(shown, printed.out)


def test_no_example_escapes_the_comparison():
    unchecked = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    started = {found[1] for line in unchecked if (found := re.match(r"(?:tunekin|\./run) (\S+)", line))}
    assert started <= KEEPS_RUNNING, "Put the command in a console block, with its output."
    assert sum(map(bool, map(commands, PAGES))) > 5
    assert sum(map(bool, map(programs, PAGES))) > 5


@pytest.mark.parametrize(
    ("shown", "right"),
    [
        ("id,value\na,0.25\nb,0.5\n", True),
        ("id,value\n...\n", True),
        ("id,...\na,0.2...\n...\n", True),
        ("id,value\na,0.26\nb,0.5\n", False),
        ("id,value\na,0.25\n", False),
        ("id,value\na,...0.5\n", False),
        ("id,value\nb,0.5\n...\n", False),
        ("id,value\na,0.25\nb,0.5\n...\n", False),
        ("...\n", False),
        ("", False),
    ],
)
def test_a_wrong_output_is_noticed(shown, right):
    assert agrees(shown, "id,value\na,0.25\nb,0.5\n") is right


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
