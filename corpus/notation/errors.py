class NotationError(ValueError):
    """Music that cannot be read or written. The message gives the cause, in words for the user."""


class PlacedError(NotationError):
    """A fault in a line of text, which counts from 1. `columns` are in that line without its indent."""

    def __init__(self, cause: str, line: int, columns: tuple[int, int]) -> None:
        super().__init__(f"Line {line}: {cause}")
        self.cause, self.line, self.columns = cause, line, columns
