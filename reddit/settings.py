"""Django settings, read from the environment. docs/running.md lists the variables."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from reddit import environment

django_stubs_ext.monkeypatch()  # lets Django's generic classes be subscripted at run time

env = environ.Env()

# A wheel carries the templates and static files inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = Path(env.str("UPTHREAD_DATA_DIR", "var")).resolve()

# The launcher leaves the addresses of its stores and the site's secret key in the data folder.
if (DATA_DIR / "run/stores.env").exists():
    env.read_env(DATA_DIR / "run/stores.env")
KEY_FILE = DATA_DIR / "secret_key"
SECRET_KEY = env.str("UPTHREAD_SECRET_KEY", KEY_FILE.read_text() if KEY_FILE.exists() else "")

DEBUG = environment.switch("UPTHREAD_DEBUG", "off")
ALLOWED_HOSTS = [
    host.strip() for host in env.list("UPTHREAD_ALLOWED_HOSTS", default=["localhost", "127.0.0.1"])
]
SITE_URL = environment.site_address("UPTHREAD_SITE_URL")
BEHIND_NGINX = environment.switch("UPTHREAD_BEHIND_NGINX", "off")

INSTALLED_APPS = [
    "django.contrib.auth",
    "ops",
    "interop",
    "search",
    "moderation",
    "moderation.automod",
    "moderation.modmail",
    "moderation.screening",
    "moderation.brigades",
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
    "django.middleware.security.SecurityMiddleware",
    "core.middleware.ContentSecurityPolicy",
    "core.middleware.Compression",
    "core.http_caching.CacheHeaders",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "core.middleware.RefusalPages",
]

ROOT_URLCONF = "reddit.urls"
WSGI_APPLICATION = "reddit.wsgi.application"
CSRF_FAILURE_VIEW = "core.error_pages.csrf_failure"
TIME_ZONE = "UTC"
# One language for the whole site, since readers share what is drawn.
LANGUAGE_CODE = env.str("UPTHREAD_LANGUAGE", "").strip().lower().replace("_", "-") or "en"
LOCALE_PATHS = [DATA_DIR / "locale"]

TEMPLATES = [
    {
        "NAME": "site",
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "environment": "core.jinja.environment",
            "context_processors": [
                "django.contrib.messages.context_processors.messages",
                "accounts.site.template_context",
                "communities.standing.template_context",
                "communities.selectors.template_context",
                "inbox.views.template_context",
            ],
        },
    },
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates/django"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["core.admin_filters"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

# Stores. Without an address, connecting fails on a path that says why.

NOT_RUNNING = "/start-the-site-or-use-run"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {
    "default": {
        **env.db_url_config(env.str("DATABASE_URL", "") or f"postgres:///upthread?host={NOT_RUNNING}"),
        "CONN_MAX_AGE": 300,  # before a router forgets an idle connection without a word
        "CONN_HEALTH_CHECKS": True,
    }
}
# Only `core.sql.prepared_rows` prepares statements; this has it do so from the first use.
DATABASES["default"].setdefault("OPTIONS", {}).setdefault("prepare_threshold", 0)
REDIS_URL = env.str("REDIS_URL", "") or f"unix://{NOT_RUNNING}"
CACHES = {
    "default": {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"SOCKET_CONNECT_TIMEOUT": 1, "SOCKET_TIMEOUT": 1},
    }
}

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS / "static"]
MEDIA_ROOT = DATA_DIR / "media"
STORAGES = {
    "default": {
        "BACKEND": env.str("UPTHREAD_MEDIA_STORAGE", "django.core.files.storage.FileSystemStorage"),
        "OPTIONS": environment.json_object("UPTHREAD_MEDIA_STORAGE_OPTIONS"),
    },
    "staticfiles": {"BACKEND": "core.static_files.HashedStaticFiles"},
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.viewers.ViewerBackend"]
LOGIN_URL = "login"
LOGOUT_REDIRECT_URL = "/"
SESSION_ENGINE = "core.sessions"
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
DEFAULT_FROM_EMAIL = env.str("UPTHREAD_EMAIL_FROM", "").strip() or f"upthread@{urlsplit(SITE_URL).hostname}"

# The product

ARCHIVE_AFTER_DAYS = environment.whole_number("UPTHREAD_ARCHIVE_AFTER_DAYS", most=100_000)
LINK_PREVIEWS_ON = environment.switch("UPTHREAD_LINK_PREVIEWS", "on")
PREVIEW_NETWORKS = environment.networks("UPTHREAD_PREVIEW_NETWORKS")
LIVE_CONNECTIONS = environment.whole_number("UPTHREAD_LIVE_CONNECTIONS", default=30, least=1, most=100_000)
SCREENING_ON = environment.switch("UPTHREAD_SCREENING", "on")
AUTOMOD_CACHE_BYTES = 2**20 * environment.whole_number(
    "UPTHREAD_AUTOMOD_CACHE_MB", default=60, least=1, most=10**5
)
TOXICITY_MODEL = env.str("UPTHREAD_TOXICITY_MODEL", "").strip()
TOXICITY_THREADS = environment.whole_number("UPTHREAD_TOXICITY_THREADS", default=1, least=1, most=256)
SEARCH_URL = environment.server_address("UPTHREAD_SEARCH_URL")
SEARCH_PREFIX = environment.plain_name("UPTHREAD_SEARCH_PREFIX", "upthread")
RATE_LIMITS_ON = environment.switch("UPTHREAD_RATE_LIMITS", "on")
RATE_LIMITS = {
    action: environment.allowance(f"UPTHREAD_RATE_LIMIT_{action.upper()}", default)
    for action, default in {
        "login": "60 per 5 minutes",
        "password": "10 per 5 minutes",
        "signup_attempt": "60 per hour",
        "signup": "10 per hour",
        "mail": "10 per hour",
        "export": "5 per hour",
        "community": "10 per day",
        "post": "20 per 10 minutes",
        "comment": "60 per 5 minutes",
        "upload": "100 per 10 minutes",
        "vote": "240 per minute",
        "award": "60 per minute",
        "message": "30 per 10 minutes",
        "conversation": "10 per hour",
        "read": "300 per minute",
        "search": "300 per minute",
        "edit": "120 per minute",
        "watch": "300 per minute",
        "report": "60 per 10 minutes",
        "modmail": "20 per hour",
        "letter": "10 per hour",
        "automod": "60 per 10 minutes",
        "moderate": "600 per minute",
    }.items()
}

# Hooks: how a lower app reaches a higher one without importing it.

VOTABLE_MODELS = ["posts.Post", "comments.Comment"]
VIEWER_FACTS = {"standing": "communities.standing.load_standing"}
ITEM_FACTS = ["awards.selectors.add_awards"]
ACCESS_FOLLOWERS = ["posts.crossposts.follow_community"]
STATUS_FOLLOWERS = ["inbox.services.follow_status", "moderation.cases.follow_status"]
SCREENERS = ["moderation.intake.screen"]
CONTENT_CHECKS = ["moderation.screening.spam.check"]

CONTENT_JUDGES = ["moderation.automod.judging.judge"]
UNREAD_COUNTERS = ["inbox.selectors.unread_count"]
ACCOUNT_OPENERS = ["awards.allowance.pay_first_allowance"]
SIGN_UP_WATCHERS = ["moderation.brigades.networks.remember"]
ACCOUNT_EXPORTERS = [
    "accounts.export.own_parts",
    "communities.personal_data.export",
    "votes.personal_data.export",
    "posts.personal_data.export",
    "comments.personal_data.export",
    "inbox.personal_data.export",
    "awards.personal_data.export",
    "moderation.personal_data.export",
    "moderation.brigades.networks.export",
]
ACCOUNT_ERASERS = [  # in the order in which every writer takes its locks
    "communities.personal_data.erase",
    "posts.personal_data.erase",
    "comments.personal_data.erase",
    "votes.personal_data.erase",
    "inbox.personal_data.erase",
    "moderation.personal_data.erase",
    "moderation.brigades.networks.erase",
]
RECOUNTERS = [
    "communities.recount.subscribers",
    "votes.recount.vote_totals",
    "votes.recount.karma",
    "posts.polls.recount_votes",
    "awards.recount.balances",
    "awards.recount.award_counts",
    "comments.recount.comment_counts",
    "comments.recount.tree_counters",
]
EVENT_CONSUMERS: dict[str, dict[str, Any]] = {
    "caches": {
        "handler": "core.invalidation.repeat_invalidations",
        "events": ["Invalidated"],
        "queue": "fast",
    },
    "listings": {
        "handler": "listings.consumers.update_listings",
        "events": ["PostsChanged", "PostsImported", "TotalsChanged", "CommunityAccessChanged"],
        "queue": "fast",
    },
    "live": {
        "handler": "comments.live.consumers.note_changes",
        "events": ["CommentChanged", "PostRevised", "TotalsChanged"],
        "queue": "fast",
    },
    "brigades": {
        "handler": "moderation.brigades.watching.note_votes",
        "events": ["TotalsChanged"],
        "queue": "slow",
    },
    "files": {"handler": "posts.consumers.delete_files", "events": ["FilesDiscarded"], "queue": "slow"},
    "flair": {"handler": "posts.consumers.redraw_flair", "events": ["FlairChanged"], "queue": "fast"},
    "inbox": {
        "handler": "inbox.consumers.notify",
        "events": ["CommentChanged", "PostsChanged", "Awarded"],
        "queue": "fast",
        "gives_way": True,
    },
    "classifier": {
        "handler": "moderation.screening.spam.classify_written",
        "events": ["CommentChanged", "PostsChanged"] if SCREENING_ON else [],
        "queue": "slow",
    },
    "learning": {
        "handler": "moderation.screening.learning.note_decisions",
        "events": ["Decided"],
        "queue": "slow",
    },
    "toxicity": {
        "handler": "moderation.screening.toxicity.rate_written",
        "events": ["CommentChanged", "PostsChanged"] if SCREENING_ON and TOXICITY_MODEL else [],
        "queue": "toxicity",
        "batch": 1,
    },
    **{
        name: {"handler": "search.indexing.follow_changes", "events": events, "queue": queue, "batch": batch}
        for name, events, queue, batch in [
            (
                "search",
                ["PostsChanged", "CommentChanged", "CrosspostsChanged", "CommunityChanged"],
                "search",
                100,
            ),
            ("search scores", ["TotalsChanged"], "search backlog", 20),
            ("search in bulk", ["ContentImported", "IndexingPostponed"], "search backlog", 1),
        ]
    },
    # One at a time, where a failure must not repeat the work that was done beside it.
    **{
        name: {"handler": handler, "events": events, "queue": "slow", "batch": 1}
        for name, handler, events in [
            ("mail", "accounts.mail.send_links", ["ConfirmationAsked", "ResetAsked"]),
            ("notice mail", "inbox.mail.sending.send_notices", ["MailWanted"]),
            ("previews", "posts.previews.fetch_previews", ["LinkPosted"]),
            ("erasure", "comments.personal_data.erase_writing", ["WritingDisowned"]),
            ("message erasure", "inbox.personal_data.erase_sent_messages", ["WritingDisowned"]),
            ("modmail erasure", "moderation.personal_data.erase_modmail", ["WritingDisowned"]),
        ]
    },
}

# Workers. Tasks only poll PostgreSQL, so one that is lost or late costs nothing but time.

CELERY_BROKER_URL = REDIS_URL.replace("unix://", "redis+socket://").replace("?db=", "?virtual_host=")
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    f"{task} on {queue}": {
        "task": task,
        "args": args,
        "schedule": seconds,
        "options": {"queue": queue, "expires": seconds * 2},
    }
    for task, args, queue, seconds in [
        ("votes.tasks.tally_and_drain", [], "fast", 1),
        ("core.tasks.drain_outbox", ["slow"], "slow", 1),
        ("search.tasks.index_changes", [], "slow", 1),
        ("search.tasks.index_backlog", [], "slow", 2),
        ("posts.tasks.convert_video", [], "slow", 1),
        ("moderation.screening.tasks.train_classifier", [], "slow", 10),
        ("moderation.brigades.tasks.look_for_brigades", [], "slow", 10),
        ("awards.tasks.pay_allowances", [], "slow", 600),
        ("posts.tasks.forget_unposted_uploads", [], "slow", 3600),
        ("listings.tasks.sweep", [], "slow", 60),
        ("core.tasks.forget_expired", [], "slow", 3600),
    ]
}

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_PARSER_CLASSES": [
        "core.api.parsing.JsonParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["core.api.rendering.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "core.api.parsing.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "core.api.schema.Schema",
    "EXCEPTION_HANDLER": "core.api.problems.exception_handler",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Upthread",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "CAMELIZE_NAMES": True,
    "ENUM_NAME_OVERRIDES": {
        "KindEnum": "posts.models.PostKind.values",
        "MediaKindEnum": "posts.models.MediaKind.values",
        "NoticeTypeEnum": "inbox.models.NoticeType.values",
        "MailKindEnum": "moderation.modmail.models.MailKind.values",
        "ModmailStateEnum": "moderation.modmail.models.State.values",
        "StateEnum": "posts.models.MediaState.values",
        "ActionEnum": "communities.models.ModAction.values",
        "ScreeningActionEnum": "moderation.screening.models.Action.values",
        "AccessEnum": "communities.models.Access.values",
        "ChosenAccessEnum": ["public", "restricted", "private"],
        "CommentSortEnum": "accounts.preferences.CommentSort.values",
        "FlairKindEnum": "communities.models.FlairKind.values",
    },
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
