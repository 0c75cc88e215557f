"""Which comments a thread shows, held against a naive model."""

import html
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from comments.importing import graft_comments
from comments.models import Comment
from comments.threads.walk import SORTS
from tests import formulas
from tests.doors import Caller, flatten, ids_of
from tests.factories import CommentFactory, PostFactory

pytestmark = pytest.mark.django_db

START = datetime(2024, 1, 1, tzinfo=UTC)
KEYS = {
    "best": lambda c: (formulas.best(c.ups, c.downs), c.pk),
    "top": lambda c: (c.ups - c.downs, c.pk),
    "new": lambda c: (c.created_at, c.pk),
    "old": lambda c: (START - c.created_at, -c.pk),
    "controversial": lambda c: (formulas.controversy(c.ups, c.downs), c.pk),
}


@dataclass
class Model:
    comments: list
    sort: str
    is_whole: object

    def children(self, parent_id):
        kept = [
            c for c in self.comments if c.parent_id == parent_id and (self.is_whole(c) or self.children(c.pk))
        ]
        return sorted(kept, key=KEYS[self.sort], reverse=True)

    def choose(self, depth, limit):
        """Again and again, the best comment whose parent has been chosen."""
        chosen, candidates = set(), self.children(None)
        while candidates and len(chosen) < limit:
            best = max(candidates, key=KEYS[self.sort])
            candidates.remove(best)
            chosen.add(best.pk)
            candidates += self.children(best.pk) if best.depth < depth else []
        return chosen

    def shape(self, parent_id, chosen):
        children = self.children(parent_id)
        shown = [
            (str(c.thing_id), self.is_whole(c), self.shape(c.pk, chosen)) for c in children if c.pk in chosen
        ]
        return shown, len(children) - len(shown)


def shape(replies, more):
    shown = [(c["commentId"], c["body"] is not None, shape(c["replies"], c["more"])) for c in replies]
    return shown, more["count"] if more else 0


def build(post, parents, **columns):
    """Comment n + 1 replies to `parents[n]`, or to the post if that is 0."""
    comments = [
        Comment(pk=pk, parent_id=parent or None, post=post, community=post.community, body=f"Comment {pk}")
        for pk, parent in enumerate(parents, 1)
    ]
    for name, values in columns.items():
        for comment, value in zip(comments, values, strict=True):
            setattr(comment, name, value)
    graft_comments(comments)
    return comments


comment_specs = st.tuples(
    st.integers(0, 5),  # how far back its parent is
    st.sampled_from([0, 1, 1, 2, 5, 900]),
    st.sampled_from([0, 0, 1, 2, 100]),
    st.integers(0, 6),
    st.sampled_from(["visible", "visible", "visible", "deleted", "removed"]),
    st.booleans(),
)


@pytest.mark.slow
@settings(max_examples=60)
@given(
    specs=st.lists(comment_specs, min_size=5, max_size=30),
    sort=st.sampled_from(list(SORTS)),
    depth=st.integers(1, 6),
    limit=st.integers(2, 20),
    role=st.sampled_from(["visitor", "author", "moderator"]),
)
def test_the_tree_is_the_models(tea, author, moderator, specs, sort, depth, limit, role):
    viewer, is_whole = {
        "visitor": (Caller(), lambda c: c.status == "visible"),
        "author": (
            author,
            lambda c: c.status == "visible" or (c.status == "removed" and c.author is not None),
        ),
        "moderator": (moderator, lambda c: c.status != "deleted"),
    }[role]
    back, ups, downs, minutes, status, own = zip(*specs, strict=True)
    with transaction.atomic():
        post = PostFactory(community=tea)
        comments = build(
            post,
            [max(pk - steps, 0) if steps else 0 for pk, steps in enumerate(back, 1)],
            ups=ups,
            downs=downs,
            status=status,
            created_at=[START + timedelta(minutes=n) for n in minutes],
            author=[author.user if mine else None for mine in own],
        )
        model, query = Model(comments, sort, is_whole), {"sort": sort, "depth": depth, "limit": limit}

        answer = viewer.read(f"posts/{post.thing_id}/comments", **query)
        assert shape(answer["tree"], answer["more"]) == model.shape(None, model.choose(depth, limit))
        assert answer["moreIds"] == [c["commentId"] for c in flatten(answer["tree"]) if c["more"]]
        reached = [int(c["commentId"][3:], 36) for c in viewer.every_comment(post.thing_id, **query)]
        assert sorted(reached) == sorted(model.choose(depth=99, limit=99))
        transaction.set_rollback(True)


def test_five_to_none_ranks_below_nine_hundred_to_one_hundred(visitor):
    post = PostFactory()
    proven, lucky = CommentFactory(post=post, ups=900, downs=100), CommentFactory(post=post, ups=5)
    assert [c["commentId"] for c in visitor.read(f"posts/{post.thing_id}/comments")["tree"]] == ids_of(
        proven, lucky
    )
    assert [proven.best, lucky.best] == pytest.approx([0.87985, 0.56551], abs=1e-5)


@pytest.fixture
def wide_and_deep():
    """1,000 top-level comments, and a branch 30 deep under the last."""
    post = PostFactory()
    return post, ids_of(*build(post, [0] * 1000 + list(range(1000, 1030))))


def test_a_thread_shows_200_comments_to_10_levels_and_500_at_most(wide_and_deep, visitor):
    path = f"posts/{wide_and_deep[0].thing_id}/comments"
    for query, count in (({}, 200), ({"limit": 9999, "depth": 99}, 500)):
        comments = flatten(visitor.read(path, **query)["tree"])
        assert (len(comments), max(c["depth"] for c in comments)) == (count, 9)
    assert comments[9]["more"] == {"count": 1, "after": None}


@pytest.mark.parametrize("sort", SORTS)
def test_following_every_more_reaches_each_comment_once(wide_and_deep, visitor, sort):
    post, ids = wide_and_deep
    assert sorted(c["commentId"] for c in visitor.every_comment(post.thing_id, sort=sort)) == sorted(ids)


def test_so_does_following_every_link_without_javascript(wide_and_deep, visitor):
    post, ids = wide_and_deep
    reached, links, continued = [], [post.get_absolute_url()], 0
    while links:
        page = visitor.page(links.pop())
        # The comment that a page continues from heads it again, marked as its focus.
        reached += re.findall(r'<article class="comment" id="(\w+)"', page)
        links += map(html.unescape, re.findall(r'<a class="more"[^>]* href="([^"]+)"', page))
        continued += page.count(">Continue this thread</a>")
    assert sorted(reached) == sorted(ids)
    assert continued == 3
