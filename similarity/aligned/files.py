"""An alignment, its tree and its consensus as files, with the credits of their melodies."""

from collections.abc import Sequence
from typing import NamedTuple

from corpus.collections.credits import collections_of, credit_of, credited
from corpus.models import MelodyRecord
from corpus.notation.errors import NotationError
from corpus.notation.writing import WRITERS, Writer
from groundwork.credits import credited_svg, credits_for
from groundwork.errors import Refused, refusing
from similarity.aligned.selection import Selection
from similarity.synopsis.figure import figure_pages, figure_svg, printed_systems
from similarity.synopsis.marks import Mark
from similarity.synopsis.pdf import NoFont, to_pdf
from similarity.synopsis.sequences import to_fasta, to_newick, to_nexus
from similarity.synopsis.synopsis import Synopsis
from similarity.synopsis.tree_figure import draw_tree, tree_pages

MOST_NOTES_DRAWN = 15_000
CONSENSUS = {f"consensus{writer.extension}": writer for writer in WRITERS.values()}
FILES: tuple[str, ...] = (
    "alignment.svg",
    "alignment.pdf",
    "alignment.fasta",
    "alignment.nex",
    "tree.svg",
    "tree.pdf",
    "tree.nwk",
)
FILES += tuple(CONSENSUS)
_MEDIA_TYPES = {"pdf": "application/pdf"} | dict.fromkeys(
    ["fasta", "nex", "nwk"], "text/plain; charset=utf-8"
)


class AlignmentFile(NamedTuple):
    content: bytes | str
    name: str
    extension: str
    media_type: str


def alignment_file(
    selection: Selection, name: str, drawn: Sequence[str] = (), marks: Sequence[Mark] = ()
) -> AlignmentFile:
    """One of `FILES`. A figure of the alignment has staves for the variants `drawn`, by default for all."""
    stem, extension = name.split(".")
    ids, writer = selection.order, CONSENSUS.get(name)
    content: bytes | str
    if writer:
        content = _consensus(selection, writer)
    elif extension == "fasta":
        content = to_fasta(_in_order(selection), _descriptions(selection))
    elif extension == "nex":
        content = to_nexus(_in_order(selection), selection.tree, credits_for(ids))
    elif extension == "nwk":
        content = to_newick(selection.tree, credits_for(ids))
    elif stem == "tree":
        content = _tree(selection, extension)
    else:
        content = _figure(selection, extension, drawn or ids, marks)
    media_type = writer.media_type if writer else _MEDIA_TYPES.get(extension, "")
    return AlignmentFile(content, f"{selection.norm} {stem}", extension, media_type)


def _in_order(selection: Selection) -> Synopsis:
    rows = {name: row for row, name in enumerate(selection.synopsis.ids)}
    return selection.synopsis.only([rows[name] for name in selection.order])


def _descriptions(selection: Selection) -> dict[str, str]:
    credits = {collection.pk: credit_of(collection) for collection in collections_of(selection.order)}
    homes = dict(MelodyRecord.objects.filter(pk__in=selection.order).values_list("pk", "collection"))
    return {
        name: " | ".join(filter(None, [label, credits.get(homes.get(name, 0))]))
        for name, label in selection.labels(selection.order).items()
    }


def _consensus(selection: Selection, writer: Writer) -> bytes:
    melody = selection.consensus
    for collection in collections_of(selection.order):
        melody = credited(melody, collection)
    with refusing(NotationError, f"The consensus cannot be written as {writer.label}: "):
        return writer.write(melody)


def _figure(selection: Selection, extension: str, drawn: Sequence[str], marks: Sequence[Mark]) -> bytes | str:
    synopsis, title, wanted = selection.synopsis, str(selection.norm), set(drawn)
    if (notes := sum(len(one.notes) for one in synopsis.variants if one.id in wanted)) > MOST_NOTES_DRAWN:
        raise Refused(
            f"These variants have {notes:,} notes, and a figure holds at most {MOST_NOTES_DRAWN:,}. "
            "Choose fewer of them."
        )
    systems = printed_systems(synopsis, selection.melodies(drawn), selection.labels(drawn), marks)
    if extension == "svg":
        return credited_svg(figure_svg(title, synopsis, systems), selection.order)
    return _pdf(title, figure_pages(title, synopsis, systems), selection.order)


def _tree(selection: Selection, extension: str) -> bytes | str:
    ids, title = selection.order, f"The variants of {selection.norm}"
    if extension == "svg":
        return credited_svg(draw_tree(selection.tree, selection.labels(ids), title), ids)
    return _pdf(title, tree_pages(selection.tree, selection.labels(ids), title), ids)


def _pdf(title: str, pages: Sequence[str], ids: Sequence[str]) -> bytes:
    with refusing(NoFont):
        return to_pdf(title, pages, credits_for(ids))
