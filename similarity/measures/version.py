"""Whether scores that were stored are still what the measures give."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from similarity.measures import MEASURES


@cache
def measures_digest() -> str:
    """A hash of the measures' names, code and fitted weights."""
    digest = sha256(" ".join(MEASURES).encode())
    for package in ("measures", "alignment"):
        for path in sorted((Path(__file__).parents[1] / package).rglob("*.*")):
            if "__pycache__" not in path.parts and not path.name.startswith("."):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:32]
