import json
import logging
import re
from datetime import timedelta

import pytest
from django.urls import URLResolver, get_resolver
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from accounts.security import views
from core.logs import JsonLines
from core.models import OutboxEvent
from core.tasks import drain_outbox
from tests.doors import Caller, work


@pytest.fixture
def scrape(settings):
    settings.METRICS_TOKEN = "sesame"

    def scrape():
        answer = Caller().get(
            "/metrics", headers={"Authorization": "Bearer sesame", "Host": "10.0.0.11:8000"}
        )
        samples = (one for family in text_string_to_metric_families(answer.text) for one in family.samples)
        return {
            (one.name.removeprefix("upthread_"), *sorted(one.labels.values())): one.value for one in samples
        }

    return scrape


def logged(message, *arguments):
    return JsonLines().format(logging.LogRecord("test", logging.ERROR, "", 0, message, arguments, None))


def routes(patterns, prefix="/"):
    for one in patterns:
        route = prefix + str(one.pattern)
        yield from routes(one.url_patterns, route) if isinstance(one, URLResolver) else [route]


@pytest.mark.parametrize(
    ("token", "sent"),
    [("", ""), ("", "Bearer "), ("", "Bearer None"), ("sesame", ""), ("sesame", "Bearer sésame")],
)
def test_metrics_are_not_public(staff, settings, token, sent):
    settings.METRICS_TOKEN = token
    answer = staff.get("/metrics", headers={"Authorization": sent})
    assert (answer.status_code, "upthread_" in answer.text) == (401, False)


def test_requests_are_counted_by_route_and_caches_by_name(post_id, visitor, scrape):
    visitor.read(f"posts/{post_id}")
    before = scrape()
    for _ in range(3):
        visitor.read(f"posts/{post_id}")
    visitor.read("posts/t3_absent", expect=404)
    visitor.get("/r/tea/about.json")
    grown = {key: value - before.get(key, 0) for key, value in scrape().items()}
    counts = {key[1:]: value for key, value in grown.items() if key[0] == "request_seconds_count" and value}
    [route] = {key[0] for key in counts if key[0].startswith("/v1/posts/<")}
    assert (counts[route, "2xx", "read"], counts[route, "4xx", "read"], sum(counts.values())) == (3, 1, 5)
    assert any(key[-1].startswith("reddit:/r/<") for key in counts)
    assert (grown["cache_reads_total", "post"], grown["cache_misses_total", "post"]) == (4, 1)


def test_metrics_and_the_status_page_tell_of_lag_and_parked_events(post_id, stranger, staff, scrape):
    work()
    assert "No worker is taking turns at the fast queue" in staff.page("/admin/status/")
    drain_outbox("fast")
    drain_outbox("slow")
    assert "Everything is working" in staff.page("/admin/status/")
    assert scrape()["worker_silence_seconds", "fast"] < float("inf")

    stranger.comment(post_id)
    OutboxEvent.objects.filter(consumer="inbox").update(due_at=timezone.now() - timedelta(hours=1))
    OutboxEvent.objects.filter(consumer="live").update(
        parked=True, due_at=timezone.now() - timedelta(hours=1)
    )
    OutboxEvent.objects.filter(consumer="search").update(due_at=timezone.now() + timedelta(hours=1))
    facts, page = scrape(), staff.page("/admin/status/")
    assert [facts["outbox_lag_seconds", name] // 3600 for name in ("inbox", "live", "search")] == [1, 0, 0]
    assert (facts["outbox_parked_events", "live"], facts["outbox_waiting_events", "inbox"]) == (1, 1)
    assert facts["waiting_deltas",] >= 1
    assert re.search(r"Events for inbox are 3\d{3} s behind", page)
    assert "Parked events for live: 1." in page
    link = re.search(r'href="([^"]+)">1 to replay', page)[1].replace("&amp;", "&")
    assert "CommentChanged" in staff.page(link)


def test_metrics_are_answered_without_the_stores(scrape, postgres_is_down, redis_is_down):
    redis_is_down()
    with postgres_is_down():
        facts = scrape()
    assert [facts["store_up", name] for name in ("postgres", "redis", "media")] == [0, 0, 1]


def test_the_status_page_is_for_staff(tea, staff, moderator, visitor):
    assert 'href="/admin/status/"' in staff.page("/admin/")
    assert "/admin/status/" not in moderator.page("/mod/")
    assert moderator.get("/admin/status/", follow=True).status_code == 403
    assert visitor.get("/admin/status/", follow=True).redirect_chain[-1][0].startswith("/accounts/login/")


def test_a_failure_is_logged_under_the_id_that_its_page_gives(db, monkeypatch):
    lines = []
    monkeypatch.setattr(
        logging.root.handlers[0], "emit", lambda record: lines.append(JsonLines().format(record))
    )
    monkeypatch.setattr(views, "RESET", None)
    answer = Caller(raise_request_exception=False).get("/accounts/password/reset/opensesame/?next=hush")
    [line] = map(json.loads, lines)
    assert (answer.status_code, line["level"]) == (500, "error")
    assert f"quote {line['request_id']}." in answer.text
    assert "AttributeError" in line["traceback"]
    assert not re.search("opensesame|hush", lines[0])


def test_no_secret_reaches_a_log():
    paths = [route for route in routes(get_resolver().url_patterns) if "secret>" in route]
    assert paths
    for text in [
        *(re.sub("<.*?>", "a:hunter2", path) for path in paths),
        "Error handling request GET /accounts/signup/?next=/&invitation=hunter2",
        "Cannot reach 'https://admin:hunter2@search.example.org:9200/'",
        "redis://:hunter2@cache.example.org",
        "DETAIL:  Key (session_key)=(hunter2) already exists.",
        "DETAIL:  Failing row contains (7, hunter2, null).",
    ]:
        assert "hunter2" not in logged("Failed: %s", text)
    assert json.loads(logged("%s", 'One "line"?\nNo, two'))["message"] == 'One "line"?\nNo, two'
