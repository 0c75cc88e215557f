"""Listings, their cursors, and search."""

from datetime import timedelta

import pytest
from django.utils import timezone
from prawcore import Forbidden, Redirect

from core.caches.invalidation import invalidate
from posts.models import Post, post_tag
from search.rebuilding import begin_if_outdated
from tests.doors import ids_of, work
from tests.factories import CommentFactory, CommunityFactory, PostFactory
from tests.reddit_api.steps import names, news

SORTS = ["hot", "new", "top", "controversial"]


@pytest.fixture
def many(tea, author):
    """Equal in every way, and so in the order of their ids."""
    same = {"community": tea, "author": author.user, "created_at": timezone.now(), "ups": 3, "downs": 1}
    return ids_of(*PostFactory.create_batch(230, **same))[::-1]


def page(reddit, path, **params):
    found = reddit.get(path, params=params)
    return names(found), found.after


@pytest.mark.slow
def test_every_sort_gives_each_post_once_across_pages(reader, many):
    reader.subreddit("tea").subscribe()
    for place in (reader.subreddit("tea"), reader.subreddit("all"), reader.front, reader.redditor("author")):
        for sort in SORTS:
            assert names(getattr(place, sort)(limit=None)) == many, (place, sort)
    assert names(reader.front.best(limit=3)) == names(reader.subreddit("popular").hot(limit=3)) == many[:3]


@pytest.mark.parametrize("path", ["r/tea/new", "r/tea/top", "user/author/submitted"])
def test_a_cursor_is_any_posts_name(reader, many, path):
    assert page(reader, path, limit=1024) == (many[:100], many[99])
    assert page(reader, path, after=many[150], limit=5) == (many[151:156], many[155])
    assert page(reader, path, after=many[225]) == (many[226:], None)
    assert page(reader, path, before=many[150], limit=5) == (many[145:150], None)
    assert page(reader, path, before=many[0]) == page(reader, path, before="t3_zzzz") == ([], None)
    assert page(reader, path, before="None", after="?", limit=2) == (many[:2], many[1])


@pytest.mark.parametrize("path", ["r/tea/top", "user/author/submitted?sort=top"])
def test_a_page_does_not_come_back_when_its_last_post_rises(reader, many, path):
    _first, after = page(reader, path, limit=10)
    Post.objects.filter(pk=int(after[3:], 36)).update(ups=1000)
    invalidate(post_tag(int(after[3:], 36)))
    assert page(reader, path, after=after, limit=10)[0] == many[10:20]


def test_paging_goes_on_without_redis(reader, many, redis_is_down):
    reader.user.me()
    redis_is_down()
    for sort in ("top", "new"):
        assert names(getattr(reader.subreddit("tea"), sort)(limit=None)) == many


def test_windows_rising_and_several_communities(reader, mod, author, stranger, tea):
    old = PostFactory(community=tea, author=author.user, ups=9, created_at=timezone.now() - timedelta(days=3))
    elsewhere = PostFactory(community=CommunityFactory(name="coffee"), ups=5)
    recent = author.submit()["postId"]
    stranger.vote(recent, 1)
    work()
    assert names(reader.subreddit("tea").top(time_filter="day")) == [recent]
    assert names(reader.redditor("author").top(time_filter="day")) == [recent]
    assert names(reader.subreddit("Tea+coffee").top()) == [*ids_of(old, elsewhere), recent]
    assert names(mod.subreddit("mod").new()) == [recent, *ids_of(old)]
    assert names(reader.subreddit("tea").rising()) == names(reader.subreddit("all").rising()) == [recent]
    reader.subreddit("tea").subscribe()
    assert names(reader.front.rising()) == [recent]


def test_profiles_mix_posts_and_comments(reader, author, post_id):
    comment_id, profile = author.comment(post_id)["commentId"], reader.redditor("AUTHOR")
    assert names(profile.new()) == names(profile.overview.new()) == [comment_id, post_id]
    assert (names(profile.comments.new()), names(profile.submissions.hot())) == ([comment_id], [post_id])


def test_unknown_and_private_communities(reader, moderator):
    moderator.api("POST", "communities", {"name": "shut", "access": "private"})
    moderator.comment(moderator.submit("shut")["postId"])
    with pytest.raises(Redirect) as redirect:
        list(reader.subreddit("nowhere").new())
    assert redirect.value.path == "/subreddits/search"
    for listing in ("new", "hot", "comments"):
        with pytest.raises(Forbidden):
            list(getattr(reader.subreddit("shut"), listing)())
        assert list(getattr(reader.subreddit("all"), listing)()) == []


def test_a_stream_misses_nothing_in_a_burst_or_after_a_removal(reader, moderator, tea):
    post = PostFactory(community=tea)
    first = ids_of(CommentFactory(post=post))
    stream = reader.subreddit("tea").stream.comments(pause_after=-1)
    assert names(news(stream)) == first
    moderator.api("PUT", f"removals/{first[0]}")
    burst = ids_of(
        *CommentFactory.create_batch(250, post=post, author=post.author, created_at=timezone.now())
    )
    assert [name for _ in range(5) for name in names(news(stream))] == burst


def test_a_stream_of_posts_is_not_held_up_by_an_archive_with_higher_ids(reader, author, tea):
    PostFactory(pk=36**11, community=tea, created_at=timezone.now() - timedelta(days=9))
    stream = reader.subreddit("all").stream.submissions(pause_after=-1, skip_existing=True)
    assert news(stream) == []
    written = author.submit()["postId"]
    assert names(news(stream)) == [written]


def test_the_comments_under_a_post_that_was_not_let_through_are_not_listed(reader, moderator, author, tea):
    rule = "title: cheap\naction: filter\ncomment: 'About {{title}}'"
    moderator.api("PUT", "communities/tea/automod", {"config": rule})
    held = author.submit(title="cheap pills")["postId"]
    assert moderator.read(f"posts/{held}/comments")["tree"]
    assert list(reader.subreddit("tea").comments()) == []


def test_search(reader, author, stranger, moderator):
    begin_if_outdated()
    stranger.api("POST", "communities", {"name": "coffee", "title": "Dark roast"})
    flair_id = moderator.api("POST", "communities/tea/flair", {"text": "Review"})["flairId"]
    liked, discussed = (
        author.submit(title="Green oolong", flairId=flair_id),
        author.submit(title="Dark oolong"),
    )
    liked, discussed, elsewhere = (
        liked["postId"],
        discussed["postId"],
        author.submit("coffee", title="Oolong")["postId"],
    )
    stranger.vote(liked, 1), stranger.comment(discussed)
    work()
    tea = reader.subreddit("tea")
    for sort in ("top", "hot"):
        assert names(tea.search("oolong", sort=sort)) == [liked, discussed]
    for sort in ("new", "comments"):
        assert names(tea.search("oolong", sort=sort, params={"limit": 1})) == [discussed, liked]
    assert page(reader, "search", q="oolong", sort="new", after=elsewhere, limit=1) == (
        [discussed],
        discussed,
    )
    assert len(names(reader.subreddit("all").search("oolong", time_filter="hour"))) == 3
    assert (
        names(tea.search('flair_name:"Review"')) == names(tea.search("title:oolong AND NOT dark")) == [liked]
    )
    assert [str(one) for one in reader.subreddits.search("roast")] == ["coffee"]
    assert [one.body for one in reader.get("search", params={"type": "comments", "author": "stranger"})] == [
        "A comment"
    ]
