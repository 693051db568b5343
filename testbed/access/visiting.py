"""Reaching each URL of the table, and leaving the site as it was."""

import re
from contextlib import contextmanager

from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from testbed.access import TABLE


def patterns(resolver=None):
    for pattern in (resolver or get_resolver()).url_patterns:
        yield from patterns(pattern) if isinstance(pattern, URLResolver) else [pattern]


def address_of(name, things, query=True):
    access = TABLE[name]
    parts = [part if re.search(r"^\d|[./]", part) else things[part] for part in access.address.split()]
    path = reverse(name, args=parts)
    return f"{path}?{access.query.format(**things)}" if query and access.query else path


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
