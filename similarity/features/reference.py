"""The manual's list of features. Rewrite it with `python -m similarity.features.reference`."""

from itertools import groupby
from pathlib import Path

from similarity.features.registry import Feature, all_features

PAGE = Path("docs/reference/feature-list.md")

_INTRODUCTION = """# List of features

Generated from the code by `python -m similarity.features.reference`. [Features](features.md) explains
the conventions, and which choices are ours.
"""


def _row(feature: Feature) -> str:
    remarks = " Nominal." * feature.nominal + " Depends on the key." * feature.depends_on_key
    remarks += " Needs rhythm." * feature.needs_rhythm
    description = feature.description.replace("|", "\\|")
    return f"| `{feature.name}` | {description}{remarks} |\n"


def reference() -> str:
    sections = [
        f"\n## {source}\n\n| Feature | Definition |\n|---|---|\n{''.join(map(_row, features))}"
        for source, features in groupby(all_features(), lambda feature: feature.source)
    ]
    return _INTRODUCTION + "".join(sections)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
