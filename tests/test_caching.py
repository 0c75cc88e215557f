"""What is kept, for how long, and that nothing outlives the write that ends it."""

import threading
from contextlib import contextmanager

import pytest
from django.apps import apps
from django.conf import settings as site_settings

from accounts.tokens import issue_token
from comments.threads import selectors as thread
from communities.roles import appoint_moderator
from core.caches import caching, invalidation, process_memory
from core.events import drain
from posts.models import Post
from tests.doors import Caller, cache_clock, flatten, in_threads, work
from tests.factories import CommentFactory, PostFactory

pytestmark = pytest.mark.django_db


def bodies(caller, post_id):
    return [comment["body"] for comment in flatten(caller.read(f"posts/{post_id}/comments")["tree"])]


@pytest.fixture
def builds(monkeypatch):
    """Counts the threads that are built. `meanwhile` runs once, after a build has read its rows."""

    class Builds:
        count, meanwhile = 0, None

    def build_tree(*args, real=thread.build_tree):
        Builds.count += 1
        tree, (act, Builds.meanwhile) = real(*args), (Builds.meanwhile, None)
        if act:
            act()
        return tree

    monkeypatch.setattr(thread, "build_tree", build_tree)
    return Builds


@pytest.fixture
def rude(post_id, author):
    return author.comment(post_id, "rude")["commentId"]


def test_readers_share_one_build_until_it_is_stale(rude, post_id, visitor, stranger, author, builds):
    for caller in (visitor, stranger, visitor):
        assert bodies(caller, post_id) == ["rude"]
    assert builds.count == 1
    cache_clock.advance(thread.THREADS.seconds)
    assert bodies(stranger, post_id) == bodies(visitor, post_id)
    assert builds.count == 2


def test_while_one_reader_rebuilds_the_others_get_the_stale_copy(tea, visitor, stranger, builds):
    post = CommentFactory(post=PostFactory(community=tea), body="first").post
    assert bodies(visitor, post.thing_id) == ["first"]
    CommentFactory(post=post, body="second")
    cache_clock.advance(thread.THREADS.seconds)
    seen = []
    builds.meanwhile = lambda: seen.append(bodies(stranger, post.thing_id))
    assert bodies(visitor, post.thing_id) == ["second", "first"]
    assert (seen, builds.count) == ([["first"]], 2)


@pytest.mark.django_db(transaction=True)
def test_a_crowd_at_a_cold_thread_waits_for_one_build(rude, post_id, builds, monkeypatch):
    monkeypatch.setattr(caching, "PATIENCE", 120)
    asked, claim, everyone_has_asked = set(), caching._claim, threading.Event()

    def counted_claim(slot, tag):
        generation = claim(slot, tag)
        if slot.startswith("thread"):
            asked.add(threading.get_ident())
        if len(asked) == 8:
            everyone_has_asked.set()
        return generation

    monkeypatch.setattr(caching, "_claim", counted_claim)
    builds.meanwhile = lambda: everyone_has_asked.wait(120)
    assert in_threads(lambda _: bodies(Caller(), post_id), range(8)) == [["rude"]] * 8
    assert builds.count == 1


def test_a_reader_who_just_misses_a_build_does_not_repeat_it(
    rude, post_id, visitor, stranger, builds, monkeypatch
):
    claim = caching._claim

    def overtaken_claim(slot, tag):
        if slot.startswith("thread"):
            monkeypatch.setattr(caching, "_claim", claim)
            bodies(stranger, post_id)
        return claim(slot, tag)

    monkeypatch.setattr(caching, "_claim", overtaken_claim)
    assert (bodies(visitor, post_id), builds.count) == (["rude"], 1)


def test_a_build_that_a_removal_overtakes_is_never_served(rude, post_id, visitor, moderator, builds):
    builds.meanwhile = lambda: moderator.api("PUT", f"removals/{rude}")
    assert bodies(visitor, post_id) == ["rude"]
    assert bodies(visitor, post_id) == []


def test_what_a_removal_has_ended_does_not_stand_in_during_a_rebuild(
    rude, post_id, visitor, moderator, builds, monkeypatch
):
    monkeypatch.setattr(caching, "PATIENCE", 0)
    assert bodies(visitor, post_id) == bodies(visitor, post_id) == ["rude"]
    moderator.api("PUT", f"removals/{rude}")
    seen = []
    builds.meanwhile = lambda: seen.append(bodies(Caller(), post_id))
    assert [bodies(visitor, post_id), *seen] == [[], []]


def test_a_failed_build_lets_the_next_reader_try(rude, post_id, visitor, builds, redis):
    builds.meanwhile = lambda: 1 / 0
    with pytest.raises(ZeroDivisionError):
        bodies(visitor, post_id)
    assert not redis.keys("building:*")
    assert bodies(visitor, post_id) == ["rude"]


@contextmanager
def in_another_process():
    """This process learns nothing of what happens inside, except through Redis."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(caching, "memory", process_memory.ProcessMemory())
        yield


@pytest.mark.parametrize("then", ["nothing", "the log overflows", "Redis is flushed"])
def test_a_process_drops_its_own_copy_when_another_ends_it(rude, post_id, visitor, moderator, redis, then):
    assert bodies(visitor, post_id) == bodies(visitor, post_id) == ["rude"]
    redis.delete(*redis.keys("thread:*"))
    CommentFactory(post=Post.objects.get(), body="unannounced")
    assert bodies(visitor, post_id) == ["rude"], "it is served from this process's memory"
    with in_another_process():
        moderator.api("PUT", f"removals/{rude}")
        if then == "the log overflows":
            for number in range(invalidation.LOG_LENGTH):
                invalidation.expire(f"other:{number}")
        elif then == "Redis is flushed":
            redis.flushdb()
    assert bodies(visitor, post_id) == ["unannounced"]


def test_a_process_keeps_no_more_than_its_capacity(tea, visitor, monkeypatch):
    monkeypatch.setattr(process_memory, "CAPACITY", 20_000)
    for post in PostFactory.create_batch(12, community=tea, body="long " * 500):
        for _ in range(2):
            assert visitor.read(f"posts/{post.thing_id}")["title"] == post.title
        held = [pair for slots in caching.memory.by_tag.values() for pair in slots.items()]
        taken = sum(process_memory.OVERHEAD + len(slot) + len(entry.raw) for slot, entry in held)
        assert 0 < taken == caching.memory.size <= 20_000


def test_wrong_tokens_count_for_what_they_take_up(visitor, monkeypatch):
    monkeypatch.setattr(process_memory, "CAPACITY", 20_000)
    for number in range(120):
        visitor.api("GET", "me", expect=401, headers={"Authorization": f"Bearer wrong{number // 2}"})
    assert 0 < len(caching.memory.by_tag) < 30


def test_a_value_is_not_kept_if_another_thread_saw_its_tag_end():
    memory = process_memory.ProcessMemory()
    mark = memory.catch_up()
    invalidation.expire("tag")
    memory.catch_up()
    memory.keep("tag", "slot", b"read before the end", mark)
    assert memory.find("tag", "slot") is None


@pytest.mark.parametrize("changed", ["models.py", "drafts/selectors.py"])
def test_a_change_anywhere_in_an_app_makes_another_release(changed, tmp_path, monkeypatch):
    monkeypatch.setattr(apps.get_app_config("articles"), "path", str(tmp_path))
    (tmp_path / "drafts").mkdir()
    names = set()
    for code in ("one", "one", "two"):
        (tmp_path / changed).write_text(code)
        names.add(caching.release.__wrapped__())
    assert len(names) == 2


def test_a_release_reads_none_of_anothers_values(rude, post_id, visitor, builds, monkeypatch):
    for release, built in (("one", 1), ("one", 1), ("two", 2)):
        monkeypatch.setattr(caching, "release", lambda name=release: name)
        assert (bodies(visitor, post_id), builds.count) == (["rude"], built)


def test_a_new_moderator_is_in_the_sidebar_at_once(tea, staff, stranger, visitor):
    assert "u/stranger" not in visitor.page("/r/tea/")
    appoint_moderator(actor=staff.user, name="tea", username="stranger")
    assert "u/stranger" in visitor.page("/r/tea/")


def test_the_tally_ends_a_viewers_karma(post_id, author, stranger):
    work()  # or an earlier event would end it
    stranger.vote(post_id, 1)
    assert "0 karma" in author.page("/")
    work()
    assert "1 karma" in author.page("/")


@pytest.mark.parametrize("cookie", ['"a\\000aaaaaaaaaaaa"', "a" * 4000, "short"])
def test_a_mangled_session_cookie_is_a_visitor(visitor, cookie):
    assert "Sign up" in visitor.page("/", headers={"Cookie": f"sessionid={cookie}"})


def test_a_removal_that_redis_missed_is_repeated_when_it_is_back(
    rude, post_id, visitor, moderator, settings, redis_is_down
):
    assert bodies(visitor, post_id) == bodies(visitor, post_id) == ["rude"]
    up = settings.CACHES
    redis_is_down()
    moderator.api("PUT", f"removals/{rude}")
    assert bodies(visitor, post_id) == []
    drain("fast")
    settings.CACHES, caching.breaker.resting_until = up, 0
    drain("fast")
    assert bodies(visitor, post_id) == []


def test_a_session_ends_for_every_holder_of_its_cookie(author):
    thief = Caller()
    thief.cookies[site_settings.SESSION_COOKIE_NAME] = author.session.session_key
    assert thief.read("me") == thief.read("me") == author.read("me")
    with in_another_process():
        author.post("/accounts/logout/")
    thief.read("me", expect=401)


@pytest.mark.parametrize("how", ["revoked", "deactivated"])
def test_a_token_stops_working_at_once(author, how):
    token, secret = issue_token(actor=author.user)
    bot = Caller(headers={"Authorization": f"Bearer {secret}"})
    assert bot.read("me") == bot.read("me")
    with in_another_process():
        if how == "revoked":
            author.api("DELETE", f"me/tokens/{token.pk}")
        else:
            author.user.is_active = False
            author.user.save()
    bot.read("me", expect=401)


def test_redis_holds_nothing_to_log_in_with(author, redis):
    secret = issue_token(actor=author.user)[1]
    for caller in (author, Caller(headers={"Authorization": f"Bearer {secret}"})):
        caller.read("me")
    held = b" ".join(key + redis.get(key) for key in redis.scan_iter() if redis.type(key) == b"string")
    assert b"author" in held
    for word in (secret, author.session.session_key, author.user.password):
        assert word.encode() not in held
