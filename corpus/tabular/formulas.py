"""Keeps a spreadsheet from running the text in a CSV file as a formula, in a way that can be undone."""

import re

_FORMULA = re.compile(r"(?![-+]\d+(\.\d+)?\Z)'*\s*[-+=@]")


def protect(text: str) -> str:
    """Puts an apostrophe before text that starts as a formula does. A signed number is no formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def restore(text: str) -> str:
    """The inverse of `protect`. The apostrophe of a title such as 't Was nacht stays."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text
