"""PostgreSQL, Redis and files. docs/scaling.md says how each is spread over machines."""

from typing import Any

from core import environment
from reddit.settings.base import DATA_DIR

# Without an address, connecting fails on a path that says why.
NOT_RUNNING = "/start-the-site-or-use-run"

# Commands go past the pooler: imports, migrations and backups each need a session of their own.
_poolers = environment.databases("UPTHREAD_PGBOUNCER_URL")
_is_server = environment.switch("UPTHREAD_SERVING", "off")
_is_pooled = _is_server and bool(_poolers)


def _database(address: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = {
        # Only `core.postgres.sql` prepares statements, at first use. PgBouncer can follow that from 1.21.
        "prepare_threshold": None if _is_pooled else 0,
        "connect_timeout": 2,
        # A machine that vanishes closes no connection.
        "keepalives_idle": 3,
        "keepalives_interval": 1,
        "keepalives_count": 3,
        # Not for commands, whose bulk data can rightly wait longer to be taken.
        "tcp_user_timeout": 5000 if _is_server else 0,
    }
    if "," in address.get("OPTIONS", {}).get("host", address.get("HOST", "")):
        options["target_session_attrs"] = "read-write"
    return address | {
        "ENGINE": "core.postgres",
        "NAME": address["NAME"].removesuffix("/"),
        "OPTIONS": options | address.get("OPTIONS", {}),
        "CONN_MAX_AGE": 300,
        "CONN_HEALTH_CHECKS": True,
        "DISABLE_SERVER_SIDE_CURSORS": _is_pooled,
    }


_direct = environment.databases("DATABASE_URL", f"postgres:///upthread?host={NOT_RUNNING}")[0]
DATABASES = {"default": _database(_poolers[0] if _is_pooled else _direct)}
for _number, _address in enumerate(environment.databases("UPTHREAD_REPLICA_URLS"), 1):
    DATABASES[f"replica-{_number}"] = _database(_address)
REPLICAS = [alias for alias in DATABASES if alias != "default"]
DATABASE_ROUTERS = ["core.postgres.replicas.Router"]

REDIS_URL = environment.redis_address("REDIS_URL", f"unix://{NOT_RUNNING}")
BROKER_REDIS_URL = environment.redis_address("UPTHREAD_BROKER_REDIS_URL", REDIS_URL)
CACHES = {
    alias: {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": address,
        # Short enough that a page outwaits both of these servers, frozen, within a second.
        "OPTIONS": {"SOCKET_CONNECT_TIMEOUT": 0.4, "SOCKET_TIMEOUT": 0.4},
    }
    for alias, address in {
        "default": REDIS_URL,
        "listings": environment.redis_address("UPTHREAD_LISTINGS_REDIS_URL", REDIS_URL),
    }.items()
}

MEDIA_ROOT = DATA_DIR / "media"
PAGES_ROOT = DATA_DIR / "pages"
_bucket = environment.bucket("UPTHREAD_S3_URL")


def _storage(setting: str, *, local: str, folder: str) -> dict[str, Any]:
    backend, options = environment.as_given(setting).strip(), environment.json_object(f"{setting}_OPTIONS")
    if _bucket and not backend:
        options = _bucket | {"location": f"{_bucket.get('location', '')}/{folder}".lstrip("/")} | options
    if (_bucket and not backend) or backend.startswith(
        ("storages.backends.s3.", "storages.backends.s3boto3.")
    ):
        backend = "core.media.buckets.Bucket"
    return {"BACKEND": backend or local, "OPTIONS": options}


STORAGES = {
    "default": _storage(
        "UPTHREAD_MEDIA_STORAGE", local="django.core.files.storage.FileSystemStorage", folder="media"
    ),
    "articles": _storage(
        "UPTHREAD_ARTICLE_STORAGE", local="articles.pages.storage.LocalPages", folder="pages"
    ),
    "staticfiles": {"BACKEND": "core.web.static_files.HashedStaticFiles"},
}
