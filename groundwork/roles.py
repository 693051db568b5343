"""Roles are Django groups, and one person often holds several."""

from django.contrib.auth.models import AnonymousUser, Group, User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

RATER, CURATOR, RESEARCHER = ROLES = ("Rater", "Curator", "Researcher")


class SignedInRequest(HttpRequest):
    user: User


def tidy_username(name: str) -> str:
    return " ".join(User.normalize_username(name).split())


def roles_of(person: User | AnonymousUser) -> frozenset[str]:
    if not person.is_active:
        return frozenset()
    known = vars(person)
    if "roles" not in known:
        known["roles"] = frozenset(person.groups.values_list("name", flat=True))
    return known["roles"]


def set_roles(person: User, roles: list[str]) -> None:
    person.groups.set([Group.objects.get_or_create(name=role)[0] for role in roles])
    vars(person).pop("roles", None)


def require(person: User | AnonymousUser, *roles: str) -> None:
    """Refuse anyone who holds none of these roles."""
    if roles_of(person).isdisjoint(roles):
        raise PermissionDenied(f"This needs the role of {' or '.join(role.lower() for role in roles)}.")


def require_same_password(person: User) -> None:
    """A slow request can outlast its sign-in, and the account may have changed hands by then."""
    if not User.objects.filter(pk=person.pk, password=person.password).exists():
        raise PermissionDenied("The password has just been changed. Sign in again.")


def context(request: HttpRequest) -> dict[str, bool]:
    """`is_rater`, `is_curator` and `is_researcher`, for templates."""
    held = roles_of(getattr(request, "user", AnonymousUser()))
    return {f"is_{role.lower()}": role in held for role in ROLES}
