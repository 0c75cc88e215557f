import pytest
from django.db import transaction
from django.utils import timezone
from django_redis import get_redis_connection

from core.events import Event, drain, publish
from core.models import OutboxEvent
from posts.events import FilesDiscarded, PostsChanged

pytestmark = pytest.mark.django_db

handled, poison = [], set()


def record(events):
    ids = [pk for event in events for pk in event.ids]
    if poison & set(ids):
        raise ValueError("cannot handle it")
    handled.extend(ids)


def be_refused_by_redis(events):
    get_redis_connection().eval("return redis.error_reply(ARGV[1])", 0, *poison)


@pytest.fixture
def consumer(settings):
    settings.EVENT_CONSUMERS = {
        "test": {"handler": f"{__name__}.record", "events": ["PostsChanged"], "queue": "fast"}
    }
    handled.clear()
    poison.clear()


def drain_when_due():
    OutboxEvent.objects.update(due_at=timezone.now())
    drain("fast")


def test_an_event_reaches_its_consumers_only_if_its_write_commits(consumer):
    with transaction.atomic():
        publish(PostsChanged([1]))
        transaction.set_rollback(True)
    publish(PostsChanged([2]))
    publish(FilesDiscarded(["unwanted"]))
    drain("fast")
    assert (handled, OutboxEvent.objects.count()) == ([2], 0)


def test_an_event_stored_before_its_class_moved_is_still_handled(consumer):
    OutboxEvent.objects.create(consumer="test", name="posts.elsewhere.PostsChanged", payload={"ids": [7]})
    drain("fast")
    assert (handled, OutboxEvent.objects.count()) == ([7], 0)


def test_two_events_cannot_share_a_name():
    with pytest.raises(TypeError, match="another event named PostsChanged"):
        type("PostsChanged", (Event,), {})


def test_an_event_that_fails_three_times_is_parked_and_can_be_replayed(consumer, staff):
    poison.add(2)
    for pk in (1, 2, 3):
        publish(PostsChanged([pk]))
    for _ in range(5):
        drain_when_due()
    parked = OutboxEvent.objects.get()
    assert (handled, parked.parked, parked.failures) == ([1, 3], True, 3)
    assert "cannot handle it" in staff.page(f"/admin/core/outboxevent/{parked.pk}/change/")
    poison.clear()
    staff.post("/admin/core/outboxevent/", {"action": "replay", "_selected_action": parked.pk})
    drain("fast")
    assert handled == [1, 3, 2]


def test_an_outage_only_delays(post_id, visitor, settings, redis_is_down):
    working = settings.CACHES
    redis_is_down()
    for _ in range(5):
        drain_when_due()
    assert set(OutboxEvent.objects.values_list("parked", "failures")) == {(False, 0)}
    settings.CACHES = working
    drain("fast")
    assert visitor.listed("communities/tea/posts", sort="rising") == [post_id]


@pytest.mark.parametrize(
    ("answer", "failures"),
    [
        ("MISCONF Redis is configured to save RDB snapshots", 0),
        ("BUSY Redis is busy running a script", 0),
        ("ERR Error running script (call to f_21): @user_script: 1: -OOM command not allowed", 0),
        ("WRONGTYPE Operation against a key holding the wrong kind of value", 1),
    ],
)
def test_so_does_a_redis_that_answers_but_is_in_no_state_to_write(consumer, settings, answer, failures):
    settings.EVENT_CONSUMERS["test"]["handler"] = f"{__name__}.be_refused_by_redis"
    poison.add(answer)
    publish(PostsChanged([1]))
    drain("fast")
    assert OutboxEvent.objects.get().failures == failures
