"""Who can be shown a job's progress in place of what they asked for."""

from django.http import HttpRequest

from groundwork.roles import CURATOR, RESEARCHER, roles_of


def can_watch_jobs(request: HttpRequest) -> bool:
    """A browser that is opening a page, for a person who may see jobs. A script asks for no HTML."""
    return (
        request.method == "GET"
        and "text/html" in request.headers.get("Accept", "")
        and not roles_of(request.user).isdisjoint([CURATOR, RESEARCHER])
    )
