"""What holds for every API view: who may call it, and how a refusal is told."""

from typing import Any

from rest_framework import status, views
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.errors import Refused
from corpus.roles import require


class HasRole(BasePermission):
    """A view names its `roles`, and its `writing_roles` if those differ. With none, it serves nobody."""

    def has_permission(self, request: Request, view: Any) -> bool:
        roles = getattr(view, "roles", ())
        if not (roles and request.user.is_authenticated):
            return False
        require(
            request.user,
            *(roles if request.method in SAFE_METHODS else getattr(view, "writing_roles", roles)),
        )
        return True


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
    return views.exception_handler(error, context)
