"""Whether scores that were stored are still what the measures give."""

from functools import cache
from hashlib import sha256
from inspect import getfile
from pathlib import Path

from corpus.notation import melody, pitch, rhythm
from similarity.measures import MEASURES


@cache
def measures_digest() -> str:
    """A hash of the measures' names, code and fitted weights."""
    digest = sha256(" ".join(MEASURES).encode())
    root = Path(__file__).parents[1]
    paths = [path for package in ("measures", "alignment") for path in sorted((root / package).rglob("*.*"))]
    # A melody's sounding notes and beat strengths are worked out when it is loaded.
    paths += [Path(getfile(module)) for module in (melody, pitch, rhythm)]
    for path in paths:
        if "__pycache__" not in path.parts and not path.name.startswith("."):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:32]
