from chardet import detect_all

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_CODE_PAGES = ("cp1252", "cp850", "cp1250", "iso8859-2", "cp1251", "koi8-u", "cp1253")
# One accent in a page of notes fits several code pages, and the Western one is the most common.
_ODDS = {"cp1252": 2}


def decode_text(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, or a Western, Central European, Cyrillic or Greek code page."""
    guesses = detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + _CODE_PAGES,
        compat_names=False,
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"] or "", 1))
    return data.decode(best["encoding"] or "utf-8", errors="replace")
