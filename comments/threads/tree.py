"""Builds the part of a thread that a reader is shown, and says what was left out."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from comments.models import Comment
from comments.selectors import COMMENT_ROWS, comments_to_show, no_such_comment
from comments.shown import Context, More, ShownComment, show_comment
from comments.threads.contest import Shuffled, order_of
from comments.threads.walk import InTree, count_left_out, count_replies, one_level, walk
from communities.standing import Standing
from core.cursors import Position
from posts.content import Status
from posts.models import Post
from posts.selectors import with_facts

DEFAULT_LIMIT = 200
MAX_LIMIT = 500
MAX_LEVELS = 10
MAX_CONTEXT = 8


@dataclass(frozen=True)
class Part:
    """The replies to the post or to `parent_id`; or `focus_id` itself, under `context` ancestors."""

    sort: str = "best"
    after: str | None = None
    depth: int = MAX_LEVELS
    limit: int = DEFAULT_LIMIT
    parent_id: int | None = None
    focus_id: int | None = None
    context: int = 0
    shuffle: int | None = None  # see `comments.threads.contest`


class Tree(NamedTuple):
    """In reading order, each comment with its `level`, so that neither templates nor serializers recurse."""

    comments: list[ShownComment]
    more: More | None


def build_tree(post: Post, part: Part, in_tree: InTree, standing: Standing) -> Tree:
    if part.focus_id is None:
        if part.parent_id is not None:
            _in_thread(post, part.parent_id)
        elif post.pinned_comment_id:
            return _under_pinned(_in_thread(post, post.pinned_comment_id), post, part, in_tree, standing)
        return _replies(post, part, in_tree, standing, first_level=1)
    focus = _in_thread(post, part.focus_id)
    ancestors = Comment.objects.get_ancestors(focus, nearest=part.context).values("pk")
    line = with_facts([*comments_to_show().filter(pk__in=ancestors).order_by("depth"), focus])
    below = replace(part, parent_id=focus.pk, depth=part.depth - len(line))
    replies, context = _replies(post, below, in_tree, standing, first_level=len(line) + 1), Context.of(post)
    above = [
        show_comment(row, standing, context, level=level, more=replies.more if row is focus else None)
        for level, row in enumerate(line, 1)
    ]
    return Tree(above + replies.comments, None)


def _under_pinned(pinned: Comment, post: Post, part: Part, in_tree: InTree, standing: Standing) -> Tree:
    """Its replies stay folded, so that pinning gives them no prominence."""
    if pinned.status != Status.VISIBLE:
        return _replies(post, part, in_tree, standing, first_level=1)
    leading = []
    if not part.after:
        replies = count_replies([pinned.pk], in_tree)[pinned.pk]
        more = More(replies, None) if replies else None
        leading = [show_comment(with_facts([pinned])[0], standing, Context.of(post), more=more)]
    rest = replace(part, limit=max(1, part.limit - len(leading)))
    others = _replies(post, rest, replace(in_tree, apart=pinned.pk), standing, first_level=1)
    return Tree(leading + others.comments, others.more)


def _in_thread(post: Post, comment_id: int) -> Comment:
    comment = COMMENT_ROWS.one(comment_id)
    if comment is None or comment.post_id != post.pk:
        raise no_such_comment()
    return comment


def _replies(post: Post, part: Part, in_tree: InTree, standing: Standing, *, first_level: int) -> Tree:
    top = part.parent_id or -post.pk
    order = order_of(part.sort, part.shuffle, at_the_top=part.parent_id is None)
    after = order.decode(part.after)
    choose = one_level if isinstance(order, Shuffled) else partial(walk, levels=part.depth)
    chosen = choose(branch=top, in_tree=in_tree, order=order, after=after, limit=part.limit)
    if not chosen:
        return Tree([], None)
    rows = COMMENT_ROWS.many(position.pk for position in chosen)
    with_facts(rows.values())
    shown: defaultdict[int, list[Position]] = defaultdict(list)
    for position in chosen:
        shown[rows[position.pk].branch].append(position)

    cut_short = [pk for pk, row in rows.items() if row.numchild > len(shown[pk])]
    left_out = count_left_out(shown, top=top, parents=cut_short, in_tree=in_tree, order=order)
    more = {
        branch: More(count, order.encode(shown[branch][-1]) if shown[branch] else None)
        for branch, count in left_out.items()
    }

    comments, context = [], Context.of(post)
    stack = [(position.pk, first_level) for position in reversed(shown[top])]
    while stack:
        pk, level = stack.pop()
        comments.append(show_comment(rows[pk], standing, context, level=level, more=more.get(pk)))
        stack += [(position.pk, level + 1) for position in reversed(shown[pk])]
    return Tree(comments, more.get(top))
