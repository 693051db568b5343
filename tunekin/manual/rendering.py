"""From a file of the manual to HTML, with the site's addresses in its links."""

from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

from tunekin.manual.contents import address_of, anchor_for

LONG_CELL = 60  # characters


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str


class Article(NamedTuple):
    html: SafeString
    headings: list[Heading]


# HTML in a file is shown as text. What scrolls sideways takes the focus, so that keys can scroll it.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.add_render_rule("table_open", lambda *_: '<div class="scroll" tabindex="0"><table>')
_MARKDOWN.add_render_rule("table_close", lambda *_: "</table></div>")


@cache
def article(file: Path, title: str) -> Article:
    """`title` is for a file of plain text, which has none."""
    text = file.read_text("utf-8")
    if file.suffix != ".md":
        return Article(format_html('<h1>{}</h1><pre class="plain">{}</pre>', title, text), [])
    tokens = _MARKDOWN.parse(text)
    headings: list[Heading] = []
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            anchor = anchor_for(following.content, [heading.anchor for heading in headings])
            words = "".join(child.content for child in following.children or ())
            headings.append(Heading(int(token.tag[1]), words, anchor))
            token.attrSet("id", anchor)
        elif token.type == "td_open" and len(following.content) > LONG_CELL:
            token.attrSet("class", "sentences")
    for token in tokens:
        _fit_to_site(token, file)
    return Article(mark_safe(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})), headings)


def _fit_to_site(token: Token, file: Path) -> None:
    if token.type == "fence":
        token.attrSet("tabindex", "0")
    # A column's alignment comes as an inline style, which the site forbids.
    if token.attrs.pop("style", "") == "text-align:right":
        token.attrSet("class", "number")
    for name in token.attrs.keys() & {"href", "src"}:
        target = urlsplit(str(token.attrs[name]))
        if target.path and not target.scheme:
            linked = (file.parent / unquote(target.path)).resolve()
            token.attrSet(name, target._replace(path=address_of(linked)).geturl())
    for child in token.children or ():
        _fit_to_site(child, file)
