"""The manual's files. docs/index.md lists every page, and the site serves what it lists."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from django.conf import settings
from django.urls import reverse

FOLDER = settings.BASE_DIR / "docs"
INDEX = FOLDER / "index.md"
IMAGES = FOLDER / "images"
EXAMPLES = settings.BASE_DIR / "tunekin" / "demo"  # as a link names it; the site gives a zip instead


@dataclass(frozen=True)
class Entry:
    title: str
    file: Path
    part: str  # the heading that it is listed under, such as "For curators"
    subject: str  # and the heading within that part, if there is one

    @cached_property
    def address(self) -> str:
        return address_of(self.file)

    @cached_property
    def is_guide(self) -> bool:
        return self.file.parent in (FOLDER, FOLDER / "guide")


@cache
def contents() -> dict[str, Entry]:
    """The pages by their names in an address, such as `guide/rounds`, in the order of the index."""
    entries = {}
    part = subject = ""
    for line in INDEX.read_text("utf-8").splitlines():
        if line.startswith("## "):
            part, subject = line.removeprefix("## "), ""
        elif line.startswith("### "):
            subject = line.removeprefix("### ")
        elif listed := re.match(r"- \[(.+?)\]\((.+?)\)", line):
            file = (FOLDER / listed[2]).resolve()
            entries[_name_of(file)] = Entry(listed[1], file, part, subject)
    return entries


def address_of(file: Path) -> str:
    if file == INDEX:
        return reverse("manual")
    if file == EXAMPLES:
        return reverse("manual-examples")
    if file.parent == IMAGES:
        return reverse("manual-image", args=[file.name])
    return reverse("manual-page", args=[_name_of(file)])


def _name_of(file: Path) -> str:
    """The changelog and the licence lie beside the folder."""
    within = file.relative_to(FOLDER if file.is_relative_to(FOLDER) else FOLDER.parent)
    return within.with_suffix("").as_posix().lower()


def anchor_for(heading: str, earlier: list[str]) -> str:
    """As GitHub makes it, so that one link works both there and on the site."""
    anchor = plain = re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
    repeats = 0
    while anchor in earlier:
        repeats += 1
        anchor = f"{plain}-{repeats}"
    return anchor
