"""Writes docs/reference/measure-list.md from the docstrings: `python -m similarity.measures.reference`."""

from inspect import getdoc, isfunction
from pathlib import Path
from types import ModuleType

from similarity.measures import MEASURES, abstractions, comparisons, tonality


def reference_page() -> str:
    lines = [
        "# List of measures",
        "",
        "`python -m similarity.measures.reference` writes this page from the code.",
        "[Measures of similarity](measures.md) says how to use them. A higher score means more similar.",
        "Most measures join an abstraction to a comparison. An abstraction turns a melody into symbols,",
        "which are whole numbers, or into a curve.",
        "",
        "## Named measures",
    ]
    for measure in MEASURES.values():
        traits = ["It depends on the rest of the collection."] * measure.contextual
        traits += ["The score of A for B can differ from that of B for A."] * (not measure.symmetric)
        traits += ["It is undefined for a melody with no rhythm."] * measure.needs_rhythm
        lines += ["", f"### `{measure.name}`", "", measure.description, *traits]
    for title, modules in ("Abstractions", (abstractions, tonality)), ("Comparisons", (comparisons,)):
        lines += ["", f"## {title}", "", "| Function | What it gives |", "|---|---|"]
        lines += [row for module in modules for row in _functions(module)]
    return "\n".join(lines) + "\n"


def _functions(module: ModuleType) -> list[str]:
    return [
        f"| `{module.__name__.rpartition('.')[2]}.{name}` | {' '.join((getdoc(value) or '').split())} |"
        for name, value in vars(module).items()
        if isfunction(value) and value.__module__ == module.__name__ and not name.startswith("_")
    ]


if __name__ == "__main__":
    Path("docs/reference/measure-list.md").write_text(reference_page(), "utf-8", newline="\n")
