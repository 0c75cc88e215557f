import itertools
import random
import re

import pytest
from treebeard.mp_tree import MP_NodeManager

from comments import services
from comments.models import Comment
from posts.models import Post
from tests.doors import Caller, flatten, ids_of, in_threads, work, wrong_counters
from tests.factories import CommentFactory, PostFactory
from votes.tally import tally

pytestmark = pytest.mark.django_db

NO_PROBLEMS = ([], [], [], [], [])


def outline(caller, post_id):
    return [
        (c["depth"], c["body"] or c["status"])
        for c in flatten(caller.read(f"posts/{post_id}/comments")["tree"])
    ]


@pytest.fixture
def chain(post_id, author):
    """A > B > C."""
    ids = [None]
    for body in "ABC":
        ids.append(author.comment(post_id, body, ids[-1])["commentId"])
    return ids[1:]


def test_a_reply_comes_back_whole(post_id, author, stranger):
    top = author.comment(post_id, parent=post_id)
    reply = stranger.comment(post_id, "**Yes**", top["commentId"], expect=201)
    assert (top["parentId"], top["depth"]) == (None, 0)
    expected = {"postId": post_id, "parentId": top["commentId"], "depth": 1, "author": "stranger", "score": 1}
    expected |= {"myVote": 1, "bodyHtml": "<p><strong>Yes</strong></p>", "status": "visible", "edited": False}
    assert {key: reply[key] for key in expected} == expected
    assert "<strong>Yes</strong>" in author.page(reply["permalink"])
    assert stranger.read(f"comments/{reply['commentId']}") == reply


def test_bad_comments_are_refused_by_field(post_id, author):
    for body in ("", " \n ", "x" * 10_001):
        assert list(author.comment(post_id, body, expect=400)["errors"]) == ["body"]
    for parent in (*ids_of(CommentFactory(), PostFactory()), "t1_zzzzzz", "nonsense", 7):
        assert list(author.comment(post_id, parent=parent, expect=400)["errors"]) == ["parentId"]
    author.comment(post_id, "x\r\n" * 5000, expect=201)


def test_only_its_author_edits_or_deletes_a_comment(chain, author, moderator):
    moderator.api("PUT", f"comments/{chain[0]}", {"body": "Mine"}, expect=403)
    moderator.api("DELETE", f"comments/{chain[0]}", expect=403)
    moderator.page(f"/things/{chain[0]}/edit/", expect=403)
    edited = author.api("PUT", f"comments/{chain[0]}", {"body": "A, again"})
    assert (edited["body"], edited["edited"]) == ("A, again", True)


def test_a_deleted_comment_stays_only_while_a_reply_needs_it(chain, post_id, author, stranger):
    a, b, c = chain
    author.api("DELETE", f"comments/{a}")
    assert outline(stranger, post_id) == [(0, "deleted"), (1, "B"), (2, "C")]
    assert stranger.read(f"comments/{a}")["author"] is None
    stranger.comment(post_id, parent=a, expect=403)
    author.post(f"/things/{b}/delete/")
    assert outline(stranger, post_id) == [(0, "deleted"), (1, "deleted"), (2, "C")]
    author.api("DELETE", f"comments/{c}")
    left = stranger.read(f"posts/{post_id}/comments")
    assert left == {"tree": [], "more": None, "moreIds": [], "lastEventId": left["lastEventId"]}


def test_a_removed_comment_is_whole_for_its_author_and_moderators(
    chain, post_id, author, moderator, stranger
):
    a, b, c = chain
    moderator.api("PUT", f"removals/{a}")
    assert outline(stranger, post_id) == [(0, "removed"), (1, "B"), (2, "C")]
    author.api("DELETE", f"comments/{b}")
    moderator.api("PUT", f"removals/{c}")
    assert outline(stranger, post_id) == []
    assert outline(author, post_id) == outline(moderator, post_id) == [(0, "A"), (1, "deleted"), (2, "C")]
    stranger.comment(post_id, parent=c, expect=403)
    moderator.comment(post_id, "Rule 1", c)
    assert outline(stranger, post_id) == [(0, "removed"), (1, "deleted"), (2, "removed"), (3, "Rule 1")]


@pytest.mark.slow
def test_the_count_is_right_after_every_order_of_removing_restoring_and_deleting(post_id, author, moderator):
    acts = {
        "remove": (moderator, "PUT", "removals"),
        "restore": (moderator, "DELETE", "removals"),
        "delete": (author, "DELETE", "comments"),
    }
    left = 0
    twice_removed = sorted(set(itertools.permutations([*acts, "remove"])))
    for order in (*itertools.product(acts, repeat=3), *twice_removed):
        comment_id = author.comment(post_id)["commentId"]
        for caller, method, route in map(acts.get, order):
            caller.api(method, f"{route}/{comment_id}")
        left += "delete" not in order and order[-1] == "restore"
        work()
        assert Caller().read(f"posts/{post_id}")["commentCount"] == left, order
    assert wrong_counters() == []


def test_a_commenter_sees_the_count_move_at_once(post_id, stranger, visitor):
    stranger.comment(post_id)
    assert [caller.read(f"posts/{post_id}")["commentCount"] for caller in (stranger, visitor)] == [1, 0]
    work()
    assert [caller.read(f"posts/{post_id}")["commentCount"] for caller in (stranger, visitor)] == [1, 1]


def test_a_permalink_shows_the_context_that_is_asked_for(chain, author, visitor):
    permalink = author.read(f"comments/{chain[2]}")["permalink"]
    for query, expected in (("", chain[2:]), ("?context=1", chain[1:]), ("?context=99", chain)):
        assert re.findall(r'id="(t1_\w+)"', visitor.page(permalink + query)) == expected
    visitor.page(f"{PostFactory().get_absolute_url()}{chain[2][3:]}/", expect=404)


def test_replying_without_javascript_leads_to_the_reply(chain, stranger):
    assert "<p>C</p>" in stranger.page(f"/things/{chain[2]}/reply/")
    landed = stranger.post(f"/things/{chain[2]}/reply/", {"body": "D"}, follow=True)
    assert re.findall(r"<p>(\w)</p>", landed.text) == ["A", "B", "C", "D"]


@pytest.mark.slow
def test_a_chain_of_3000_replies_with_siblings_along_it(post_id, author, monkeypatch):
    rng = random.Random(1)
    line = [CommentFactory(post=Post.objects.get())]
    fields = {"post": line[0].post, "community": line[0].community}
    for _ in range(1, 3000):
        # Siblings come first, so that the chain's steps vary and its paths do not compress away.
        siblings = [Comment.objects.add_child(line[-1], fields) for _ in range(1 + (rng.random() < 0.3))]
        line.append(siblings[-1])
    last = author.comment(post_id, "The end", str(line[-1].thing_id))
    assert last["depth"] == 3000
    assert "The end" in author.page(f"{last['permalink']}?context=8")
    assert Comment.objects.find_problems() == NO_PROBLEMS
    assert list(Comment.objects.get_ancestors(line[-1])) == line[:-1]
    assert Comment.objects.get_descendant_count(Comment.objects.get(pk=line[-1].pk)) == 1
    monkeypatch.setattr(services, "MAX_DEPTH", 3001)
    assert "3,001 levels" in author.comment(post_id, parent=last["commentId"], expect=400)["detail"]


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_sixteen_threads_commenting_at_once_all_succeed(post_id, author, no_rate_limits):
    shared = author.comment(post_id)["commentId"]

    def write(caller):
        for _ in range(5):
            own = caller.comment(post_id, expect=201)["commentId"]
            caller.comment(post_id, parent=shared, expect=201)
            caller.comment(post_id, parent=own, expect=201)
            caller.vote(shared, 1)
            tally()

    in_threads(write, [Caller.new() for _ in range(16)])
    work()
    assert Comment.objects.find_problems() == NO_PROBLEMS
    assert MP_NodeManager.find_problems(Comment.objects) == NO_PROBLEMS, "treebeard's own check"
    assert len(author.every_comment(post_id)) == author.read(f"posts/{post_id}")["commentCount"] == 241
    assert wrong_counters() == []


@pytest.mark.django_db(transaction=True)
def test_siblings_deleted_at_once_take_their_placeholder_with_them(post_id, author, no_rate_limits):
    parent = author.comment(post_id)["commentId"]
    replies = [(Caller(author.user), author.comment(post_id, parent=parent)["commentId"]) for _ in range(8)]
    author.api("DELETE", f"comments/{parent}")
    in_threads(lambda reply: reply[0].api("DELETE", f"comments/{reply[1]}"), replies)
    assert outline(author, post_id) == []


@pytest.mark.parametrize(
    ("damage", "kind"),
    [
        ({"path": "00000!"}, 0),
        ({"path": "0000001"}, 1),
        ({"path": "zzzzzz000001"}, 2),
        ({"depth": 5}, 3),
        ({"numchild": 2}, 4),
    ],
)
def test_find_problems_finds_each_kind(damage, kind):
    leaf = CommentFactory(parent=CommentFactory())
    Comment.objects.filter(pk=leaf.pk).update(**damage)
    assert Comment.objects.find_problems() == tuple([leaf.pk] if n == kind else [] for n in range(5))


def test_treebeards_look_ups_work_through_parent_ids():
    root = CommentFactory()
    first, second = CommentFactory(parent=root), CommentFactory(parent=root)
    leaf, tree = CommentFactory(parent=first), Comment.objects
    assert (tree.get_parent(leaf), tree.get_root(leaf), tree.get_last_child(root)) == (first, root, second)
    assert list(tree.get_tree(root)) == [root, first, leaf, second]
    assert tree.get_next_sibling(tree.get(pk=first.pk)) == second
