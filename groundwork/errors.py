from collections.abc import Iterator
from contextlib import contextmanager


class Refused(Exception):
    """An operation that was not carried out. The message tells the user why."""


class CutOff(Refused):
    """Work that was ended from outside. A job is then started again."""


@contextmanager
def refusing(kind: type[Exception] | tuple[type[Exception], ...], lead: str = "") -> Iterator[None]:
    """Turns an error whose message is in words for the user into a refusal. `lead` goes before them."""
    try:
        yield
    except kind as error:
        raise Refused(f"{lead}{error}") from error
