import shutil

import pytest

from tests.archives.conftest import load  # noqa: F401
from tests.doors import Caller


@pytest.fixture(autouse=True)
def _site(db, no_rate_limits, settings):
    shutil.rmtree(settings.PAGES_ROOT, ignore_errors=True)


@pytest.fixture
def writer(db):
    """With a name that no page holds by chance."""
    return Caller.new(username="Penelope")


@pytest.fixture
def reader(tea, writer, stranger):
    stranger.api("POST", "communities", {"name": "coffee"})
    for route in ("communities/tea/subscription", "users/Penelope/follow"):
        stranger.api("PUT", route)
    return stranger
