"""Django's settings. What an operator may change comes from the environment: docs/operators/running.md."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from csp.constants import NONE, SELF
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import SimpleLazyObject
from django.utils.module_loading import import_string

from tunekin.database.embedded import EmbeddedDatabase
from tunekin.home import home

# A wheel holds templates/ and static/ inside this package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
BASE_DIR = _package if (_package / "templates").is_dir() else _package.parent

DEBUG = False
# Kept in the database, the one thing that all of a site's machines share.
SECRET_KEY = os.environ.get("TUNEKIN_SECRET_KEY") or SimpleLazyObject(
    lambda: import_string("tunekin.models.SecretKey").read()
)

if _database_url := os.environ.get("DATABASE_URL"):
    if urlsplit(_database_url).scheme not in ("postgres", "postgresql"):
        raise ImproperlyConfigured("DATABASE_URL must begin with postgresql://")
    _database: dict[str, Any] = dict(dj_database_url.parse(_database_url))
else:
    _address = EmbeddedDatabase(home()).address
    _database = {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": _address.pop("dbname"),
        "USER": _address.pop("user"),
        "HOST": _address.pop("host"),
        "PORT": _address.pop("port"),
        "OPTIONS": _address,
    }
_database["OPTIONS"] = {"application_name": "tunekin", "connect_timeout": 10, **_database.get("OPTIONS", {})}
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Machines that share a database need not share a folder.
_folder = os.environ.get("TUNEKIN_FILES", "")
_class = "DatabaseStorage" if _database_url and not _folder else "FolderStorage"
_storage: dict[str, Any] = {"BACKEND": f"groundwork.files.storages.{_class}"}
if "://" in _folder:
    _bucket, _folder = urlsplit(_folder), ""
    _key, _secret = os.environ.get("TUNEKIN_S3_KEY"), os.environ.get("TUNEKIN_S3_SECRET")
    if _bucket.scheme != "s3" or not _bucket.netloc:
        raise ImproperlyConfigured("TUNEKIN_FILES must be a folder, or look like s3://bucket/prefix")
    if not (_key and _secret):
        raise ImproperlyConfigured("A bucket in TUNEKIN_FILES needs TUNEKIN_S3_KEY and TUNEKIN_S3_SECRET")
    _storage["BACKEND"] = "groundwork.files.bucket.BucketStorage"
    _storage["OPTIONS"] = {
        "bucket_name": _bucket.netloc,
        "location": _bucket.path.strip("/"),
        "endpoint_url": os.environ.get("TUNEKIN_S3_ENDPOINT") or None,
        "region_name": os.environ.get("TUNEKIN_S3_REGION") or "us-east-1",
        "access_key": _key,
        "secret_key": _secret,
    }
STORAGES = global_settings.STORAGES | {"default": _storage}
MEDIA_ROOT = Path(_folder).expanduser().resolve() if _folder else home() / "files"
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "groundwork.files.scratch.NamelessUploads",
]

INSTALLED_APPS = [
    "tunekin",
    "annotations",
    "similarity",
    "corpus",
    "groundwork",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.forms",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_tasks",
    "django_tasks_db",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "tunekin.access.SignInRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "tunekin.access.RefuseNulMiddleware",
    "groundwork.pages.posting.PostingMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "groundwork.derived.pages.WaitingMiddleware",
    "tunekin.server.kernels.NotCompiledMiddleware",
]
ROOT_URLCONF = "tunekin.urls"
WSGI_APPLICATION = "tunekin.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "groundwork.templatetags.navigation",
                "groundwork.templatetags.tables",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "groundwork.roles.context",
                "tunekin.accounts.pages.hidden.context",
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = os.environ.get("TUNEKIN_TIME_ZONE") or "UTC"

CSRF_FAILURE_VIEW = "tunekin.access.stale_form"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "login"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
_validators = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_validators}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{_validators}.CommonPasswordValidator"},
    {"NAME": f"{_validators}.NumericPasswordValidator"},
    {"NAME": f"{_validators}.UserAttributeSimilarityValidator"},
    {"NAME": "tunekin.accounts.passwords.EndOldAccess"},
]
# Attempts count for a name and an address together, so that guessing locks out nobody but the guesser.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "groundwork.pages.addresses.client_address"
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

EMAIL_BACKEND = "tunekin.accounts.smtp.EmailBackend"
EMAIL_HOST = os.environ.get("TUNEKIN_MAIL_HOST", "")
EMAIL_PORT = int(os.environ.get("TUNEKIN_MAIL_PORT") or 587)
EMAIL_HOST_USER = os.environ.get("TUNEKIN_MAIL_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("TUNEKIN_MAIL_PASSWORD", "")
EMAIL_USE_SSL = EMAIL_PORT == 465
EMAIL_USE_TLS = not EMAIL_USE_SSL and (EMAIL_PORT == 587 or bool(EMAIL_HOST_USER))
EMAIL_TIMEOUT = 15

# The address that people type. With https, a proxy in front ends the encryption.
SITE_URL = os.environ.get("TUNEKIN_URL", "").rstrip("/")
_site = urlsplit(SITE_URL)
if SITE_URL and (_site.scheme not in ("http", "https") or not _site.hostname or _site.path):
    raise ImproperlyConfigured("TUNEKIN_URL must look like https://tunes.example.org, with no path")
if EMAIL_HOST and not SITE_URL:
    raise ImproperlyConfigured("TUNEKIN_MAIL_HOST needs TUNEKIN_URL, for the links in the mails")
DEFAULT_FROM_EMAIL = os.environ.get("TUNEKIN_MAIL_FROM") or f"Tunekin <tunekin@{_site.hostname}>"
PROXIES = int(os.environ.get("TUNEKIN_PROXIES") or _site.scheme == "https")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("TUNEKIN_ALLOWED_HOSTS", "").split()]
if _site.hostname:
    ALLOWED_HOSTS.append(_site.hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if _site.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "tunekin.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["groundwork.api.policy.HasRole"],
    "EXCEPTION_HANDLER": "groundwork.api.policy.handle_exception",
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "groundwork.api.policy.AlwaysJson",
    "DEFAULT_PAGINATION_CLASS": "groundwork.api.inputs.Pages",
    "DEFAULT_SCHEMA_CLASS": "groundwork.api.description.EndpointSchema",
    "DEFAULT_METADATA_CLASS": None,
    "UNICODE_JSON": False,  # an error may quote a lone surrogate, which UTF-8 cannot hold
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tunekin",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],
}

TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": []}}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "filters": {"outage": {"()": "groundwork.outages.OutageInOneLine"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["outage"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "WARNING"}, "django.request": {"level": "ERROR"}},
}
