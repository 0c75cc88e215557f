"""What the web server prepares before it has workers."""

import json

import pytest
from jinja2 import Environment

from core.web.jinja import macros, remembered
from core.web.warming import warm_up


@pytest.fixture
def cold(settings):
    def forget_templates():
        settings.TEMPLATES = [*settings.TEMPLATES]
        macros.cache_clear()
        remembered.cache_clear()

    forget_templates()
    yield
    forget_templates()


def test_the_first_readers_wait_for_no_template(post_id, cold, visitor, moderator, monkeypatch):
    moderator.comment(post_id, "First")
    thread = visitor.read(f"posts/{post_id}")["permalink"]
    warm_up()
    monkeypatch.setattr(
        Environment, "compile", lambda self, source, name, *_: pytest.fail(f"compiled {name}")
    )
    for reader in (visitor, moderator):
        assert "First" in reader.page(thread)
        assert all(post_id in reader.page(listing) for listing in ("/", "/r/tea/"))


def test_pages_name_the_files_that_were_collected_meanwhile(
    cold, visitor, settings, tmp_path, django_assert_num_queries
):
    def collect(release):
        files = [
            path.relative_to(folder) for folder in settings.STATICFILES_DIRS for path in folder.rglob("*")
        ]
        manifest = {"version": "1.1", "paths": {str(file): f"{release}/{file}" for file in files}}
        (tmp_path / "staticfiles.json").write_text(json.dumps(manifest))

    collect("old")
    settings.STATIC_ROOT = tmp_path
    settings.STORAGES = settings.STORAGES | {
        "staticfiles": {"BACKEND": "core.web.static_files.HashedStaticFiles"}
    }
    with django_assert_num_queries(0):
        warm_up()
    collect("new")
    page = visitor.page("/")
    assert ("/static/new/css/theme.css" in page, "/static/old/" in page) == (True, False)
