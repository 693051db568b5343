"""The kinds of visitor, and a line of the access table."""

from typing import NamedTuple

NOBODY = frozenset()
RATERS = frozenset({"rater", "all roles"})
CURATORS = frozenset({"curator", "all roles"})
RESEARCHERS = frozenset({"researcher", "all roles"})
STAFF = CURATORS | RESEARCHERS
ANY_ROLE = RATERS | STAFF
SIGNED_IN = ANY_ROLE | {"no role"}
PARTICIPANT = frozenset({"participant"})
EVERYONE = SIGNED_IN | PARTICIPANT | {"anonymous", "deactivated"}


class Access(NamedTuple):
    """`address` and `query` name things of the study in tests/access_study.py, or are numbers or paths."""

    read: frozenset  # by GET
    write: frozenset = NOBODY  # by POST, and in the API also by PUT, PATCH and DELETE
    address: str = ""
    query: str = ""


def acts(who, address=""):
    return Access(NOBODY, who, address)


def shows(who, address="", query=""):
    return Access(who, NOBODY, address, query)
