from collections.abc import Iterable
from unicodedata import normalize


def look_alikes(names: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs of names that differ only in letter case, spacing or a final full stop: most likely a slip."""
    first: dict[str, str] = {}
    pairs = []
    for name in dict.fromkeys(names):
        earlier = first.setdefault("".join(normalize("NFKC", name).casefold().split()).rstrip("."), name)
        if earlier != name:
            pairs.append((earlier, name))
    return pairs
