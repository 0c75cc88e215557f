import io
import re
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from ops import preflight

MANUAL = Path(__file__).parents[2] / "docs/configuration.md"


@pytest.fixture
def start(db, settings, tmp_path):
    settings.STATIC_ROOT, settings.STATICFILES_FINDERS = tmp_path, []

    def start():
        call_command("prepare_site", stdout=io.StringIO(), stderr=(notes := io.StringIO()))
        return notes.getvalue().splitlines()

    return start


def test_a_misspelt_setting_is_pointed_out(start, monkeypatch):
    assert start() == []
    for name in ("DATABASE_URL", "SITE_URLS", "WEB_WORKERS", "XYZ"):
        monkeypatch.setenv(f"UPTHREAD_{name}", "2")
    assert start() == [
        "UPTHREAD_DATABASE_URL is not a setting, and has no effect. Did you mean DATABASE_URL?",
        "UPTHREAD_SITE_URLS is not a setting, and has no effect. Did you mean UPTHREAD_SITE_URL?",
        "UPTHREAD_XYZ is not a setting, and has no effect.",
    ]


def test_a_redis_that_is_away_or_too_old_is_pointed_out(start, settings, tmp_path, monkeypatch):
    settings.BROKER_REDIS_URL = f"unix://{tmp_path}/absent.sock"
    [note] = start()
    assert "UPTHREAD_BROKER_REDIS_URL does not answer" in note
    monkeypatch.setattr(preflight, "OLDEST_REDIS", (99, 0))
    assert "need 99.0 or newer" in start()[-1]


def test_a_storage_or_a_sender_that_cannot_work_stops_the_start(start, settings):
    settings.SENDS_MAIL, settings.DEFAULT_FROM_EMAIL = True, "forum@@example.org"
    with pytest.raises(CommandError, match="UPTHREAD_EMAIL_FROM"):
        start()
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "no.such.Storage"}}
    with pytest.raises(CommandError, match="UPTHREAD_MEDIA_STORAGE"):
        start()


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("ROLE pg_monitor; SET LOCAL search_path = information_schema", "may not create tables"),
        ("synchronous_commit = off", "synchronous_commit"),
    ],
)
def test_so_does_a_database_that_cannot(start, settings, setting, reason):
    settings.REPLICAS = ["replica-1"]
    connection.cursor().execute(f"SET LOCAL {setting}")
    with pytest.raises(CommandError, match=reason):
        start()


def test_so_does_an_old_postgresql(start, monkeypatch):
    monkeypatch.setattr(preflight, "OLDEST_POSTGRES", 99)
    with pytest.raises(CommandError, match="has to be 99 or newer"):
        start()


def test_the_manual_lists_every_setting_once():
    tables, _, limits = MANUAL.read_text().partition("## Rate limits")
    listed = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| (`.*?) \|", tables, re.M)))
    listed += [f"UPTHREAD_RATE_LIMIT_{name}" for name in re.findall(r"^\| `(\w+)`", limits, re.M)]
    assert sorted(listed) == sorted(preflight.setting_names() - {"UPTHREAD_BEHIND_NGINX", "UPTHREAD_SERVING"})
