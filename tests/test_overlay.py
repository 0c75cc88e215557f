"""What is a reader's own shows at once, over a thread that everyone shares."""

import re

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from comments.threads.tree import DEFAULT_LIMIT
from communities.models import Access, Community
from communities.standing import standing_of
from posts.content import Status
from posts.models import Post
from posts.visibility import is_whole, whole_for
from tests.doors import Caller, flatten, work
from tests.factories import CommentFactory, CommunityFactory, PostFactory

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_rate_limits")]

MARKS = re.compile(
    r'<article class="comment[^>]*id="(\w+)".*?data-js-votes="(-?\d)".*?"score">(-?\d+)<(.*?)"replies"'
    r"|</details></article>",
    re.S,
)


def on_page(caller, post):
    """Each comment in reading order: its parent by nesting, the reader's vote, its score, if it is theirs."""
    found, open_comments = {}, [None]
    for comment_id, vote, score, controls in MARKS.findall(caller.page(post.get_absolute_url())):
        if comment_id:
            found[comment_id] = (open_comments[-1], int(vote), int(score), ">Edit<" in controls)
            open_comments.append(comment_id)
        else:
            open_comments.pop()
    assert open_comments == [None]
    return found


@pytest.fixture
def busy(tea, author, stranger, visitor):
    """Too large for a page, so that a new comment neither ranks on it nor has it rebuilt. All is cached."""
    post = PostFactory(community=tea)
    post.comments = CommentFactory.create_batch(DEFAULT_LIMIT + 1, post=post, author=author.user, ups=50)
    work()
    for caller in (visitor, stranger, author):
        on_page(caller, post)
        caller.read(f"posts/{post.thing_id}/comments", sort="new")
    return post


def test_a_vote_shows_to_its_voter_alone_until_the_tally(busy, stranger, visitor):
    best = str(busy.comments[-1].thing_id)
    for direction in (1, -1, 0, 1):
        stranger.vote(best, direction)
        stranger.vote(busy.thing_id, direction)
        assert on_page(stranger, busy)[best] == (None, direction, 50 + direction, False)
        for address in (busy.get_absolute_url(), "/r/tea/"):
            arrows = re.search(r'data-js-votes="(-?\d)".*?"score">(-?\d+)<', stranger.page(address))
            assert arrows.groups() == (str(direction),) * 2
        assert on_page(visitor, busy)[best] == (None, 0, 50, False)
    work()
    assert on_page(visitor, busy)[best][2] == on_page(stranger, busy)[best][2] == 51


def test_new_comments_lead_their_siblings_for_their_writer_alone(busy, stranger, visitor):
    shared, write = on_page(visitor, busy), lambda *args: stranger.comment(busy.thing_id, *args)["commentId"]
    best, unseen = str(busy.comments[-1].thing_id), str(busy.comments[0].thing_id)
    first, reply, _ = write("First"), write("Reply", best), write("Under one that is not on show", unseen)
    second, nested = write("Second"), write("Nested", first)
    mine = on_page(stranger, busy)
    assert list(mine) == [second, first, nested, best, reply, *list(shared)[1:]]
    assert [mine[one] for one in (first, nested, reply)] == [(p, 1, 1, True) for p in (None, first, best)]
    assert on_page(visitor, busy) == shared


def test_a_pinned_comment_leads_on_to_its_replies(busy, stranger, author, moderator):
    mine = stranger.comment(busy.thing_id, "Why?")["commentId"]
    stranger.comment(busy.thing_id, "Anyone?", mine)
    assert "more repl" not in stranger.page(busy.get_absolute_url())
    _, rude = (author.comment(busy.thing_id, body, mine)["commentId"] for body in ("Because", "Rude"))
    moderator.api("PUT", f"removals/{rude}")
    [link] = re.findall(
        r'href="([^"]+)" data-js-more>Load 1 more reply', stranger.page(busy.get_absolute_url())
    )
    assert f"/{mine[3:]}/" in link
    assert "Because" in stranger.page(link, headers={"X-Fragment": "1"})


def test_a_bot_finds_its_new_comment_in_the_next_tree(busy, stranger):
    for body in ("One", "Two"):
        written = stranger.comment(busy.thing_id, body)
        newest = stranger.read(f"posts/{busy.thing_id}/comments", sort="new")["tree"][0]
        assert newest == {**written, "replies": [], "more": None}


def test_an_edit_shows_at_once(busy, author, visitor, post_id):
    for route, method, address in (
        (f"comments/{busy.comments[-1].thing_id}", "PUT", busy.get_absolute_url()),
        (f"posts/{post_id}", "PATCH", f"/r/tea/comments/{post_id[3:]}/"),
    ):
        assert "Second thoughts" not in visitor.page(address) + author.page(address)
        author.api(method, route, {"body": "Second thoughts"})
        assert all("Second thoughts" in caller.page(address) for caller in (author, visitor))


@pytest.mark.slow
@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 12), st.booleans(), st.integers(-1, 1)), min_size=1, max_size=10))
def test_the_page_and_the_api_lay_the_same_over_any_tree(tea, author, stranger, specs):
    with transaction.atomic():
        post, comments, expected = PostFactory(community=tea, author=None), [], {}
        for place, is_own, direction in specs:
            parent = comments[place] if place < len(comments) else None
            writer = stranger if is_own else author
            comments.append(CommentFactory(post=post, parent=parent, author=writer.user, body='"]}<é'))
            stranger.vote(comment_id := str(comments[-1].thing_id), direction)
            expected[comment_id] = (parent and str(parent.thing_id), direction, direction, is_own)
        page, tree = (
            on_page(stranger, post),
            flatten(stranger.read(f"posts/{post.thing_id}/comments")["tree"]),
        )
        assert page == expected
        assert [(one["commentId"], one["parentId"], one["myVote"], one["score"]) for one in tree] == [
            (comment_id, *facts[:3]) for comment_id, facts in page.items()
        ]
        assert all(reply["parentId"] == one["commentId"] for one in tree for reply in one["replies"])
        transaction.set_rollback(True)


def test_the_rules_for_cached_rows_agree_with_those_for_queries(
    tea, visitor, stranger, author, moderator, staff
):
    member = Caller.new()
    for access in Access:
        moderator.api("POST", "communities", {"name": f"is_{access}"})
        moderator.api("PUT", f"communities/is_{access}/members/{member.user.username}")
        if access == Access.CLOSED:
            staff.api("PUT", f"communities/is_{access}/closure")
        else:
            moderator.api("PATCH", f"communities/is_{access}", {"access": access})
        CommunityFactory(access=access)
    for community in Community.objects.all():
        for status in Status:
            for writer in (author.user, None):
                PostFactory(community=community, status=status, author=writer)
    posts, sizes = list(Post.objects.select_related("community")), []
    for caller in (visitor, stranger, member, author, moderator, staff):
        standing = standing_of(caller.user)
        cached = {post for post in posts if standing.can_read(post.community) and is_whole(post, standing)}
        assert cached == set(whole_for(Post.objects.all(), standing))
        sizes.append(len(cached))
    assert sizes == [10, 10, 12, 20, 28, 54]
