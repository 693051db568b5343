from secrets import token_urlsafe

from django.conf import settings
from django.db import ProgrammingError, models
from django.utils import timezone


class SecretKey(models.Model):
    """One row, which a migration generates."""

    value = models.TextField()

    def __str__(self) -> str:
        return "The secret key"

    @classmethod
    def read(cls) -> str:
        try:
            return cls.objects.get().value
        except ProgrammingError:
            # Before the first migration, only `check --deploy` asks.
            return token_urlsafe(64)


class SignInLink(models.Model):
    """Lets its holder in as `person`. It stays on record, since it could be used to break blindness."""

    class Purpose(models.TextChoices):
        FIRST_CURATOR = "first-curator", "Become the first curator"
        PASSWORD = "password", "Set a password"
        SIGN_IN = "sign-in", "Sign in once"
        DEMO = "demo", "Sign in to the demo"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=16, choices=Purpose)
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="links")
    issued_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    issued_at = models.DateTimeField(default=timezone.now)
    mailed_to = models.EmailField(blank=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.get_purpose_display()}: {self.person}"

    @property
    def issuer(self) -> str:
        if self.issued_by:
            return self.issued_by.get_username()
        return "A request on the sign-in page" if self.mailed_to else "The server's operator"


class ApiToken(models.Model):
    """Lets a script act as `person`. Only its hash is kept."""

    digest = models.CharField(max_length=64, unique=True)
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="tokens")
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_on = models.DateField(null=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name
