"""Drawings as a PDF, by Typst. Lines stay lines and text stays text, with the fonts embedded (PDF/A).

Typst brings a font for Latin, Greek, Cyrillic and Hebrew, and takes other letters from the computer's fonts.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence

# Whatever comes from users reaches it as data, and never as markup.
_DOCUMENT = b"""
#let given = json(bytes(sys.inputs.given))
#set document(title: given.title)
#set page(paper: "a4", margin: (x: 15mm, top: 15mm, bottom: 20mm))
#set page(numbering: "1") if given.pages.len() > 1
#set text(size: 8pt)
#for drawing in given.pages {
  pagebreak(weak: true)
  image(bytes(drawing), format: "svg", width: 100%)
}
#for credit in given.credits { par(credit) }
"""


class NoFont(ValueError):
    """The PDF would have had an empty box in place of a letter."""


def to_pdf(title: str, pages: Sequence[str], credits: Sequence[str] = ()) -> bytes:
    """Each SVG fills the width of an A4 page."""
    given = json.dumps({"title": title, "pages": pages, "credits": credits})
    # Typst would keep 100 MB for as long as this process lives, so it gets one of its own.
    command = [sys.executable, "-P", __file__]
    done = subprocess.run(
        command, input=given.encode(), capture_output=True, env=os.environ | {"PYTHONIOENCODING": "utf-8"}
    )
    complaint = done.stderr.decode(errors="replace")
    if lacking := re.search(r'the text `"(.+?)"` could not be displayed', complaint):
        raise NoFont(
            f"There is no PDF: the computer that Tunekin runs on has no font for “{lacking[1]}”. "
            "Have one installed, such as Noto, or download the SVG, which uses your own fonts."
        )
    if done.returncode:
        raise RuntimeError(f"Typst failed: {complaint}")
    return done.stdout


def _typeset() -> None:
    import typst

    given = {"given": sys.stdin.read()}
    sys.stdout.buffer.write(typst.compile(_DOCUMENT, sys_inputs=given, pdf_standards="a-2b"))


if __name__ == "__main__":
    _typeset()
