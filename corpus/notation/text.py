from charset_normalizer import from_bytes

from corpus.notation.errors import NotationError


def decode_text(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or a Western code page."""
    match = from_bytes(
        data, steps=1, chunk_size=1, threshold=99, cp_isolation=["utf_8", "utf_16", "cp1252", "latin_1"]
    ).best()
    if match is None:
        raise NotationError("The file is not text.")
    return str(match)
