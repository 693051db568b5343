"""An alignment and its tree in the formats of biologists' programs.

A note is a letter for its degree, without its octave or quarter tone. All the letters are also those of amino
acids, so that programs accept them. Each melody has the same plain name in every file.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from similarity.synopsis.synopsis import Synopsis
from similarity.synopsis.tables import DEGREES, about_degrees
from similarity.synopsis.tree import CAUTION, Tree

LETTERS = "CIDKEFLGMANH"  # the major scale is C D E F G A H
_IN_COMMENTS = str.maketrans("[];'\"\\", "(),’”/")


def plain_names(ids: Sequence[str]) -> dict[str, str]:
    """Names that need no quotes, which programs read in different ways. An id that is one stays as it is.

    In others, `_` replaces each space and sign, and a number follows if that name is taken. A bare number,
    which NEXUS takes for the place of a taxon, gets an `m` before it.
    """
    wanted = {name: re.sub(r"^(?=[\d.]+$)", "m", re.sub(r"[^\w.]", "_", name)) for name in sorted(ids)}
    names, taken = {}, set()
    for name in sorted(wanted, key=lambda name: wanted[name] != name):
        plain, number = wanted[name], 1
        while plain.casefold() in taken:  # NEXUS ignores case
            number += 1
            plain = f"{wanted[name]}_{number}"
        names[name] = plain
        taken.add(plain.casefold())
    return names


def sequences_of(synopsis: Synopsis) -> dict[str, str]:
    places, _, filled = synopsis.cells
    letters = np.frombuffer(LETTERS.encode(), np.uint8)[(synopsis.notes["midi"] - synopsis.tonic) % 12]
    rows = np.where(filled, letters[places], np.uint8(ord("-")))[:, synopsis.coverage > 0]
    return {name: row.tobytes().decode() for name, row in zip(synopsis.ids, rows, strict=True)}


def to_fasta(synopsis: Synopsis, descriptions: Mapping[str, str] = {}) -> str:
    """FASTA has no comments. A description follows the name, and begins with the id if that differs."""
    names, records = plain_names(synopsis.ids), []
    for name, sequence in sequences_of(synopsis).items():
        heading = f"{names[name]} {name if name != names[name] else ''} {descriptions.get(name, '')}"
        records.append(f">{_one_line(heading)}\n{sequence}\n")
    return "".join(records)


def to_newick(tree: Tree, credits: Sequence[str] = ()) -> str:
    return f"{_nested(tree)}{_comment(' '.join([CAUTION, *credits]))};\n"


def to_nexus(synopsis: Synopsis, tree: Tree, credits: Sequence[str] = ()) -> str:
    names, sequences = plain_names(synopsis.ids), sequences_of(synopsis)
    letters = ", ".join(f"{letter} {degree}" for letter, degree in zip(LETTERS, DEGREES, strict=True))
    remarks = [*credits, f"Letters are scale degrees: {letters}. {about_degrees(synopsis)}"]
    remarks += [f"{plain} is the melody {name}" for name, plain in names.items() if name != plain]
    room = max(map(len, names.values()))
    lines = [
        "#NEXUS",
        *map(_comment, remarks),
        "BEGIN DATA;",
        f"  DIMENSIONS NTAX={len(sequences)} NCHAR={np.count_nonzero(synopsis.coverage)};",
        "  FORMAT DATATYPE=PROTEIN GAP=- MISSING=?;",
        "  MATRIX",
        *(f"    {names[name]:{room}} {sequence}" for name, sequence in sequences.items()),
        "  ;",
        "END;",
    ]
    if tree.groups:
        lines += [
            "BEGIN TREES;",
            f"  {_comment(CAUTION)}",
            f"  TREE likeness = [&R] {_nested(tree)};",
            "END;",
        ]
    return "\n".join([*lines, ""])


def _nested(tree: Tree) -> str:
    """Groups are labelled with their support. The path between two leaves is as long as their distance."""
    names, distances = plain_names(tree.ids), tree.distances()
    nodes = {leaf: names[name] for leaf, name in enumerate(tree.ids)}
    for node, group in enumerate(tree.groups, len(tree.ids)):
        parts = [f"{nodes.pop(n)}:{(group.distance - distances[n]) / 2:.6f}" for n in group.children]
        nodes[node] = f"({','.join(parts)}){'' if group.support is None else group.support}"
    return nodes.popitem()[1]


def _one_line(words: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", words).split())


def _comment(words: str) -> str:
    """Without the signs at which readers end a comment or a tree, or begin a quotation."""
    return f"[{_one_line(words).translate(_IN_COMMENTS)}]"
