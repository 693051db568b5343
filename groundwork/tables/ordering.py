import re

_NUMBER = re.compile("([0-9]+)")


def id_order(name: str) -> tuple[str, str]:
    """A key that sorts ids as pages list them: 1, 2, 10."""
    parts = _NUMBER.split(name.lower())
    parts[1::2] = [number.lstrip("0").zfill(12) for number in parts[1::2]]
    return "".join(parts), name
