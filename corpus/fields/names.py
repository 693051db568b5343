"""The names of fields."""

import re

from groundwork.tables.names import name_key

MAX_NAME_LENGTH = 100
MAX_FIELDS = 200
# The columns that Tunekin's own tables have for a melody. Fields stand beside them.
BUILT_IN = ("melody", "norm", "reference", "title", "notes", "lines", "collection")


def field_key(name: str) -> str:
    """The same for names that a table's header could not tell apart."""
    return name_key(re.sub("[_-]", "", name))
