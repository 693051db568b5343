"""The Humdrum grid beneath kern: rows of tab-separated tokens, in spines that can split, join and end."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from corpus.notation.errors import NotationError

MAX_SPINES = 100
_PATHS = frozenset({"*^", "*v", "*x", "*+", "*-"})


@dataclass(eq=False)
class Spine:
    """One token a row. Where the spine is split, `upper` follows its first branch, `lower` its last."""

    kind: str
    upper: list[str] = field(default_factory=list)
    lower: list[str] = field(default_factory=list)


def read_spines(lines: Sequence[str]) -> list[Spine]:
    """The spines from left to right, given the file's lines without comments and empty lines."""
    if not lines or not lines[0].startswith("**"):
        raise NotationError("This is not a kern file: it does not begin with **kern.")
    if lines[-1].startswith("=="):  # a final barline shows as well as *- that nothing is missing
        lines = [*lines, _terminator(lines[-1])]
    spines = [Spine(kind.lower()) for kind in lines[0].split()]
    columns = list(spines)
    start = 0
    for stop in [
        i + 1 for i, line in enumerate(lines) if line[0] == "*" and _PATHS.intersection(line.split())
    ]:
        if not columns:
            break
        if len(columns) > MAX_SPINES:
            raise NotationError(f"The file has more than {MAX_SPINES} spines.")
        width = len(columns)
        rows = (line.split("\t") for line in lines[start:stop])
        block = [row if len(row) == width else _fitted(row, columns) for row in rows]
        branches = list(zip(columns, zip(*block, strict=True), strict=True))
        for spine, tokens in dict(reversed(branches)).items():
            spine.upper += tokens
        for spine, tokens in dict(branches).items():
            spine.lower += tokens
        columns = _followed(columns, [token.strip() for token in block[-1]])
        start = stop
    if columns:
        raise NotationError("The file is cut short: it does not end with *- or ==.")
    if start < len(lines):
        raise NotationError(f"“{lines[start][:40]}” follows the *- that ends the music.")
    return spines


def terminated(text: str) -> str:
    """An excerpt, with the closing *- that a file needs to show that it is whole."""
    rows = [row for row in map(str.strip, text.splitlines()) if row and row[0] != "!"]
    return f"{text.rstrip()}\n{_terminator(rows[-1])}\n" if rows and not rows[-1].startswith("*-") else text


def _terminator(row: str) -> str:
    """The row that ends all the spines of this one."""
    return "\t".join(["*-"] * len(row.split("\t")))


def _fitted(row: list[str], columns: list[Spine]) -> list[str]:
    """A row without its surplus tabs, or with the lyrics it left out."""
    tokens = [token for token in row if token.strip()]
    if len(tokens) == 1 and len(tokens[0].split()) == len(columns) and columns[-1].kind != "**kern":
        return tokens[0].split()  # pasting turns tabs into spaces
    if len(tokens) > len(columns) or any(spine.kind == "**kern" for spine in columns[len(tokens) :]):
        shown = " ".join(tokens)[:40]
        raise NotationError(f"The row “{shown}” has {len(tokens)} tab-separated fields, not {len(columns)}.")
    return tokens + ["*-" if tokens[-1] == "*-" else "."] * (len(columns) - len(tokens))


def _followed(columns: list[Spine], tokens: list[str]) -> list[Spine]:
    """The columns after a row of spine paths."""
    columns = list(columns)
    exchanged = [index for index, token in enumerate(tokens) if token == "*x"]
    if len(exchanged) == 2:
        left, right = exchanged
        columns[left], columns[right] = columns[right], columns[left]
    following: list[Spine] = []
    for token, group in groupby(zip(tokens, columns, strict=True), key=lambda pair: pair[0]):
        for index, (_, spine) in enumerate(group):
            if token == "*^":
                following += [spine, spine]
            elif token == "*+":
                following += [spine, Spine("added")]
            elif token != "*-" and (token != "*v" or index == 0):
                following.append(spine)
    return following
