"""What Django itself needs: apps, templates, accounts, mail and logging."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext

from core import environment

django_stubs_ext.monkeypatch()  # lets Django's generic classes be subscripted at run time

# A wheel carries the templates and static files inside the `reddit` package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parents[1]
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = Path(environment.as_given("UPTHREAD_DATA_DIR") or "var").resolve()

# The launcher leaves the addresses of its stores and the site's secret key in the data folder.
environment.adopt(DATA_DIR / "run/stores.env")
KEY_FILE = DATA_DIR / "secret_key"
SECRET_KEY = environment.as_given("UPTHREAD_SECRET_KEY") or (
    KEY_FILE.read_text() if KEY_FILE.exists() else ""
)

DEBUG = environment.switch("UPTHREAD_DEBUG", "off")
SITE_URL = environment.site_address("UPTHREAD_SITE_URL")

INSTALLED_APPS = [
    "django.contrib.auth",
    "ops",
    "interop",
    "interop.oauth",
    "search",
    "moderation",
    "moderation.automod",
    "moderation.modmail",
    "moderation.screening",
    "moderation.brigades",
    "moderation.wiki",
    "articles",
    "awards",
    "inbox",
    "listings",
    "comments",
    "posts",
    "votes",
    "communities",
    "accounts",
    "core",
    "reddit.apps.StaffAdminConfig",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "ops.monitoring.middleware.Observed",
    "django.middleware.security.SecurityMiddleware",
    "core.web.fallbacks.SparePages",
    "core.web.middleware.ContentSecurityPolicy",
    "core.web.middleware.Compression",
    "core.web.overload.RefusesLateRequests",
    "core.web.fallbacks.ReadFromReplicas",
    "core.caches.http_caching.CacheHeaders",
    "interop.reddit_api.middleware.RedditApi",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "ops.monitoring.middleware.CommonButForProbes",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "core.web.middleware.RefusalPages",
]

ROOT_URLCONF = "reddit.urls"
WSGI_APPLICATION = "reddit.wsgi.application"
CSRF_FAILURE_VIEW = "core.web.error_pages.csrf_failure"
TIME_ZONE = "UTC"
# One language for the whole site, since readers share what is drawn.
LANGUAGE_CODE = environment.language("UPTHREAD_LANGUAGE", DATA_DIR / "locale")
LOCALE_PATHS = [DATA_DIR / "locale"]

TEMPLATES = [
    {
        "NAME": "site",
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "environment": "core.web.jinja.environment",
            "context_processors": [
                "django.contrib.messages.context_processors.messages",
                "accounts.site.template_context",
                "communities.standing.template_context",
                "communities.selectors.template_context",
                "inbox.views.template_context",
                "articles.views.template_context",
            ],
        },
    },
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates/django"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["core.web.admin_filters"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS / "static"]

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.viewers.ViewerBackend"]
LOGIN_URL = "login"
LOGOUT_REDIRECT_URL = "/"
SESSION_ENGINE = "core.web.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 3600
PASSWORD_RESET_TIMEOUT = 24 * 3600
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

# Mail

MAIL_SERVER = environment.mail_server("UPTHREAD_EMAIL_URL")
globals().update(MAIL_SERVER)
SENDS_MAIL = bool(MAIL_SERVER)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = (
    environment.as_given("UPTHREAD_EMAIL_FROM").strip() or f"upthread@{urlsplit(SITE_URL).hostname}"
)

# Logging

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "core.logs.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        # They come with handlers of their own.
        "django": {"handlers": [], "propagate": True},
        "uvicorn": {"handlers": [], "propagate": True, "level": "WARNING"},
    },
}
