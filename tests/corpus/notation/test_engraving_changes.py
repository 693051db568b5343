import pytest

from corpus.notation.editing.text import read_text
from corpus.notation.engraving import engrave_lines, lines_left_alone

SAVED = "M:2/4\nL:1/8\nK:C\nC2 DE | F2 G2 |\nA2 Bc | d2\n^c2 | c2 B2 |\nAG F2 | E4 |]\n"


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("C2 DE", "CC DE", [2, 3, 4]),
        ("d2", "^c2", [1, 4]),
        ("G2 |\nA2", "(G2 |\nA2)", [3, 4]),
        ("K:C", "K:G", []),
        ("E4", "F4", [1, 2, 3]),
    ],
)
def test_lines_that_a_change_leaves_alone_look_as_if_drawn_again(old, new, kept):
    before, after = read_text(SAVED).melody, read_text(SAVED.replace(old, new)).melody
    known = lines_left_alone(before, engrave_lines(before), after)
    assert list(known) == kept
    assert engrave_lines(after, known) == engrave_lines(after)
