import os
import subprocess
import sys

import pytest


def load_settings(**variables):
    script = "from reddit import settings as s; print(s.DEBUG, s.RATE_LIMITS_ON, s.ARCHIVE_AFTER_DAYS)"
    env = os.environ | {f"UPTHREAD_{name}": value for name, value in variables.items()}
    return subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)


def test_the_defaults_and_values_as_people_type_them():
    assert load_settings(ARCHIVE_AFTER_DAYS="").stdout == "False True 0\n"
    assert load_settings(RATE_LIMITS=" OFF", ARCHIVE_AFTER_DAYS="180 ").stdout == "False False 180\n"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RATE_LIMITS", "of"),
        ("RATE_LIMIT_POST", "20 per 10 mins"),
        ("ARCHIVE_AFTER_DAYS", "-1"),
        ("MEDIA_STORAGE_OPTIONS", "[]"),
        ("SITE_URL", "forum.example.org"),
        ("EMAIL_URL", "mail.example.org:587"),
        ("EMAIL_URL", "smtp://mail.example.org:port"),
        ("SEARCH_URL", "search.example.org:9200"),
        ("SEARCH_URL", "http://search.example.org:port"),
        ("SEARCH_PREFIX", "my/site"),
        ("PREVIEW_NETWORKS", "10.0.0.0/33"),
    ],
)
def test_a_bad_setting_stops_the_start_with_one_line(name, value):
    result = load_settings(**{name: value})
    [line] = result.stderr.splitlines()
    assert (result.returncode, f"UPTHREAD_{name} has to be" in line) == (1, True)
