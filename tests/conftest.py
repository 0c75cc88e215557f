from pathlib import Path

import hypothesis
import pytest
from django_redis import get_redis_connection

from communities.models import Community
from core import ratelimits
from tests.doors import Caller

SAMPLES = Path(__file__).resolve().parents[2] / "shared/samples/archives"

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def redis():
    connection = get_redis_connection()
    connection.flushdb()
    return connection


@pytest.fixture
def no_rate_limits(settings):
    settings.RATE_LIMITS_ON = False


@pytest.fixture
def redis_is_down(settings):
    """Call it to point the site at a socket where nothing listens."""

    def stop():
        settings.CACHES = {"default": {**settings.CACHES["default"], "LOCATION": "unix:///nonexistent"}}
        ratelimits._limiter.cache_clear()

    yield stop
    ratelimits._limiter.cache_clear()


@pytest.fixture
def samples():
    if not SAMPLES.is_dir():
        pytest.skip("the real archives in ../shared/samples are not on this machine")
    return SAMPLES


# The cast. `moderator` runs r/tea, and `author` writes in it.


@pytest.fixture
def visitor(db):
    return Caller()


@pytest.fixture
def stranger(db):
    return Caller.new(username="stranger")


@pytest.fixture
def author(db):
    return Caller.new(username="author")


@pytest.fixture
def moderator(db):
    return Caller.new(username="moderator")


@pytest.fixture
def staff(db):
    return Caller.new(username="staff", is_staff=True)


@pytest.fixture
def tea(moderator):
    moderator.api("POST", "communities", {"name": "tea"})
    return Community.objects.get(name="tea")


@pytest.fixture
def post_id(tea, author):
    return author.submit(title="Oolong at 90 degrees", body="Too hot?")["postId"]
