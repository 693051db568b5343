"""API tokens. A token carries whatever roles its owner has at the time of each call."""

from django.contrib.auth.models import User
from django.utils import timezone

from tunekin.accounts.domain.secrets import digest_of, new_secret
from tunekin.models import ApiToken


def create_token(name: str, *, by: User) -> str:
    """Returns the token, which cannot be recovered later."""
    secret = f"tunekin_{new_secret()}"
    ApiToken.objects.create(digest=digest_of(secret), person=by, name=name)
    return secret


def revoke_token(token_id: int, *, by: User) -> None:
    ApiToken.objects.filter(pk=token_id, person=by, revoked_at=None).update(revoked_at=timezone.now())


def use_token(secret: str) -> ApiToken | None:
    valid = ApiToken.objects.filter(digest=digest_of(secret), revoked_at=None, person__is_active=True)
    token = valid.select_related("person").first()
    if token and token.last_used_on != timezone.localdate():
        valid.update(last_used_on=timezone.localdate())
    return token
