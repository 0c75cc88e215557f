"""Comment trees, and the stubs that lead through them."""

import random

import pytest
from praw.models import MoreComments
from prawcore import NotFound

from comments.importing import graft_comments
from comments.models import Comment
from core.ids import ThingId
from posts.models import Post
from tests.doors import work
from tests.reddit_api.steps import fresh, names


def grow(post_id, parents):
    """Comments 1, 2, … under the ones with these numbers. Returns the name of each one's parent."""
    post, dice = Post.objects.get(pk=ThingId.parse(post_id).pk), random.Random(1)
    shared = {"post": post, "community": post.community, "author": post.author, "body": "x", "body_html": "x"}
    comments = [
        Comment(pk=pk, parent_id=parent, ups=(ups := dice.randrange(9)), base_ups=ups, **shared)
        for pk, parent in enumerate(parents, 1)
    ]
    graft_comments(comments)
    return {str(one.thing_id): str(one.answers) for one in comments}


def whole_tree(post):
    assert post.comments.replace_more(limit=None) == []
    found = [(one.fullname, post.fullname) for one in post.comments]
    return found + [(reply.fullname, one.fullname) for one in post.comments.list() for reply in one.replies]


@pytest.mark.slow
def test_replace_more_gives_each_of_5000_comments_once_under_its_parent(reader, post_id):
    dice = random.Random(8)
    parents = [None] * 1000 + [1000 + n for n in range(120)] + [7] * 700  # wide, deep, and wide below
    parents += [dice.choice([dice.randint(1, 60), dice.randint(1, n), n]) for n in range(len(parents), 5000)]
    expected = grow(post_id, parents)
    found = whole_tree(reader.submission(post_id[3:]))
    assert len(found) == len(expected) == 5000
    assert dict(found) == expected


@pytest.mark.parametrize(("sort", "key"), [("top", "score"), ("new", "created"), ("confidence", "score")])
def test_what_is_left_out_follows_in_order_though_votes_come_between(reader, post_id, sort, key):
    expected = grow(post_id, [None] * 450)
    post = reader.submission(post_id[3:])
    post.comment_sort, post.comment_limit = sort, 20
    *shown, stub = post.comments
    assert (len(shown), stub.count, len(stub.children), stub.parent_id) == (20, 430, 430, post_id)
    before = {
        str(one.thing_id): (one.score if key == "score" else 0, one.pk) for one in Comment.objects.all()
    }
    Comment.objects.filter(pk=int(stub.children[-1], 36)).update(ups=500)
    assert [name for name, _parent in whole_tree(post)] == sorted(expected, key=before.get, reverse=True)


def test_a_deep_chain_is_continued_and_refreshed(reader, post_id):
    grow(post_id, [None, *range(1, 30)])
    flat = reader.submission(post_id[3:]).comments.list()
    assert [type(one) is MoreComments for one in flat] == [False] * 10 + [True]
    assert (flat[-1].count, flat[-1].children, flat[-1].name, flat[-1].parent_id) == (0, [], "t1__", "t1_a")

    deep = reader.comment("k").refresh()
    assert (deep.depth, names(deep.replies), deep.parent().parent().id) == (19, ["t1_l"], "i")
    assert reader.comment(url="http://127.0.0.1" + deep.permalink).body == "x"


def test_placeholders_keep_their_replies_and_moderators_see_through_them(
    reader, mod, writer, author, stranger, moderator, post_id
):
    deleted, removed, leaf = (author.comment(post_id, f"secret {n}")["commentId"] for n in range(3))
    replies = [stranger.comment(post_id, "Reply", parent)["commentId"] for parent in (deleted, removed)]
    author.api("DELETE", f"comments/{deleted}")
    for thing_id in (removed, leaf):
        moderator.api("PUT", f"removals/{thing_id}")

    def seen(reddit):
        post = reddit.submission(post_id[3:])
        post.comment_sort, post.comment_limit = "old", 1
        whole_tree(post)
        return [(one.body, one.author and one.author.name, names(one.replies)) for one in post.comments]

    assert seen(reader) == [("[deleted]", None, replies[:1]), ("[removed]", None, replies[1:])]
    assert (
        seen(mod)[1:] == seen(writer)[1:] == [("secret 1", "author", replies[1:]), ("secret 2", "author", [])]
    )
    assert reader.post("api/morechildren", data={"link_id": post_id, "children": f"{leaf[3:]},?,zz"}) == []


def test_a_comment_is_not_reached_through_another_post(reader, moderator, post_id):
    moderator.api("POST", "communities", {"name": "shut", "access": "private"})
    secret = moderator.comment(moderator.submit("shut")["postId"])["commentId"][3:]
    assert reader.post("api/morechildren", data={"link_id": post_id, "children": secret}) == []
    with pytest.raises(NotFound):
        reader.get(f"comments/{post_id[3:]}/_/{secret}")


def test_a_pinned_comment_leads_and_comes_once(mod, reader, post_id):
    expected = grow(post_id, [None] * 30)
    notice = mod.submission(post_id[3:]).reply("Read the rules")
    notice.mod.distinguish(sticky=True)
    answer = fresh(reader, notice).reply("I did")
    post = reader.submission(post_id[3:])
    post.comment_limit = 5
    assert (post.comments[0].id, post.comments[0].stickied) == (notice.id, True)
    expected |= {notice.fullname: post_id, answer.fullname: notice.fullname}
    assert sorted(whole_tree(post)) == sorted(expected.items())


def test_a_contest_shuffles_the_top_and_hides_scores_from_all_but_moderators(mod, reader, writer, post_id):
    expected = grow(post_id, [None] * 260 + [1, 1, 261])
    mod.submission(post_id[3:]).mod.contest_mode()
    reader.comment("1").upvote()
    work()
    posts = [reddit.submission(post_id[3:]) for reddit in (reader, writer, mod)]
    for post in posts:
        post.comment_limit, post.comment_sort = 30, "top"
        assert sorted(whole_tree(post)) == sorted(expected.items())
    assert len({tuple(names(post.comments)) for post in posts}) == 3
    assert {(one.score, one.score_hidden) for one in posts[0].comments.list()} == {(1, True)}
    scores = [one.score for one in posts[2].comments]
    assert (scores[0] > 1, scores) == (True, sorted(scores, reverse=True))
    mod.submission(post_id[3:]).mod.contest_mode(state=False)
    assert (fresh(reader, post_id).contest_mode, fresh(reader, "t1_1").score_hidden) == (False, False)
