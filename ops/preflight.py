"""What a start checks first, because each of these would otherwise fail later and less clearly."""

import os
from collections.abc import Iterator
from difflib import get_close_matches

import redis
from django.conf import settings
from django.core.files.storage import storages
from django.core.mail.message import sanitize_address
from django.core.management.base import CommandError
from django.db import OperationalError

from core import environment
from core.postgres import sql
from ops.stack.stores import ASSUMED

OLDEST_POSTGRES = 15  # before it, Django silently leaves out unique constraints that count nulls as equal
OLDEST_REDIS = (6, 2)  # GETEX, ZMSCORE, ZADD GT and ZRANGE REV
LAUNCHERS_SETTINGS = {"UPTHREAD_PROGRAMS_DIR", "UPTHREAD_WEB_WORKERS", "UPTHREAD_WEB_QUEUE"}
# The launcher's own note, Varnish's and Caddy's variables, and those of the tests.
NOT_SETTINGS = (ASSUMED, "UPTHREAD_PURGE_KEY", "UPTHREAD_UPSTREAM", "UPTHREAD_THROWAWAY", "UPTHREAD_TEST_")


def require_usable_settings() -> None:
    for alias, name in {"default": "UPTHREAD_MEDIA_STORAGE", "articles": "UPTHREAD_ARTICLE_STORAGE"}.items():
        try:
            storages.create_storage(settings.STORAGES[alias])
        except Exception as error:  # each back end has errors of its own
            raise CommandError(f"Check the settings {name} and {name}_OPTIONS: {error}") from error
    try:
        sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8")
    except ValueError as error:
        if settings.SENDS_MAIL:
            raise CommandError(f"Check the setting UPTHREAD_EMAIL_FROM: {error}") from error


def require_usable_postgres() -> None:
    try:
        [(version, encoding, commit, may_create)] = sql.rows("""
            SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding'),
                current_setting('synchronous_commit'),
                has_schema_privilege(current_schema(), 'CREATE')
                    OR to_regclass('django_migrations') IS NOT NULL
        """)
    except OperationalError as error:
        raise CommandError(f"Cannot reach PostgreSQL: {error}") from error
    if version < OLDEST_POSTGRES:
        raise CommandError(f"PostgreSQL has to be {OLDEST_POSTGRES} or newer, and this is {version}.")
    if encoding != "UTF8":
        raise CommandError(f"The database's encoding has to be UTF8, and is {encoding}. Create another.")
    if not may_create:
        raise CommandError("The user in DATABASE_URL may not create tables. Make it the database's owner.")
    # A replica is compared with the flushed end of the log, which would lack the latest commits.
    if commit == "off" and settings.REPLICAS:
        raise CommandError("With replicas, PostgreSQL's synchronous_commit cannot be off.")


def warnings() -> Iterator[str]:
    """The site starts in spite of these."""
    yield from _unknown_settings()
    yield from _redis_troubles()


def setting_names() -> set[str]:
    return environment.names_read | LAUNCHERS_SETTINGS


def _unknown_settings() -> Iterator[str]:
    # By what follows the prefix, which would make any two names look alike.
    known = {name.removeprefix("UPTHREAD_"): name for name in setting_names()}
    for name in sorted(os.environ.keys() - known.values()):
        if name.startswith("UPTHREAD_") and not name.startswith(NOT_SETTINGS):
            alike = get_close_matches(name.removeprefix("UPTHREAD_"), known, 1)
            hint = f" Did you mean {known[alike[0]]}?" if alike else ""
            yield f"{name} is not a setting, and has no effect.{hint}"


def _redis_troubles() -> Iterator[str]:
    names = {
        settings.BROKER_REDIS_URL: "UPTHREAD_BROKER_REDIS_URL",
        str(settings.CACHES["listings"]["LOCATION"]): "UPTHREAD_LISTINGS_REDIS_URL",
        settings.REDIS_URL: "REDIS_URL",
    }
    for address, name in names.items():
        try:
            with redis.Redis.from_url(address, socket_connect_timeout=2, socket_timeout=2) as server:
                version = str(server.info("server")["redis_version"])
        except redis.RedisError as error:
            yield f"The Redis at {name} does not answer, so totals and notices may wait for it: {error}"
        else:
            if tuple(map(int, version.split(".")[:2])) < OLDEST_REDIS:
                oldest = ".".join(map(str, OLDEST_REDIS))
                yield f"The Redis at {name} is {version}. Caches and listings need {oldest} or newer."
