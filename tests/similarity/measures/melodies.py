"""Small melodies for the measures' tests."""

from hypothesis import settings
from hypothesis import strategies as st

from corpus.notation.readers.kern import read

quick = settings(max_examples=40, derandomize=True, deadline=None)


def tune(text, meter="4/4"):
    return read("\n".join(["**kern", *([f"*M{meter}"] if meter else []), *text.split(), "*-", ""]))


NOTES = st.builds(
    str.__add__,
    st.sampled_from(["16", "8", "12", "4", "4.", "1"]),
    st.sampled_from(["G", "B-", "c", "d", "e", "f#", "g", "a", "cc"]),
)
MELODIES = st.builds(
    tune, st.lists(NOTES, min_size=1, max_size=12).map(" ".join), st.sampled_from(["4/4", "6/8", ""])
)
