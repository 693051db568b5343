"""Who may do what at each URL of the site. tests/test_access.py holds the site to this table."""

from testbed.access import (
    accounts,
    aligned,
    collection,
    discovery,
    exchange,
    fields,
    importing,
    manual,
    map_page,
    participants,
    rating,
    recordings,
    results,
    rounds,
    search,
)

SUBJECTS = (
    accounts,
    aligned,
    collection,
    discovery,
    exchange,
    fields,
    importing,
    manual,
    map_page,
    participants,
    rating,
    recordings,
    results,
    rounds,
    search,
)
TABLE = {name: access for subject in SUBJECTS for name, access in subject.TABLE.items()}
