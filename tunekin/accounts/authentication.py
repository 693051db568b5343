"""Who is calling."""

from ipaddress import ip_address

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from tunekin.accounts.domain.tokens import use_token
from tunekin.models import ApiToken


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Bearer TOKEN`."""

    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if token := use_token(key):
            return token.person, token
        raise AuthenticationFailed("This token is unknown or revoked. Make a new one on your account page.")


def client_address(request: HttpRequest) -> str | None:
    """Each proxy appends the address it saw to X-Forwarded-For. Earlier ones can be forged."""
    forwarded = request.headers.get("X-Forwarded-For", "").replace(",", " ").split()
    hops = [*forwarded, request.META.get("REMOTE_ADDR", "")]
    return _valid(hops[-settings.PROXIES - 1 :][0])


def _valid(address: str) -> str | None:
    try:
        return str(ip_address(address))
    except ValueError:
        return None
