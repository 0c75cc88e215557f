from textwrap import dedent

import pytest

from moderation import intake
from moderation.cases import Finding
from moderation.models import Source


@pytest.fixture
def rules(tea, moderator, no_rate_limits):
    """Call it to put a config in force in r/tea."""

    def save(config, **options):
        return moderator.api("PUT", "communities/tea/automod", {"config": dedent(config)}, **options)

    return save


@pytest.fixture(autouse=True)
def nothing_forgiven(caplog, settings):
    """AutoModerator logs its failures and carries on, which must not pass for a rule not firing."""
    settings.SCREENING_ON = False
    yield
    assert [r.exc_text for r in caplog.get_records("call") if r.name.startswith("moderation.automod")] == []


@pytest.fixture
def spam_filter(settings, monkeypatch):
    """A check that holds whatever says "casino"."""

    def check(item):
        return [Finding(Source.SPAM, "Casino", holds=True)] if "casino" in item.body else []

    settings.SCREENING_ON = True
    monkeypatch.setattr(
        intake, "hooks", lambda name, real=intake.hooks: [check] if "CHECKS" in name else real(name)
    )
