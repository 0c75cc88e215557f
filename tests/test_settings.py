import os
import subprocess
import sys

import pytest


def load_settings(shown="s.DEBUG, s.RATE_LIMITS_ON, s.ARCHIVE_AFTER_DAYS", **variables):
    script = f"from reddit import settings as s; print({shown})"
    env = os.environ | {f"UPTHREAD_{name}": value for name, value in variables.items()}
    return subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)


def test_the_defaults_and_values_as_people_type_them():
    assert load_settings(ARCHIVE_AFTER_DAYS="").stdout == "False True 0\n"
    assert load_settings(RATE_LIMITS=" OFF", ARCHIVE_AFTER_DAYS="180 ").stdout == "False False 180\n"


@pytest.mark.parametrize("between", [",", " ", ", ", "\r\n"])
def test_replicas_are_listed_in_any_usual_way(between):
    listed = f" postgres://u:p@one/forum{between}postgresql://u:p@two/forum{between}"
    assert (
        load_settings("*(s.DATABASES[r]['HOST'] for r in s.REPLICAS)", REPLICA_URLS=listed).stdout
        == "one two\n"
    )


def test_a_slash_or_a_space_at_the_end_makes_no_difference():
    loaded = load_settings(
        "s.DATABASES['replica-1']['NAME'], s.CELERY_BROKER_URL, s.PURGE_HEADERS",
        REPLICA_URLS="postgres://u:p@one/forum/",
        BROKER_REDIS_URL="redis://:p@two:6379/1/",
        PURGE_HEADERS='{"X-Key ": " secret\\n", "X-Zone": 12}',
    )
    assert loaded.stdout == "forum redis://:p@two:6379/1 {'X-Key': 'secret', 'X-Zone': '12'}\n"


def test_a_secret_can_begin_with_any_character():
    assert (
        load_settings("s.SECRET_KEY, s.METRICS_TOKEN", SECRET_KEY="$HOME", METRICS_TOKEN="$x").stdout
        == "$HOME $x\n"
    )


def test_one_address_puts_media_and_pages_in_a_bucket():
    shown = "*(s.STORAGES[n]['OPTIONS'][o] for n, o in [('default', 'secret_key'), ('articles', 'location')])"
    address = "https://key:se%2Fcret@s3.example.org/bucket/forum/?region=eu-west-1 "
    assert load_settings(shown, S3_URL=address).stdout == "se/cret forum/pages\n"


@pytest.mark.parametrize(
    ("address", "proxies", "is_on"),
    [
        ("HTTPS://Forum.example/", "127.0.0.1, ::1", True),
        ("https://forum.example", "", False),
        ("http://forum.example", "::1", False),
    ],
)
def test_https_is_insisted_on_only_behind_a_named_proxy(address, proxies, is_on):
    shown = "s.SECURE_SSL_REDIRECT, s.SESSION_COOKIE_SECURE, 'forum.example' in s.ALLOWED_HOSTS"
    assert load_settings(shown, SITE_URL=address, TRUSTED_PROXIES=proxies).stdout == f"{is_on} {is_on} True\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RATE_LIMITS", "of"),
        ("RATE_LIMIT_POST", "20 per 10 mins"),
        ("ARCHIVE_AFTER_DAYS", "-1"),
        ("MEDIA_STORAGE_OPTIONS", "[]"),
        ("SITE_URL", "forum.example.org"),
        ("LANGUAGE", "german"),
        ("EMAIL_URL", "mail.example.org:587"),
        ("EMAIL_URL", "smtp://mail.example.org:port"),
        ("SEARCH_URL", "search.example.org:9200"),
        ("SEARCH_URL", "http://search.example.org:port"),
        ("SEARCH_PREFIX", "my/site"),
        ("PREVIEW_NETWORKS", "10.0.0.0/33"),
        ("TRUSTED_PROXIES", "proxy.example.org"),
        ("TRUSTED_PROXIES", "10.0.0.1; return 200"),
        ("REPLICA_URLS", "replica.example.org"),
        ("REPLICA_URLS", "postgres://replica.example.org:port/forum"),
        ("PGBOUNCER_URL", "mysql://pooler/forum"),
        ("BROKER_REDIS_URL", "amqp://rabbit"),
        ("LISTINGS_REDIS_URL", "redis://listings:port"),
        ("S3_URL", "https://s3.example.org"),
        ("S3_URL", "s3://bucket"),
        ("S3_URL", "https://key:123/def@s3.example.org/bucket"),
        ("SEARCH_URL", "https://user:123/def@search.example.org"),
        ("EMAIL_URL", "smtp://user:123/def@mail.example.org"),
        ("REPLICA_URLS", "postgres://user:123/def@replica.example.org/forum"),
        ("PGBOUNCER_URL", "postgres://u:p@pooler:6432"),
        ("BROKER_REDIS_URL", "redis://broker:6379/celery"),
        ("PURGE_HEADERS", '{"X-Key": "two\\nlines"}'),
        ("PURGE_HEADERS", '{"X-Key": "clé"}'),
        ("PURGE_HEADERS", '{"X-Key": null}'),
        ("PURGE_HEADERS", '{"X-Key:": "secret"}'),
        ("S3_URL", "https://key:sec/ret@s3.example.org/bucket"),
        ("S3_URL", "https://s3.example.org/bucket?regoin=eu"),
    ],
)
def test_a_bad_setting_stops_the_start_with_one_line(name, value):
    result = load_settings(**{name: value})
    [line] = result.stderr.splitlines()
    assert (result.returncode, f"UPTHREAD_{name} has to be" in line) == (1, True)


@pytest.mark.parametrize("address", ["db.example.org", "mysql://db/forum"])
def test_so_does_a_bad_database_url(address, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", address)
    assert load_settings().stderr.startswith("The setting DATABASE_URL has to be")
