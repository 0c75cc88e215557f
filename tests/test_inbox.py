import re

import pytest
from django.utils import timezone

from core import events
from core.caches.invalidation import Invalidated
from core.events import drain, publish
from core.models import OutboxEvent
from tests.doors import Caller, in_threads, work
from tests.factories import PASSWORD, CommentFactory, PostFactory, UserFactory

pytestmark = pytest.mark.django_db


@pytest.fixture
def reply(post_id, stranger, author):
    """The stranger's comment on the author's post, delivered, with the author's badge in the cache."""
    comment = stranger.comment(post_id, "Too hot, yes")
    work()
    assert author.notices() == [("reply", "stranger", "Too hot, yes")]
    return comment["commentId"]


def test_a_reply_reaches_only_the_person_who_was_answered(post_id, reply, author, stranger, moderator):
    answer = moderator.comment(post_id, "Not for *oolong*", reply)
    author.comment(post_id, "Talking to myself")
    work()
    assert (len(author.notices()), moderator.notices()) == (1, [])
    [notice] = stranger.read("inbox")["items"]
    assert notice == {
        **{name: notice[name] for name in ("noticeId", "createdAt")},
        "type": "reply",
        "author": "moderator",
        "read": False,
        "subject": None,
        "award": None,
        "conversationId": None,
        "body": "Not for *oolong*",
        "bodyHtml": "<p>Not for <em>oolong</em></p>",
        "thingId": answer["commentId"],
        "parentId": reply,
        "postId": post_id,
        "community": "tea",
        "title": "Oolong at 90 degrees",
        "permalink": f"{answer['permalink']}?context=3#{answer['commentId']}",
    }
    assert "moderator replied to your comment" in stranger.page("/inbox/")
    assert "stranger replied to your post" in author.page("/inbox/")


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        *(
            (text, True)
            for text in ("u/Mira", "Ask /u/MIRA.", "**u/mira**'s tea", "u/mira u/mira", "(u/mira/)")
        ),
        *((text, True) for text in ("[u/mira](/u/mira)", "谢谢u/mira的茶", "u/miraさん")),
        *((text, False) for text in ("u/miraé", "10 U/mira")),
        *((text, False) for text in ("`u/mira`", "    u/mira", "```\nu/mira\n```", "menu/mira", "u/miranda")),
        *((text, False) for text in ("https://example.org/u/mira", "[her](/u/mira)", "u/mira/posts")),
        ("[u/other](/u/mira)", False),
    ],
)
def test_a_mention_is_what_the_parser_makes_a_link_of(tea, author, text, is_told):
    mira = Caller.new(username="Mira")
    author.comment(author.submit(body=text)["postId"], text)
    work()
    assert mira.notices() == [("mention", "author", text)] * 2 * is_told


def test_a_reply_that_also_mentions_is_one_notice(post_id, author, stranger):
    comment = stranger.comment(post_id, "Thanks u/author, from u/stranger")["commentId"]
    work()
    stranger.api("PUT", f"comments/{comment}", {"body": "Thanks again u/author"})
    work()
    assert (author.notices(), stranger.notices()) == ([("reply", "stranger", "Thanks again u/author")], [])


def test_an_item_calls_three_people_at_most_however_it_is_edited(post_id, stranger):
    people = [Caller.new(username=f"tea{number}") for number in range(6)]
    comment = stranger.comment(post_id, "u/nobody u/author u/tea0 u/tea1")["commentId"]
    work()
    assert [len(person.notices()) for person in people] == [1, 1, 0, 0, 0, 0]
    for body in ("u/tea2 u/tea3 u/tea0", "u/tea4 u/tea5"):
        stranger.api("PUT", f"comments/{comment}", {"body": body})
        work()
    assert [len(person.notices()) for person in people] == [1, 1, 1, 0, 0, 0]
    stranger.submit(body="u/tea5 u/tea4 u/tea3 u/tea2")
    work()
    assert [len(person.notices()) for person in people] == [1, 1, 1, 1, 1, 1]


def test_each_award_is_told_without_its_giver(first_awards, post_id, author, stranger, staff):
    staff.api("POST", "users/stranger/coins", {"coins": 5000})
    award = stranger.read("awards")["awards"][0]
    for _ in range(2):
        stranger.api("POST", f"awards/{post_id}", {"award": award["slug"]})
    work()
    assert author.notices() == [("award", None, "Too hot?")] * 2
    assert author.read("inbox")["items"][0]["award"] == {
        name: award[name] for name in ("slug", "name", "icon")
    }
    page = author.page("/inbox/")
    assert f"Your post received an award: {award['name']}" in page
    assert "stranger" not in page


def test_a_block_does_not_give_away_who_gave_an_award(first_awards, post_id, author, stranger, staff):
    staff.api("POST", "users/stranger/coins", {"coins": 5000})
    author.api("PUT", "users/stranger/block")
    stranger.api("POST", f"awards/{post_id}", {"award": stranger.read("awards")["awards"][0]["slug"]})
    work()
    assert author.notices() == [("award", None, "Too hot?")]


@pytest.mark.parametrize("fate", ["deleted", "removed", "blocked", "closed"])
def test_the_badge_and_the_inbox_lose_a_notice_together_and_at_once(reply, author, stranger, moderator, fate):
    caller, method, path, body = {
        "deleted": (stranger, "DELETE", f"comments/{reply}", None),
        "removed": (moderator, "PUT", f"removals/{reply}", None),
        "blocked": (author, "PUT", "users/stranger/block", None),
        "closed": (moderator, "PATCH", "communities/tea", {"access": "private"}),
    }[fate]
    caller.api(method, path, body)
    assert author.notices() == []


def test_a_notice_returns_once_with_its_comment_or_its_readers_access(reply, author, moderator):
    moderator.api("PUT", f"removals/{reply}")
    assert author.notices() == []
    moderator.api("DELETE", f"removals/{reply}")
    assert len(author.notices()) == 1
    work()
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    for method, count in (("PUT", 1), ("DELETE", 0)):
        moderator.api(method, "communities/tea/members/author")
        assert len(author.notices()) == count


def test_a_mention_goes_with_its_post(tea, author, moderator):
    post = author.submit(body="u/moderator")["postId"]
    work()
    assert len(moderator.notices()) == 1
    moderator.api("PUT", f"removals/{post}")
    assert moderator.notices() == []


def test_nobody_is_told_later_of_what_was_not_theirs_to_see(post_id, author, stranger, moderator):
    moderator.api("POST", "communities", {"name": "cellar", "access": "private"})
    moderator.api("PUT", "communities/cellar/members/author")
    moderator.submit("cellar", body="u/stranger and u/author")
    author.api("PUT", "users/stranger/block")
    stranger.comment(post_id, "While blocked")
    work()
    author.api("DELETE", "users/stranger/block")
    moderator.api("PUT", "communities/cellar/members/stranger")
    assert (stranger.notices(), author.notices()) == (
        [],
        [("mention", "moderator", "u/stranger and u/author")],
    )


def test_a_moderators_answer_to_a_removed_post_reaches_its_author(post_id, author, moderator):
    moderator.api("PUT", f"removals/{post_id}")
    moderator.comment(post_id, "Removed under rule 2")
    work()
    assert author.notices() == [
        ("reply", "moderator", "Removed under rule 2"),
        ("moderation", None, "The moderators gave no reason."),
    ]


def test_what_was_imported_tells_nobody_even_when_it_is_restored(tea, author, moderator):
    imported = UserFactory(username="reddit:old", is_imported=True)
    mention = {"author": imported, "body": "u/author", "body_html": '<a href="/u/author">u/author</a>'}
    post = PostFactory(community=tea, **mention)
    for thing in (post, CommentFactory(post=PostFactory(community=tea, author=author.user), **mention)):
        for method in ("PUT", "DELETE"):
            moderator.api(method, f"removals/{thing.thing_id}")
    work()
    assert author.notices() == []


def test_muting_stops_the_replies_to_one_thing_and_not_mentions(post_id, author, stranger):
    own = author.comment(post_id)["commentId"]
    stranger.api("PUT", f"mutes/{post_id}", expect=403)
    author.api("PUT", f"mutes/{post_id}")
    assert [author.read(path)["repliesMuted"] for path in (f"posts/{post_id}", f"comments/{own}")] == [
        True,
        False,
    ]
    assert not stranger.read(f"posts/{post_id}")["repliesMuted"]
    for body, parent in (("Muted", None), ("Look, u/author", None), ("Heard", own)):
        stranger.comment(post_id, body, parent)
    work()
    assert set(author.notices()) == {
        ("mention", "stranger", "Look, u/author"),
        ("reply", "stranger", "Heard"),
    }
    assert f"/things/{own}/mute/" in author.page("/inbox/")
    assert "Unmute replies" in author.post(f"/things/{own}/mute/", headers={"X-Fragment": "1"}).text
    author.post(f"/things/{post_id}/unmute/")
    assert f"/things/{own}/unmute/" in author.page("/inbox/")
    for body, parent in (("Heard again", None), ("Muted", own)):
        stranger.comment(post_id, body, parent)
    work()
    assert author.notices(limit=1) == [("reply", "stranger", "Heard again")]


def test_filters_pages_and_marks(post_id, reply, author, stranger):
    stranger.submit(body="u/author")
    work()
    stranger.write_to("author")
    message, mention, first = (item["noticeId"] for item in author.read("inbox")["items"])

    def types(**query):
        return [kind for kind, _, _ in author.notices(**query)]

    assert (types(type=" Mentions "), types(type="reply")) == (["mention"], ["reply"])
    assert types(after=author.read("inbox", limit=2)["after"]) == ["reply"]
    assert "Use one of" in author.read("inbox", type="gossip", expect=400)["errors"]["type"][0]
    stranger.api("PUT", f"inbox/{first}/read", expect=404)
    author.api("PUT", f"inbox/{'9' * 30}/read", expect=404)
    author.api("PUT", f"inbox/{first}/read")
    assert types(unread="true") == ["message", "mention"]
    author.api("DELETE", f"inbox/{first}/read")
    author.api("PUT", "inbox/read", {"upTo": mention})
    assert types(unread=1) == ["message"]
    assert author.post(f"/inbox/{first}/unread/").url == f"/inbox/#notice-{first}"
    author.post(f"/inbox/read/?upTo={message}&type=message")
    stranger.api("PUT", "inbox/read")
    assert types(unread=1) == ["reply"]
    author.api("PUT", "inbox/read")
    assert "Nothing unread" in author.page("/inbox/?unread=1")


def test_marking_all_as_read_on_a_later_page_marks_the_first_too(post_id, author, stranger):
    for number in range(3):
        stranger.comment(post_id, f"Number {number}")
    work()
    assert "Mark all as read" not in author.page("/inbox/?type=award")
    page = author.page(f"/inbox/?after={author.read('inbox', limit=2)['after']}")
    author.post(re.search(r'formaction="([^"]+)">Mark all as read', page)[1])
    assert author.notices(unread=1) == []


def test_a_visitor_has_no_inbox(visitor):
    visitor.read("inbox", expect=401)
    assert visitor.get("/inbox/").url == "/accounts/login/?next=/inbox/"


def test_the_inbox_and_its_badge_work_without_redis(reply, author, redis_is_down):
    redis_is_down()
    author.api("PUT", "inbox/read")
    assert (len(author.notices()), author.notices(unread=1)) == (1, [])


def test_a_reply_outlives_its_authors_name(reply, author, stranger):
    stranger.api("DELETE", "me", {"password": PASSWORD})
    assert author.notices() == [("reply", None, "Too hot, yes")]
    assert "A deleted account replied to your post" in author.page("/inbox/")


@pytest.mark.django_db(transaction=True)
def test_stopped_workers_catch_up_with_none_lost_or_doubled(
    post_id, author, stranger, no_rate_limits, settings
):
    settings.EVENT_CONSUMERS = {
        **settings.EVENT_CONSUMERS,
        "inbox": settings.EVENT_CONSUMERS["inbox"] | {"batch": 7},
    }
    bodies = [f"Number {number}" for number in range(30)]
    for body in bodies:
        stranger.comment(post_id, body)
    repeats = OutboxEvent.objects.filter(consumer="inbox").values("consumer", "name", "payload")
    OutboxEvent.objects.bulk_create([OutboxEvent(**row) for row in repeats])
    assert author.notices() == []
    in_threads(lambda _: [drain("fast") for _ in range(4)], range(3))
    work()
    assert sorted(body for _, _, body in author.notices(limit=100)) == sorted(bodies)


def test_notices_wait_while_scores_and_listings_are_behind(post_id, author, stranger, monkeypatch):
    work()
    monkeypatch.setattr(events, "LONG_BACKLOG", 5)
    stranger.comment(post_id)
    for _ in range(events.BATCH_SIZE + 6):
        publish(Invalidated(["site"]))
    assert drain("fast")
    assert author.notices() == []
    assert OutboxEvent.objects.filter(consumer="inbox", failures=0, due_at__lte=timezone.now()).count() == 1
    drain("fast")
    assert len(author.notices()) == 1


def test_notices_wait_neither_for_each_other_nor_for_the_slow_worker(post_id, author, stranger, monkeypatch):
    monkeypatch.setattr(events, "LONG_BACKLOG", 2)
    for number in range(5):
        stranger.comment(post_id, f"Number {number}")
    drain("fast")
    assert len(author.notices()) == 5


def test_what_a_block_held_back_does_not_arrive_when_that_account_goes(reply, author, stranger):
    stranger.write_to("author", "Unwanted")
    author.api("PUT", "users/stranger/block")
    stranger.api("DELETE", "me", {"password": PASSWORD})
    author.api("PATCH", "me", {"about": "So that my blocks are read again"})
    assert author.notices() == []
