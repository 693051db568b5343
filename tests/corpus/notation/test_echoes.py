import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.notation.lines.echoes import echoes


@settings(max_examples=25, derandomize=True)
@given(st.lists(st.sampled_from([60, 62]), min_size=1, max_size=40))
def test_each_gap_finds_the_one_whose_next_notes_match_longest(midi):
    padded = midi + [None] * 12

    def matching(a, b):
        return next((n for n in range(12) if padded[a + n] != padded[b + n]), 12)

    echo, matched, like_start = (rows[0] for rows in echoes(np.array(midi), np.full(len(midi), 40)))
    gaps = range(len(midi) + 1)
    for gap in gaps:
        longest = max(matching(gap, other) for other in gaps if other != gap)
        assert (matched[gap], like_start[gap]) == (longest, matching(gap, 0))
        assert (echo[gap] != gap and matching(gap, echo[gap]) == longest) if longest > 2 else echo[gap] == -1
