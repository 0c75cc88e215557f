import errno
import gzip
import html
import io
import re
import socket
import time
from contextlib import closing

import pytest
from botocore.awsrequest import AWSResponse
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, InMemoryStorage
from django.db import OperationalError, connection, transaction
from urllib3 import HTTPResponse

from comments.models import Comment
from core import breakers, events
from core.caches import invalidation, spare_pages
from core.events import drain
from core.media.buckets import Bucket
from core.models import OutboxEvent
from core.outages import StorageIsDown
from posts.media import conversion
from posts.media.conversion import MAX_ATTEMPTS, convert_next
from posts.models import Media
from tests.clips import clip
from tests.doors import Caller, cache_clock, work
from tests.factories import PASSWORD, image_file
from votes import tally

TYPED = 'A "long" reply,\r\nwith <b>two</b> lines & more.'


def hidden_fields(page):
    form = re.search('<form id="again".*?</form>', page, re.S)
    fields = re.findall('name="(.*?)" value="(.*?)"', form[0], re.S) if form else []
    return {name: html.unescape(value) for name, value in fields}


def thread_of(visitor, post_id):
    return visitor.read(f"posts/{post_id}")["permalink"]


# PostgreSQL


def test_every_door_answers_503_and_says_when_to_try_again(post_id, author, moderator, postgres_is_down):
    token = Caller().api("POST", "tokens", {"username": "author", "password": PASSWORD})["token"]
    with postgres_is_down():
        answers = {
            "application/problem+json": author.put(f"/v1/votes/{post_id}", {"dir": -1}, "application/json"),
            "text/plain": author.post(
                f"/things/{post_id}/reply/", {"body": "Hi"}, headers={"X-Fragment": "1"}
            ),
            "text/html": author.get("/r/tea/new/"),
            "application/json": Caller().get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}),
            "text/html; ": moderator.get("/mod/"),
        }
    for kind, answer in answers.items():
        assert (answer.status_code, answer["Retry-After"]) == (503, "5")
        assert answer["Content-Type"].startswith(kind)
        assert "Try again in a few seconds" in answer.text


def test_typed_text_is_kept_and_one_button_sends_it_once(post_id, author, postgres_is_down):
    path = f"/things/{post_id}/reply/"
    form = author.form_at(path) | {"body": TYPED}
    with postgres_is_down():
        page = author.post(path, form).text
    assert html.unescape(re.search("<textarea.*?>(.*?)</textarea>", page, re.S)[1]) == TYPED
    assert "<b>two" not in page
    assert "Log in" not in page
    assert [author.post(path, hidden_fields(page)).status_code for _ in range(2)] == [302, 302]
    assert Comment.objects.get().body == TYPED.replace("\r\n", "\n")


def test_a_password_is_never_put_into_the_page(author, postgres_is_down):
    with postgres_is_down():
        answer = Caller().post("/accounts/login/", {"username": "author", "password": PASSWORD})
    assert (answer.status_code, PASSWORD in answer.text) == (503, False)


def test_a_server_that_does_not_answer_is_waited_for_once(db):
    with socket.create_server(("127.0.0.1", 0)) as silent, closing(connection.copy()) as other:
        other.settings_dict["OPTIONS"] |= {"host": "127.0.0.1", "port": silent.getsockname()[1]}
        for cause in ("timeout expired", "has just failed"):
            with pytest.raises(OperationalError, match=cause):
                other.ensure_connection()


def test_a_server_that_has_become_read_only_is_an_outage(post_id, author):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL transaction_read_only = on")
        author.comment(post_id, expect=503)
        transaction.set_rollback(True)


def test_visitors_get_the_pages_that_they_last_saw(post_id, visitor, author, stranger, postgres_is_down):
    work()
    pages = {
        path: visitor.page(path) for path in ("/", "/r/tea/new/", thread_of(visitor, post_id), "/r/tea/.rss")
    }
    stranger.vote(post_id, 1)
    work()
    cache_clock.advance(600)
    with postgres_is_down():
        for path, page in pages.items():
            assert visitor.page(path) == page
            packed = visitor.get(path, headers={"Accept-Encoding": "gzip"})
            assert gzip.decompress(packed.content).decode() == page
            assert "default-src 'self'" in packed["Content-Security-Policy"]
        visitor.page("/r/tea/top/", expect=503)
        author.page("/r/tea/new/", expect=503)


@pytest.mark.parametrize("act", ["remove", "edit", "close", "remove, then evict"])
def test_but_never_one_with_something_that_has_gone(
    post_id, visitor, author, moderator, postgres_is_down, redis, act
):
    paths = ["/r/tea/new/", thread_of(visitor, post_id), "/u/author/"]
    for path in paths:
        assert "Too hot?" in visitor.page(path)
    if act == "edit":
        author.api("PATCH", f"posts/{post_id}", {"body": "Just right"})
    elif act == "close":
        moderator.api("PATCH", "communities/tea", {"access": "private"})
    else:
        moderator.api("PUT", f"removals/{post_id}")
    if act.endswith("evict"):
        redis.delete(spare_pages.ENDED)
        visitor.page("/communities/")
    with postgres_is_down():
        assert [path for path in paths if "Too hot?" in visitor.get(path).text] == []
        visitor.page(paths[0], expect=503)


def test_nor_one_that_was_drawn_before_the_caches_heard_of_a_write(
    post_id, visitor, moderator, postgres_is_down, monkeypatch
):
    visitor.page(path := thread_of(visitor, post_id))
    with monkeypatch.context() as dying:  # the web process, just after its commit
        dying.setattr(invalidation, "repeat_invalidations", lambda events: True)
        moderator.api("PATCH", "communities/tea", {"access": "private"})
    assert "Too hot?" in visitor.page(path)
    work()
    with postgres_is_down():
        visitor.page(path, expect=503)


def test_a_worker_that_freezes_in_the_tally_gives_its_locks_up(
    transactional_db, post_id, stranger, monkeypatch
):
    limits, add = [], tally._add

    def note_limit(*arguments):
        with connection.cursor() as cursor:
            limits.append(cursor.execute("SHOW idle_in_transaction_session_timeout").fetchone())
        add(*arguments)

    monkeypatch.setattr(tally, "_add", note_limit)
    stranger.vote(post_id, 1)
    tally.tally_all()
    assert set(limits) == {("5s",)}


# Redis


def test_a_removal_that_redis_missed_holds_before_any_worker_has_run(
    post_id, visitor, moderator, settings, redis_is_down
):
    assert visitor.read(f"posts/{post_id}")["title"] == visitor.read(f"posts/{post_id}")["title"] is not None
    up = settings.CACHES
    redis_is_down()
    moderator.api("PUT", f"removals/{post_id}")
    settings.CACHES = up
    cache_clock.advance(breakers.REST_AFTER_FAILURE)
    assert visitor.read(f"posts/{post_id}")["title"] is None


def test_a_request_waits_on_a_failed_redis_only_once(post_id, author, stranger, redis_is_down, caplog):
    redis_is_down()
    stranger.comment(post_id)
    stranger.vote(post_id, 1)
    for path in ("/", "/r/tea/top/", f"/r/tea/comments/{post_id[3:]}/", "/r/tea.json", "/following/"):
        author.page(path)
    assert len(caplog.records) == 1


def test_passwords_cannot_be_guessed_freely_without_redis(author, visitor, redis_is_down):
    redis_is_down()
    guess = {"username": "author", "password": "wrong"}
    statuses = [visitor.post("/v1/tokens", guess, "application/json").status_code for _ in range(11)]
    assert statuses == [401] * 10 + [429]


# Files


@pytest.mark.slow
@pytest.mark.parametrize("error", [StorageIsDown(), OSError(errno.ENOSPC, "No space left on device")])
def test_storage_that_fails_refuses_uploads_and_costs_a_video_nothing(author, monkeypatch, error):
    def fail(*arguments):
        raise error

    video = author.upload(clip()).json()["mediaId"]
    with monkeypatch.context() as broken:
        broken.setattr(FileSystemStorage, "_save", fail)
        refusal = author.upload(image_file())
        assert (refusal.status_code, "Files cannot be stored" in refusal.text) == (503, True)
        for _ in range(MAX_ATTEMPTS):
            assert convert_next()
            Media.objects.update(leased_until="2000-01-01T00:00Z")
    work()
    assert author.read(f"media/{video}")["state"] == "ready"


def test_credentials_that_have_expired_are_an_outage_of_the_bucket():
    def refuse(request, **details):
        body = HTTPResponse(io.BytesIO(b"<Error><Code>ExpiredToken</Code></Error>"), preload_content=False)
        return AWSResponse(request.url, 400, {}, body)

    bucket = Bucket(
        bucket_name="site", access_key="key", secret_key="secret", endpoint_url="http://s3.invalid"
    )
    bucket.connection.meta.client.meta.events.register("before-send.s3", refuse)
    with pytest.raises(StorageIsDown, match="ExpiredToken"):
        bucket.save("tea.txt", ContentFile(b"tea"))


def test_a_conversion_that_is_overtaken_deletes_only_its_own_files(author, settings, monkeypatch):
    overwriting = {"BACKEND": "django.core.files.storage.InMemoryStorage"}
    settings.STORAGES = settings.STORAGES | {"default": overwriting}
    monkeypatch.setattr(InMemoryStorage, "get_available_name", lambda self, name, max_length=None: name)
    video, finish = author.upload(clip()).json(), conversion._finish

    def be_overtaken(*arguments):
        monkeypatch.setattr(conversion, "_finish", finish)
        Media.objects.update(leased_until="2000-01-01T00:00Z")
        assert convert_next()
        finish(*arguments)

    monkeypatch.setattr(conversion, "_finish", be_overtaken)
    work()
    assert author.get(video["url"]).getvalue()[4:8] == b"ftyp"


# Load


def test_a_request_that_has_waited_too_long_is_refused_and_keeps_its_text(post_id, author, settings):
    def reply():
        late = {"X-Request-Start": str(time.time() - 60)}
        return author.post(f"/things/{post_id}/reply/", {"body": "Patient"}, headers=late)

    settings.BEHIND_NGINX = True
    assert ((refusal := reply()).status_code, "Patient" in refusal.text) == (503, True)
    assert not Comment.objects.exists()
    settings.BEHIND_NGINX = False  # the header is then the client's own
    assert reply().status_code == 302


# Other servers


def hang_up(batch):
    raise ConnectionError


def test_a_consumer_whose_server_hangs_is_rested_so_that_the_rest_flow(db, settings, monkeypatch, caplog):
    stuck = {"handler": f"{__name__}.hang_up", "events": ["Event"], "queue": "slow"}
    settings.EVENT_CONSUMERS = {"stuck": stuck}
    monkeypatch.setattr(events, "_resting_until", {})
    events.publish(events.Event())
    for long_wait, tries in ((3600, 2), (-1, 1)):
        monkeypatch.setattr(events, "LONG_WAIT", long_wait)
        caplog.clear()
        drain("slow")
        drain("slow")
        assert len(caplog.records) == tries
    assert OutboxEvent.objects.get().failures == 0
