import gc
import os
from importlib import import_module
from pathlib import Path

import hypothesis
import pytest
from django.apps import apps
from django.db import connection, transaction
from django_redis import get_redis_connection
from hypothesis.internal.cache import LRUCache
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from awards.models import Award
from communities.models import Community
from core import breakers, ratelimits
from core.caches import caching
from listings.ordering import ranked_sets
from tests.doors import Caller, cache_clock
from tests.mailbox import Mailbox

SAMPLES = Path(__file__).resolve().parents[2] / "shared/samples/archives"
WHOLE_SITES = [Path(__file__).parent / name for name in ("live", "cluster")]

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")
gc.set_threshold(50_000)  # at the usual 700, a tenth of the run goes on collecting garbage


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out whole sites and the tests marked slow")


def pytest_ignore_collect(collection_path, config):
    return (config.option.quick and collection_path in WHOLE_SITES) or None


def pytest_collection_modifyitems(config, items):
    if config.option.quick:
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all that has been imported


def pytest_terminal_summary(terminalreporter, config):
    if config.option.quick:
        terminalreporter.line("Left out: whole sites and the tests marked slow. ./run test --all runs them.")


@pytest.fixture(autouse=True)
def examples_from_the_seed_alone(monkeypatch):
    """Hypothesis also draws on the literals of whichever modules the earlier tests happened to import."""
    monkeypatch.setattr(providers, "_get_local_constants", Constants)
    monkeypatch.setattr(providers, "CONSTANTS_CACHE", LRUCache(1024))


@pytest.fixture(autouse=True)
def redis():
    client = get_redis_connection()
    client.flushdb()
    return client


@pytest.fixture(autouse=True)
def frozen_caches(monkeypatch):
    """The caches are on and nothing in them ages, except when a test lets time pass."""
    monkeypatch.setattr(caching, "clock", cache_clock)
    monkeypatch.setattr(breakers, "clock", cache_clock)
    cache_clock.advance(3600)


@pytest.fixture(autouse=True)
def eager_ranked_sets(monkeypatch):
    """Most tests read a listing once or twice, and would otherwise never meet its set."""
    monkeypatch.setattr(ranked_sets, "READS_A_MINUTE_TO_BUILD", 1)


@pytest.fixture(autouse=True)
def commit_hooks(monkeypatch):
    """Run `on_commit` hooks when the site's own transaction ends, though the test's goes on around it."""

    def then_run_hooks(method):
        def wrapper(*args, **kwargs):
            method(*args, **kwargs)
            if connection.in_atomic_block and all(block._from_testcase for block in connection.atomic_blocks):
                hooks, connection.run_on_commit = connection.run_on_commit, []
                for _, hook, _ in hooks:
                    hook()

        return wrapper

    monkeypatch.setattr(transaction.Atomic, "__exit__", then_run_hooks(transaction.Atomic.__exit__))
    monkeypatch.setattr(transaction, "on_commit", then_run_hooks(transaction.on_commit))


@pytest.fixture
def no_rate_limits(settings):
    settings.RATE_LIMITS_ON = False


@pytest.fixture
def redis_is_down(settings):
    """Call it to point the site at a socket where nothing listens."""

    def stop():
        nowhere = {"LOCATION": "unix:///nonexistent"}
        settings.CACHES = {alias: cache | nowhere for alias, cache in settings.CACHES.items()}
        ratelimits._limiter.cache_clear()

    yield stop
    ratelimits._own_limiter.storage.reset()
    ratelimits._limiter.cache_clear()


@pytest.fixture
def mail_server(settings):
    """Configured, and not yet listening."""
    mailbox = Mailbox()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.SENDS_MAIL = "127.0.0.1", mailbox.port, True
    settings.SITE_URL = "https://forum.example"
    return mailbox


@pytest.fixture
def mailbox(mail_server):
    with mail_server:
        yield mail_server


@pytest.fixture
def first_awards(db):
    """The migration's rows, which are gone after any test that commits."""
    if not Award.objects.exists():
        import_module("awards.migrations.0002_first_awards").add_awards(apps, None)


@pytest.fixture
def samples():
    if not SAMPLES.is_dir():
        pytest.skip("the real archives in ../shared/samples are not on this machine")
    return SAMPLES


@pytest.fixture(scope="session")
def everything():
    if os.environ.get("UPTHREAD_TEST_EVERYTHING") != "on":
        pytest.skip("this test needs more servers, which ./run test --all installs and starts")


@pytest.fixture
def opensearch_url():
    return os.environ.get("UPTHREAD_TEST_SEARCH_URL") or pytest.skip(
        "the tests of OpenSearch need its server, which ./run test --all starts"
    )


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
