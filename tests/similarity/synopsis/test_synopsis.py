from io import StringIO
from itertools import combinations

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from corpus.notation.readers.kern import read
from corpus.notation.writing import WRITERS
from similarity.synopsis.consensus import consensus_of
from similarity.synopsis.corrections import Placed, kept_columns, move_notes
from similarity.synopsis.figure import PAGE, figure_pages, figure_svg, printed_systems
from similarity.synopsis.marks import Mark
from similarity.synopsis.pdf import NoFont, to_pdf
from similarity.synopsis.sequences import plain_names, to_fasta, to_newick, to_nexus
from similarity.synopsis.synopsis import synopsis_of
from similarity.synopsis.tables import degree_name, notes_table, replacements_table
from similarity.synopsis.tree import Group, Tree, tree_of
from similarity.synopsis.tree_figure import draw_tree, tree_pages
from tests.similarity.alignment.tunes import melody, plain


def laid(*rows, ids=None, head="*M2/4"):
    """Rows of kern tokens, with `-` for a gap. Returns their synopsis in these columns, and the melodies."""
    melodies = [plain(" ".join([head, *(token for token in row.split() if token != "-")])) for row in rows]
    cells = [[token for token in row.split() if token != "=" and "r" not in token] for row in rows]
    columns = [[n for n, token in enumerate(row) if token != "-"] for row in cells]
    ids = ids or [f"m{n}" for n in range(len(rows))]
    return synopsis_of(ids, melodies, columns), dict(zip(ids, melodies, strict=True))


THREE = (
    "4G = 4c - 4d = 4e 4r = 4g 4f = 2c",
    "4G = 8c 8c 4d = 4e- 4r = 4g 4f = 2c",
    "- = 4c - 4e = 4e 4r = 4g 4f = 2c",
)


def test_stability_consensus_and_replacements():
    synopsis, melodies = laid(*THREE)
    assert (3 * synopsis.stability).round().tolist() == [2, 3, 1, 2, 2, 3, 3, 3]
    consensus = consensus_of(synopsis)
    assert consensus.events == melodies["m0"].events
    assert [bar.start for bar in consensus.bars] == [0, 1, 3, 5, 7]
    table = replacements_table(synopsis)
    rows = {row[0]: dict(zip(table.columns, row, strict=True)) for row in table.rows}
    assert (rows["3"]["3"], rows["3"]["♭3"], rows["2"]["3"], rows["5"]["no_note"]) == (2, 1, 1, 1)
    assert rows["1"]["percent_kept"] == 100
    assert list(notes_table(synopsis, slice(9, 10)).rows) == [("m1", 2, 2, "3/2", "1/2", 60, "C4", "1", 0)]
    assert [degree_name(n) for n in (7, 9, 23)] == ["3↓", "4↓", "1↓"]


def test_a_variant_in_another_key_agrees_with_itself():
    original = melody(1)
    synopsis = synopsis_of(["a", "b", "c"], [original, original.transposed(6), original.transposed(-13)])
    assert synopsis.stability.min() == 1
    assert [one.transposition.semitones for one in synopsis.variants] == [0, -6, 13]
    assert len({tuple(one.notes["fifths"]) for one in synopsis.variants}) == 1
    assert consensus_of(synopsis).notes == original.notes


TOKENS = st.sampled_from(["4c", "8d", "8e", "2.g", "12a", "20f#", "4r", "16cc", "1B-", "="])
TUNES = st.tuples(st.sampled_from(["", "*M2/4", "*M6/8"]), st.lists(TOKENS, max_size=9)).map(
    lambda drawn: plain(" ".join([drawn[0], "4c", *drawn[1]]))
)


@settings(max_examples=20)
@given(st.lists(TUNES, min_size=1, max_size=4))
def test_any_melodies_have_a_consensus_that_can_be_saved_and_a_figure(melodies):
    named = {f"m{n}": one for n, one in enumerate(melodies)}
    synopsis = synopsis_of(list(named), melodies)
    consensus = consensus_of(synopsis)
    assert [2 * midi for midi in consensus.notes.midi] == synopsis.commonest[
        synopsis.consensus_columns
    ].tolist()
    assert read(WRITERS["kern"].write(consensus).decode()).notes.midi == consensus.notes.midi
    assert all(writer.write(consensus) for writer in WRITERS.values())
    figure = etree.fromstring(figure_svg("T", synopsis, printed_systems(synopsis, named)))
    assert len(figure.xpath("//*[@data-note]")) >= sum(map(len, [consensus, *melodies]))


def together(rows):
    """The pairs of notes that share a column."""
    notes = [(name, note, column) for name in sorted(rows) for note, column in enumerate(rows[name])]
    return {(a[:2], b[:2]) for a, b in combinations(notes, 2) if a[2] == b[2]}


def test_notes_move_but_cannot_pass_each_other():
    assert move_notes([[0, 1, 2], [0, 2]], 1, 1, [1]) == [[0, 1, 2], [0, 1]]
    assert move_notes([[0, 1], [0, 1]], 1, 0, [-0.5, 0]) == [[1, 2], [0, 1]]
    for first, columns in [(0, [1]), (1, [float("nan")]), (1, [2, 3])]:
        with pytest.raises(ValueError, match="note"):
            move_notes([[0, 1], [0, 1]], 1, first, columns)


@settings(max_examples=15)
@given(st.lists(st.sets(st.integers(0, 9), min_size=5, max_size=5).map(sorted), min_size=4, max_size=4))
def test_two_corrected_alignments_both_hold_when_joined(columns):
    melodies = {name: plain(f"4c 4d 4e 4f 4{name}") for name in "abfg"}
    rows = dict(zip(melodies, columns, strict=True))
    halves = [{name: Placed(melodies[name], rows[name]) for name in half} for half in ("ab", "fg")]
    kept = kept_columns(melodies, halves)
    assert all(own == sorted(set(own)) for own in kept.values())
    for half in halves:
        assert together({name: kept[name] for name in half}) == together({name: rows[name] for name in half})


def test_an_edit_keeps_the_columns_of_the_notes_that_stay():
    old, other = plain("4c 4d 4e 4f 4g 4a 4g"), plain("4c 4d 4e 4f 4g 4a 4g")
    placed = {"a": Placed(other, range(7)), "b": Placed(old, range(1, 8))}
    edited = plain("8G 4c 4d 4B 4f 4a 4g").transposed(6)  # an upbeat, a changed note and one fewer
    kept = kept_columns({"a": other, "b": edited}, [placed])
    assert [kept["b"][note] for note in (1, 2, 3, 4, 5)] == [kept["a"][note] for note in (1, 2, 3, 4, 6)]
    assert kept["b"][0] < kept["b"][1]


def groups(tree):
    return {
        frozenset(tree.ids[leaf] for leaf in leaves): group.support
        for leaves, group in zip(tree.leaves()[len(tree.ids) :], tree.groups, strict=True)
    }


def test_the_tree_supports_clear_groups_and_invents_none_among_equals():
    same, other = "4c 4d 4e 4f 4g 4a 4g 4f 4e 4d 4c 4c", "4c 4e 4e 4g 4g 4b 4g 4e 4e 4c 4d 4c"
    synopsis, _ = laid(same, other, same, same, other.replace("4b", "4a"), ids=list("abcde"))
    tree = tree_of(synopsis)
    found = groups(tree)
    assert found.keys() == {frozenset("acd"), frozenset("be"), frozenset("abcde")}
    assert found[frozenset("acd")] >= 95
    assert tree.groups[-1].distance == pytest.approx(5.5 / 12, abs=1e-5)
    assert groups(tree.only("abc")) == {frozenset("ac"): found[frozenset("acd")], frozenset("abc"): None}
    # One column speaks for a and b, and one for b and c.
    torn, _ = laid("4c 4d 4e 4f 4g", "4c 4d 4e 4a 4g", "4c 4B 4e 4a 4g")
    assert 25 < tree_of(torn).groups[0].support < 60


def test_a_long_name_takes_several_lines_in_the_pages_tree():
    title = "Het wonderbaarlijke lied van de koningsdochter die over de diepe zee zwom"
    drawn = etree.fromstring(
        draw_tree(Tree(["a", "b"], [Group((0, 1), 0.5, None)]), {"a": title}, branches=110)
    )
    lines = drawn.xpath("//*[@font-size=12][@y]")
    assert " ".join(line.text for line in lines) == f"a · {title} b"
    assert float(drawn.get("width")) < 420
    assert len({line.get("y") for line in lines}) == len(lines)


def test_a_deep_tree_is_written_and_printed_whole():
    count = 1200
    ladder = [Group([count + n - 1 if n else 0, n + 1], (n + 1) / count, 80) for n in range(count - 1)]
    tree = Tree([f"m{n}" for n in range(count)], ladder)
    assert to_newick(tree).startswith("(" * (count - 1) + "m0:")
    small = tree.only(tree.ids[:120])
    printed = [
        etree.fromstring(page).xpath("//*[@font-size=12]/text()") for page in tree_pages(small, {}, "T")
    ]
    assert (len(printed), [name for page in printed for name in page]) == (3, small.ids)


def test_biopython_reads_the_files_whatever_the_ids():
    phylo, align_io = (pytest.importorskip(f"Bio.{name}") for name in ("Phylo", "AlignIO"))
    ids = ["a b", "a_b", "A_B", "it's (1); [x]:2,", "12", "Ой-да", "end"]
    synopsis, _ = laid(*THREE, *THREE, THREE[0], ids=ids)
    tree, credits = tree_of(synopsis), ["By O'Neill [1903]; see (a:b),\nhttps://example.org"]
    names = plain_names(ids)
    assert (names["a b"], names["A_B"], names["Ой-да"]) == ("a_b_3", "A_B", "Ой_да")
    nexus = to_nexus(synopsis, tree, credits)
    for text, format in [(to_fasta(synopsis, {"12": "two\nlines"}), "fasta"), (nexus, "nexus")]:
        records = align_io.read(StringIO(text), format)
        assert [record.id for record in records] == [names[name] for name in ids]
        assert [str(record.seq) for record in records[:3]] == ["GC-DEGFC", "GCCDKGFC", "-C-EEGFC"]
    for text, format in [(to_newick(tree, credits), "newick"), (nexus, "nexus")]:
        assert "O’Neill (1903)" in text
        found = phylo.read(StringIO(text), format)
        assert {leaf.name for leaf in found.get_terminals()} == set(names.values())
        supports = [clade.confidence for clade in found.get_nonterminals() if clade is not found.root]
        assert sorted(supports) == sorted(group.support for group in tree.groups[:-1])
        assert found.distance(names["a_b"], names["12"]) == 0


def test_the_pdf_has_every_note_on_pages_that_fit_and_its_text_as_text():
    melodies = {f"m{n}": melody(1, n, lines=2) for n in range(24)}
    synopsis, title = synopsis_of(list(melodies), list(melodies.values())), "Ой <да> & #x ניגון"
    blocks = printed_systems(
        synopsis, melodies, {"m1": "Ελλάς"}, [Mark("m2", 1, 3, "M1"), Mark("gone", 0, 1, "M2")]
    )
    pages = figure_pages(title, synopsis, blocks)
    drawn = [etree.fromstring(page) for page in pages]
    assert all(float(page.get("height")) <= PAGE for page in drawn)
    notes = sum(len(page.xpath("//*[@data-note]")) for page in drawn)
    assert notes == (len(melodies) + len(pages)) * len(melodies["m0"])  # the consensus heads each page
    document = pypdfium2.PdfDocument(to_pdf(title, pages, ["Credit *to* $them$"]))
    text = "".join(page.get_textpage().get_text_range() for page in document)
    assert len(document) == len(pages) == 2
    assert all(words in text for words in ("Ой <да> & #x", "Ελλάς", "m23", "M1", "Credit *to* $them$"))
    assert "M2" not in text
    with pytest.raises(NoFont, match="no font for"):
        to_pdf("T", [draw_tree(tree_of(synopsis.only([0])), {"m0": "\U000e1234"})])


def test_every_mark_is_drawn_however_many_lie_on_the_same_notes():
    melodies = {f"m{n}": melody(1, n, lines=2) for n in range(2)}
    synopsis = synopsis_of(list(melodies), list(melodies.values()))
    marks = [Mark("m1", 1, 3, f"M{n}", n) for n in range(6)]
    (page,) = figure_pages("T", synopsis, printed_systems(synopsis, melodies, {}, marks))
    labels = etree.fromstring(page).xpath("//*[@class='mark']/*[text()]")
    assert [label.text for label in labels] == [mark.label for mark in marks]
    assert len({label.get("y") for label in labels}) == 6
