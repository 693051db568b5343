"""The site's places, the pages in each, and their tabs. A person is offered those that their roles open."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from django import template
from django.urls import get_script_prefix, resolve, reverse

from groundwork.roles import CURATOR, RESEARCHER, roles_of

register = template.Library()


@dataclass(frozen=True)
class Entry:
    """Stands for the page of this URL name, and for every page whose address lies below that page's."""

    label: str
    name: str
    # The URL names of other pages that belong here. `name?key` is that page with this key in its query.
    also: tuple[str, ...] = ()
    below: tuple["Entry", ...] = ()
    roles: tuple[str, ...] = ()  # if it is for fewer people than its route is


def group(label: str, *below: Entry) -> Entry:
    """It leads to the first of its pages, which must be open to whoever may see the others."""
    return Entry(label, below[0].name, below=below)


PLACES = (
    Entry("Home", "home", roles=(CURATOR, RESEARCHER)),
    Entry("Rate", "rating-home"),
    group(
        "Melodies",
        Entry("All melodies", "melodies", also=("melody-features", "attachment-marks", "history?melody")),
        Entry("Search by a fragment", "fragment-search"),
        Entry("Fields", "fields"),
        Entry("Collections", "collections"),
        Entry("Import", "upload"),
        Entry("History", "history"),
    ),
    group(
        "Norms",
        Entry(
            "All norms",
            "norms",
            also=("norm-features", "feature-histograms", "measures-norm", "history?norm"),
        ),
        Entry("Queue", "queue"),
        Entry("Proposed norms", "proposals"),
        Entry("Map", "map"),
    ),
    group("Study", Entry("Rounds", "rounds"), Entry("People", "people")),
    group(
        "Results",
        group(
            "Agreement",
            Entry("Overview", "results"),
            Entry("Coefficients", "results-coefficients"),
            Entry("Raters", "results-raters"),
            Entry("Rounds side by side", "results-rounds"),
            Entry("Items", "results-items", also=("discussion", "discussion-comparison")),
        ),
        group(
            "Values", Entry("By dimension", "results-distribution"), Entry("By melody", "results-melodies")
        ),
        Entry("Motifs", "motifs"),
        Entry("Closed rounds", "closed-rounds"),
        Entry("Export and import", "results-exchange"),
        Entry("Publication", "publication"),
    ),
    group(
        "Analysis",
        Entry("Features", "features"),
        Entry("Discriminative power", "feature-power"),
        Entry("A group against the rest", "group-power"),
        Entry("Measures and ratings", "measures"),
        Entry("Ranking on the norms", "measures-ranking"),
        Entry("All measures", "measures-list", also=("measures-saved-hybrid",)),
    ),
)


@dataclass(frozen=True)
class Link:
    label: str
    address: str
    current: bool


@dataclass(frozen=True)
class Menu:
    """The three rows of links, and the names of the current entry in each."""

    places: list[Link]
    pages: list[Link]
    tabs: list[Link]
    place: str
    page: str
    tab: str


@register.simple_tag(takes_context=True)
def menu(context: template.Context) -> Menu | None:
    """A view that has filters keeps them on the way to other pages with `kept_queries`, by URL name.

    A view that serves several places gives the address of the page that it `belongs_to`.
    """
    if not (roles := context.get("user") and roles_of(context["user"])):
        return None
    request, queries = context["request"], context.get("kept_queries") or {}
    name = request.resolver_match.url_name if request.resolver_match else ""
    trail = _trail(
        context.get("belongs_to") or request.path, {name, *(f"{name}?{key}" for key in request.GET)}
    )
    place, page, tab = (*trail, *[Entry("", "")] * 3)[:3]
    return Menu(
        _links(PLACES, place, roles, {}),
        _links(place.below, page, roles, queries) if place.name and _may_see(place, roles) else [],
        _links(page.below, tab, roles, queries),
        place.label,
        page.label,
        tab.label,
    )


def _links(
    entries: tuple[Entry, ...], current: Entry, roles: frozenset[str], queries: Mapping[str, str]
) -> list[Link]:
    return [
        Link(one.label, f"{_address(one)}?{queries.get(one.name, '')}".rstrip("?"), one is current)
        for one in entries
        if _may_see(one, roles)
    ]


def trails(entries: tuple[Entry, ...] = PLACES) -> Iterator[tuple[Entry, ...]]:
    """The way down to each page."""
    for entry in entries:
        if entry.below:
            yield from ((entry, *rest) for rest in trails(entry.below))
        else:
            yield (entry,)


def _trail(path: str, names: set[str]) -> tuple[Entry, ...]:
    """The way to the entry that names this page, or else to the one nearest above its address."""
    nearest: tuple[Entry, ...] = ()
    length = 0
    for trail in trails():
        if not names.isdisjoint(trail[-1].also):
            return trail
        address = _address(trail[-1])
        is_above = path.startswith(address) and address != get_script_prefix()
        if path == address or (is_above and len(address) > length):
            nearest, length = trail, len(address)
    return nearest


def _address(entry: Entry) -> str:
    return get_script_prefix() + _route(entry.name)[0]


def _may_see(entry: Entry, roles: frozenset[str]) -> bool:
    return not roles.isdisjoint(entry.roles or _route(entry.name)[1])


@cache
def _route(name: str) -> tuple[str, tuple[str, ...]]:
    """Its address within the site, and the roles that `@route` gave it."""
    address = reverse(name).removeprefix(get_script_prefix())
    return address, vars(resolve(f"/{address}").func)["roles"]
