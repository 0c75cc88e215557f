import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from articles.following import lists
from articles.models import Article
from core.ids import ThingId
from posts.models import post_tag
from tests.articles.steps import write
from tests.doors import Caller, work


def feed(reader, limit=2):
    ids, after = [], None
    while True:
        page = reader.read("following", limit=limit, after=after)
        ids += [article["articleId"] for article in page["articles"]]
        if not (after := page["after"]):
            return ids


def short(writer, **choices):
    return write(writer, "A short one.", **choices)["articleId"]


def listed_for(reader, redis):
    return [post_tag(int(pk)) for pk in redis.lrange(f"following:{reader.user.pk}", 1, -1)]


def test_a_follower_gets_the_writers_articles_and_nothing_else(article, post_id, author, stranger, moderator):
    short(moderator)
    assert feed(stranger) == []
    for _ in range(2):
        stranger.api("PUT", "users/Author/follow")
    [found] = stranger.read("following")["articles"]
    assert (found["articleId"], found["url"], found["title"]) == (
        article["articleId"],
        article["url"],
        "On kettles",
    )
    assert article["url"] in stranger.page("/following/")
    assert stranger.read("users/author/follow") == {"followers": 1, "following": True}
    assert [one["username"] for one in stranger.read("me/follows")["writers"]] == ["author"]
    assert all(words in stranger.page("/u/author/") for words in ("1 follower", ">Unfollow<"))
    assert ">Unfollow<" in stranger.page("/following/writers/")
    stranger.post("/u/author/unfollow/")
    assert (feed(stranger), stranger.read("users/author/follow")["followers"]) == ([], 0)


def test_what_is_refused(author, visitor):
    author.api("PUT", "users/author/follow", expect=400)
    author.api("PUT", "users/nobody/follow", expect=404)
    visitor.api("PUT", "users/author/follow", expect=401)
    visitor.read("following", expect=401)
    author.read("following", after="nonsense", expect=400)


def test_workers_push_to_capped_lists_but_not_for_a_writer_with_many_followers(
    author, moderator, stranger, staff, settings, redis, monkeypatch
):
    settings.FAN_OUT_LIMIT = 1
    monkeypatch.setattr(lists, "CAP", 3)
    for reader, writer in ((stranger, "author"), (stranger, "moderator"), (staff, "moderator")):
        reader.api("PUT", f"users/{writer}/follow")
    feed(stranger)
    written = [short(writer) for writer in (author, moderator) * 5][::-1]
    assert (feed(stranger), listed_for(stranger, redis)) == (written, [])
    work()
    assert (feed(stranger), listed_for(stranger, redis)) == (written, written[1::2][:3])


def test_the_feed_takes_its_recent_articles_from_the_list(author, stranger, redis):
    stranger.api("PUT", "users/author/follow")
    older, newer = short(author), short(author)
    work()
    assert feed(stranger) == [newer, older]
    redis.lrem(f"following:{stranger.user.pk}", 0, ThingId.parse(older).pk)
    assert feed(stranger) == [newer]
    redis.flushdb()
    assert feed(stranger) == listed_for(stranger, redis) == [newer, older]


def test_the_feed_outlives_redis(article, stranger, redis_is_down):
    stranger.api("PUT", "users/author/follow")
    work()
    redis_is_down()
    assert feed(stranger) == [article["articleId"]]


def test_an_article_that_is_pushed_while_a_list_is_being_built_is_not_missed(author, stranger, monkeypatch):
    stranger.api("PUT", "users/author/follow")
    real, written = lists.read, []

    def overtaken(reader_id, stamp, newest):
        def then_publish(count):
            found = newest(count)
            written.append(short(author))
            work()
            return found

        return real(reader_id, stamp, then_publish)

    with monkeypatch.context() as patch:
        patch.setattr(lists, "read", overtaken)
        assert feed(stranger) == []
    assert Article.objects.get().pushed
    assert feed(stranger) == written


def test_the_feed_holds_only_what_the_reader_may_and_wants_to_see(tea, author, stranger, moderator):
    stranger.api("PUT", "users/author/follow")
    kept, nsfw, removed, shut = (
        short(author),
        short(author, nsfw=True),
        short(author),
        short(author, community="tea"),
    )
    work()
    assert feed(stranger) == [shut, removed, nsfw, kept]
    author.api("PUT", f"removals/{removed}")
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    stranger.api("PATCH", "me", {"nsfw": "hide"})
    assert feed(stranger) == [kept]
    stranger.api("PUT", "users/author/block")
    assert feed(stranger) == []


STEPS = st.tuples(
    st.sampled_from(
        ["write", "write", "write", "follow", "unfollow", "work", "read", "limit", "flush", "repeat"]
    ),
    st.integers(0, 2),
)


@pytest.mark.slow
@hypothesis_settings(max_examples=12)
@given(steps=st.lists(STEPS, min_size=15, max_size=30))
@pytest.mark.usefixtures("no_rate_limits")
def test_the_feed_is_the_same_however_it_was_made(settings, redis, monkeypatch, steps):
    monkeypatch.setattr(lists, "CAP", 3)
    reader, writers, written, followed = Caller.new(), [Caller.new() for _ in range(3)], [], set()
    for step, number in [("follow", 0), ("follow", 1), ("read", 0), *steps, ("work", 0), ("read", 1)]:
        if step == "write":
            written.insert(0, (number, short(writers[number])))
        elif step in ("follow", "unfollow"):
            reader.api(
                "PUT" if step == "follow" else "DELETE", f"users/{writers[number].user.username}/follow"
            )
            followed = followed | {number} if step == "follow" else followed - {number}
        elif step == "limit":
            settings.FAN_OUT_LIMIT = number
        elif step == "repeat":
            for writer, article in written[::-1]:
                if writer == number and writer in followed:
                    lists.push([reader.user.pk], ThingId.parse(article).pk)
        elif step == "read":
            assert feed(reader, number + 1) == [article for writer, article in written if writer in followed]
        else:
            {"work": work, "flush": redis.flushdb}[step]()
