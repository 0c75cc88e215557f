import html
import re
from datetime import timedelta
from math import log10

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from core.postgres import sql
from listings.models import Rising
from listings.ordering import progress, ranked_sets
from listings.ordering.rankings import WINDOWS
from listings.services import rerank, sweep
from posts.models import Post
from tests import formulas
from tests.doors import Caller, cache_clock, ids_of, in_threads, work
from tests.factories import CommunityFactory, PostFactory
from votes.models import Vote

pytestmark = pytest.mark.django_db

TEA, ALL, POPULAR = (f"communities/{name}/posts" for name in ("tea", "all", "popular"))
KEYS = {
    "hot": lambda p: formulas.hot(p.ups, p.downs, p.created_at),
    "new": lambda p: p.created_at,
    "top": lambda p: p.ups - p.downs,
    "controversial": lambda p: formulas.controversy(p.ups, p.downs),
}


def ago(**span):
    return timezone.now() - timedelta(**span)


votes = st.sampled_from([0, 1, 1, 2, 3, 40])
hours = st.sampled_from([0.1, 0.5, 3, 20, 30, 200, 2000, 20_000])
changes = st.tuples(st.integers(0, 30), votes, votes, st.sampled_from(["visible", "visible", "removed"]))


@pytest.mark.slow
@given(
    specs=st.lists(st.tuples(st.integers(0, 2), votes, votes, hours), min_size=6, max_size=25),
    changes=st.lists(changes, max_size=8),
    sort=st.sampled_from(["hot", "hot", "top", "top", "new", "controversial"]),
    window=st.sampled_from([*WINDOWS, "all"]),
    limit=st.integers(2, 7),
)
def test_listings_are_the_models_as_posts_change(
    author, redis, monkeypatch, specs, changes, sort, window, limit
):
    monkeypatch.setattr(ranked_sets, "CAP", 4)  # so that paging crosses from Redis to PostgreSQL
    redis.flushdb()
    now, visitor = timezone.now(), Caller()
    oldest = now - WINDOWS[window] if WINDOWS[window] and sort in {"top", "controversial"} else None

    def check():
        listed = [p for p in posts if p.status == "visible" and not (oldest and p.created_at < oldest)]
        listed.sort(key=lambda p: (KEYS[sort](p), p.pk), reverse=True)
        for name, inside in (("one", places[:1]), ("one+two+shut", places[:2]), ("all", places[:2])):
            expected = ids_of(*(p for p in listed if p.community in inside))
            assert (
                visitor.every_listed(f"communities/{name}/posts", sort=sort, t=window, limit=limit)
                == expected
            )

    with transaction.atomic():
        places = [CommunityFactory(name="one"), CommunityFactory(name="two", access="restricted")]
        places.append(CommunityFactory(name="shut", access="private"))
        posts = [
            PostFactory(
                community=places[n],
                author=author.user,
                ups=up,
                downs=down,
                created_at=now - timedelta(hours=age),
            )
            for n, up, down, age in specs
        ]
        check()
        for n, ups, downs, status in changes:
            post = posts[n % len(posts)]
            post.ups, post.downs, post.status = ups, downs, status
            post.save()
            rerank([post.pk])
        check()
        transaction.set_rollback(True)


def test_the_stored_formulas_are_the_documented_ones():
    for ups, downs in ((0, 0), (1, 0), (3, 40), (900, 100), (10**9, 10**9)):
        post = PostFactory(ups=ups, downs=downs)
        assert post.hot == pytest.approx(formulas.hot(ups, downs, post.created_at), abs=1e-9)
        assert post.controversy == pytest.approx(formulas.controversy(ups, downs))


def test_a_new_post_is_in_new_at_once_and_in_hot_after_the_workers_turn(tea, author, stranger):
    assert author.listed(TEA) == author.listed(ALL) == []
    first, second = (author.submit()["postId"] for _ in range(2))
    assert author.listed(TEA, sort="new") == [second, first]
    work()
    assert author.listed(TEA) == author.listed(ALL) == [second, first]
    stranger.vote(first, 1)
    work()
    assert author.listed(TEA) == author.listed(ALL, sort="top") == [first, second]


@pytest.mark.parametrize("cap", [1000, 30])
def test_sixty_tied_posts_each_appear_once(tea, visitor, monkeypatch, cap):
    monkeypatch.setattr(ranked_sets, "CAP", cap)
    posts = PostFactory.create_batch(60, community=tea, ups=1)
    for _ in ("cold", "warm"):
        assert visitor.every_listed(TEA, sort="top") == ids_of(*posts)[::-1]


@pytest.mark.parametrize(("path", "sort"), [(TEA, "top"), (TEA, "hot"), (POPULAR, "hot"), ("feed", "hot")])
def test_page_one_does_not_come_back_when_its_last_post_is_voted_to_the_top(tea, moderator, path, sort):
    posts = [PostFactory(community=tea, ups=100 - n) for n in range(30)]
    moderator.listed(path, sort=sort)
    first = moderator.read(path, sort=sort)
    Post.objects.filter(pk=posts[24].pk).update(ups=5000)
    rerank([posts[24].pk])
    assert moderator.listed(path, sort=sort, after=first["after"]) == ids_of(*posts[25:])


@pytest.mark.parametrize("path", ["/r/tea/", "/r/tea/new/", "/r/popular/"])
def test_next_starts_at_post_26_after_the_first_25_are_hidden(tea, visitor, moderator, path):
    posts = [PostFactory(community=tea, created_at=ago(minutes=n)) for n in range(30)]
    following = html.unescape(re.search(r'rel="next" href="([^"]+)"', visitor.page(path))[1])
    for post in posts[:25]:
        moderator.api("PUT", f"removals/{post.thing_id}", {})
    for address in (path + following, path):
        assert re.findall(r'id="(t3_\w+)"', visitor.page(address)) == ids_of(*posts[25:])


def test_a_quiet_community_keeps_its_old_posts_in_hot(tea, visitor):
    posts = [
        PostFactory(community=tea, created_at=ago(days=days), ups=ups) for days, ups in ((10, 1), (730, 90))
    ]
    assert visitor.listed(TEA) == visitor.listed(TEA) == ids_of(*posts)


def test_a_warm_listing_is_read_from_redis_and_rebuilt_after_a_flush(tea, visitor, redis):
    low, high = PostFactory(community=tea, ups=1), PostFactory(community=tea, ups=2)
    assert visitor.listed(TEA, sort="top") == ids_of(high, low)
    Post.objects.filter(pk=low.pk).update(ups=3)  # with no event, only PostgreSQL knows
    cache_clock.advance(4)
    assert visitor.listed(TEA, sort="top") == ids_of(high, low)
    redis.flushdb()
    assert visitor.listed(TEA, sort="top") == ids_of(low, high)
    assert redis.zcard(f"listing:{tea.pk}:top:day") == 3


def test_only_a_listing_that_is_read_often_gets_a_set(post_id, tea, visitor, redis, monkeypatch):
    monkeypatch.setattr(ranked_sets, "READS_A_MINUTE_TO_BUILD", 3)
    key, built = f"listing:{tea.pk}:hot:all", []
    for _ in range(4):
        cache_clock.advance(4)
        assert visitor.listed(TEA) == [post_id]
        built.append(redis.exists(key))
    assert built == [0, 0, 1, 1]
    assert 0 < redis.ttl(f"missed:{key}") <= 60


@pytest.mark.django_db(transaction=True)
def test_while_one_process_rebuilds_the_others_serve_from_postgresql(post_id, tea, redis):
    key = f"listing:{tea.pk}:hot:all"
    with transaction.atomic():
        sql.lock(key)
        assert in_threads(lambda caller: caller.listed(TEA), [Caller()]) == [[post_id]]
    assert not redis.exists(key)


def test_listings_are_served_while_redis_is_down(post_id, visitor, redis_is_down):
    redis_is_down()
    assert visitor.listed(TEA) == visitor.listed(ALL, sort="top") == visitor.listed("feed") == [post_id]


def test_changing_access_takes_posts_out_of_all_and_brings_them_back(post_id, moderator):
    for access, expected in (("public", [post_id]), ("private", []), ("restricted", [post_id])):
        moderator.api("PATCH", "communities/tea", {"access": access})
        if not expected:
            assert moderator.listed(ALL) == moderator.listed(POPULAR) == []
        work()
        assert moderator.listed(ALL) == moderator.listed(POPULAR) == expected


def test_rising_follows_the_last_hours_activity(tea, author, stranger, visitor):
    voted, discussed, stale = (author.submit()["postId"] for _ in range(3))
    assert visitor.listed(TEA, sort="rising") == []
    Post.objects.update(created_at=ago(hours=1.5))
    Post.objects.filter(pk=int(stale[3:], 36)).update(created_at=ago(hours=12.1))
    Vote.objects.update(cast_at=ago(hours=1.5))
    stranger.vote(voted, 1)
    stranger.vote(stale, 1)
    stranger.comment(discussed)
    work()
    assert visitor.listed(TEA, sort="rising") == [discussed, voted]
    assert sorted(Rising.objects.values_list("score", flat=True)) == pytest.approx(
        [2 / 2**1.5, 3 / 2**1.5], rel=0.01
    )
    Vote.objects.update(cast_at=ago(hours=1.1))
    sweep()
    cache_clock.advance(4)
    assert visitor.listed(TEA, sort="rising") == [discussed]


def test_a_sweep_after_a_long_stop_clears_the_rising_scores(post_id, tea, visitor, redis, monkeypatch):
    work()
    assert visitor.listed(TEA, sort="rising") == [post_id]
    next_week = timezone.now() + timedelta(days=8)
    monkeypatch.setattr(timezone, "now", lambda: next_week)
    sweep()
    assert not Rising.objects.exists()
    assert redis.zrange(f"listing:{tea.pk}:rising:all", 0, -1) == [b"floor"]


@pytest.mark.parametrize("path", [TEA, POPULAR, "feed"])
def test_paging_through_rising_repeats_nothing_as_its_scores_fall(tea, moderator, no_rate_limits, path):
    posts = [moderator.submit()["postId"] for _ in range(12)][::-1]
    work()
    moderator.listed(path, sort="rising")
    first = moderator.read(path, sort="rising", limit=7)
    Post.objects.update(created_at=F("created_at") - timedelta(minutes=5))
    sweep()
    assert moderator.listed(path, sort="rising", after=first["after"]) == posts[7:]


def test_the_sweep_drops_posts_that_left_a_window_and_refills_it(tea, visitor, redis, monkeypatch):
    monkeypatch.setattr(ranked_sets, "CAP", 4)
    fading = [PostFactory(community=tea, ups=50 + n, created_at=ago(days=6.999)) for n in range(4)]
    rest = [PostFactory(community=tea, ups=9 - n, created_at=ago(days=2)) for n in range(3)]
    visitor.listed(TEA, sort="top", t="week")
    Post.objects.filter(pk__in=[post.pk for post in fading]).update(
        created_at=F("created_at") - timedelta(minutes=3)
    )
    cache_clock.advance(4)
    assert visitor.listed(TEA, sort="top", t="week") == ids_of(*rest)
    sweep()
    cache_clock.advance(4)
    assert visitor.listed(TEA, sort="top", t="week") == ids_of(*rest)
    assert [int(pk) for pk in redis.zrevrange(f"listing:{tea.pk}:top:week", 0, 2)] == [
        post.pk for post in rest
    ]


def subscribed(caller, **fields):
    community = CommunityFactory(**fields)
    caller.api("PUT", f"communities/{community.name}/subscription")
    return community


def test_home_lifts_a_small_communitys_best_and_not_a_dormant_ones(author):
    large, small, dormant = (subscribed(author) for _ in range(3))
    for n in range(40):
        PostFactory(community=large, ups=9000 - 100 * n, created_at=ago(hours=1 + n / 10))
    best_of_small = PostFactory(community=small, ups=4, created_at=ago(hours=9))
    old = PostFactory(community=dormant, ups=800, created_at=ago(days=60))
    unsubscribed = PostFactory(ups=9000)
    home = author.listed("feed")
    assert str(best_of_small.thing_id) in home[:5]
    assert not {*ids_of(old, unsubscribed)} & {*home}


def test_home_follows_subscriptions_at_once(post_id, stranger):
    assert stranger.listed("feed") == []
    assert "subscribe to a community" in stranger.page("/")
    for method, expected in (("PUT", [post_id]), ("DELETE", [])):
        stranger.api(method, "communities/tea/subscription")
        assert stranger.listed("feed") == stranger.listed("feed", sort="top") == expected


def test_popular_has_no_nsfw_and_no_community_fills_it(tea, visitor):
    PostFactory.create_batch(30, community=tea, ups=1000)
    others = [PostFactory(ups=5) for _ in range(3)]
    nsfw = PostFactory(ups=5000, nsfw=True)
    assert visitor.listed(ALL)[0] == str(nsfw.thing_id)
    assert not {*ids_of(*others)} & {*visitor.listed(ALL)}
    assert visitor.listed("feed") == visitor.listed(POPULAR)
    assert {*ids_of(*others)} <= {*visitor.listed(POPULAR, limit=10)}
    for sort in ("hot", "top", "new"):
        assert str(nsfw.thing_id) not in visitor.every_listed(POPULAR, sort=sort)


@pytest.mark.slow
@given(
    specs=st.lists(st.tuples(st.integers(0, 5), votes, hours), min_size=1, max_size=30),
    limit=st.integers(1, 9),
)
def test_a_blend_begins_as_a_sort_of_every_post_would(author, redis, no_rate_limits, specs, limit):
    redis.flushdb()
    with transaction.atomic():
        places, standings = [subscribed(author) for _ in range(6)], {"feed": {}, POPULAR: {}}
        # A few seconds apart, so that no two tie.
        posts = [
            PostFactory(community=places[n], author=None, ups=ups, created_at=ago(hours=h, seconds=7 * index))
            for index, (n, ups, h) in enumerate(specs)
        ]
        for place in places:
            own = sorted((post for post in posts if post.community == place), key=KEYS["hot"], reverse=True)
            for rank, post in enumerate(own):
                standings[POPULAR][post] = KEYS["hot"](post) - 0.5 * rank
                standings["feed"][post] = standings[POPULAR][post] - log10(max(own[0].ups, 1))
        for path, standing in standings.items():
            expected = sorted(posts, key=standing.get, reverse=True)[:limit]
            assert author.listed(path, limit=limit) == ids_of(*expected)
        transaction.set_rollback(True)


@pytest.mark.slow
@given(
    specs=st.lists(st.tuples(st.integers(0, 3), votes, hours), min_size=1, max_size=30),
    limit=st.integers(2, 9),
)
def test_paging_through_a_blend_shows_each_post_once_and_each_community_in_hot_order(
    author, monkeypatch, no_rate_limits, specs, limit
):
    monkeypatch.setattr(progress, "REMEMBERED_POSTS", 10)
    with transaction.atomic():
        places = [subscribed(author) for _ in range(4)]
        posts = [
            PostFactory(community=places[n], author=None, ups=ups, created_at=ago(hours=h))
            for n, ups, h in specs
        ]
        posts.sort(key=KEYS["hot"], reverse=True)
        for path in ("feed", POPULAR):
            paged = author.every_listed(path, limit=limit)
            for place in places:
                expected = ids_of(*(post for post in posts if post.community == place))
                assert [post_id for post_id in paged if post_id in expected] == expected
        transaction.set_rollback(True)


def test_profiles_list_a_persons_own_posts_and_comments(post_id, author, stranger, visitor):
    comment_id = author.comment(post_id, "My own words")["commentId"]
    stranger.comment(post_id)
    assert visitor.listed("users/AUTHOR/posts") == [post_id]
    assert [c["commentId"] for c in visitor.read("users/author/comments")["comments"]] == [comment_id]
    assert "Oolong" in visitor.page("/u/author/")
    assert "My own words" in visitor.page("/u/author/comments/")
    visitor.page("/u/nobody/", expect=404)


def test_home_is_merged_again_only_once_a_ranking_has_moved(
    tea, author, moderator, django_assert_num_queries
):
    first, second = (author.submit()["postId"] for _ in range(2))
    work()
    assert moderator.listed("feed") == [second, first]
    work()
    with django_assert_num_queries(2):  # for the reader's own votes and, after a pause, for missed removals
        assert moderator.listed("feed") == [second, first]
    moderator.vote(first, 1)
    work()
    assert moderator.listed("feed") == [first, second]
