"""A page's filters are declared once, as the query of the API call that gives the same rows.

The two also give the same `Table`. "Pages and calls" in docs/reference/api.md has all the differences.
"""

from typing import Any

from django.http import Http404, HttpRequest, QueryDict

from groundwork.api.inputs import Input, TableQuery, in_words


def requested_filters(request: HttpRequest, query: type[Input], **context: Any) -> dict[str, Any]:
    """The filters in a page's address. A value that the API would refuse finds no page, and says why.

    Unlike a call, an address also holds the page's own parameters, and the fields of a form that were left
    empty. Both are passed over. `query.on_pages` has the filters that go by another name in an address.
    """
    given = QueryDict(mutable=True)
    checked = query(data=given, context=context)
    paging = TableQuery._declared_fields.keys()
    for name in checked.fields.keys() - paging:
        if values := [value for value in request.GET.getlist(query.on_pages.get(name, name)) if value]:
            given.setlist(name, values)
    if not checked.is_valid():
        raise Http404(in_words(checked.errors))
    return {name: value for name, value in checked.validated_data.items() if name not in paging}


def id_in(text: str) -> int | None:
    """The id that a form or an address gives, or None if it is no number. It always fits a bigint."""
    return int(text[:18]) if text.isdecimal() else None
