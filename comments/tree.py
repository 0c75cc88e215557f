"""Builds the part of a thread that a reader is shown, and says what was left out."""

from dataclasses import dataclass, field

from django.db.models import Count, Q

from accounts.models import Viewer
from comments.models import Comment
from comments.selectors import comments_for
from comments.shown import Context, ShownComment, show_comment
from comments.walk import SORTS, InTree, walk
from core.cursors import Order, Position
from posts.models import Post
from posts.visibility import the_one

DEFAULT_LIMIT = 200
MAX_LIMIT = 500
MAX_LEVELS = 10
MAX_CONTEXT = 8


@dataclass(frozen=True)
class More:
    """The direct replies left out. `after` is None if none was shown."""

    count: int
    after: str | None


@dataclass
class Node:
    """A comment with its chosen replies. The node at the top of a tree has no comment."""

    comment: ShownComment | None = None
    replies: list["Node"] = field(default_factory=list)
    more: More | None = None


def comment_tree(
    viewer: Viewer,
    post: Post,
    *,
    parent_id: int | None = None,
    sort: str = "best",
    after: str | None = None,
    depth: int = MAX_LEVELS,
    limit: int = DEFAULT_LIMIT,
) -> Node:
    """The replies to a comment of the post, or to the post itself."""
    order, in_tree, top_branch = SORTS[sort], InTree.of(viewer, post), parent_id or -post.pk
    if parent_id is not None:
        the_one(Comment.objects.filter(post=post).only("pk"), parent_id)
    chosen = walk(
        branch=top_branch, in_tree=in_tree, order=order, after=order.decode(after), levels=depth, limit=limit
    )
    rows = comments_for(viewer).in_bulk([position.pk for position in chosen])
    if not rows:
        return Node()

    context, nodes = Context.of(post), {top_branch: Node()}
    last_shown: dict[int, Position] = {}
    for position in chosen:
        row = rows[position.pk]
        nodes[row.pk] = Node(show_comment(row, viewer, context))
        nodes[row.branch].replies.append(nodes[row.pk])
        last_shown[row.branch] = position

    cut_short = [row.pk for row in rows.values() if row.numchild > len(nodes[row.pk].replies)]
    left_out = Q(branch__in=cut_short) | (Q(branch=top_branch) & order.beyond(last_shown[top_branch]))
    counts = (
        Comment.objects.filter(in_tree.q, left_out)
        .exclude(pk__in=rows)
        .values_list("branch")
        .annotate(Count("pk"))
    )
    for branch, count in counts:
        nodes[branch].more = More(count, _cursor(order, last_shown.get(branch)))
    return nodes[top_branch]


def focused_tree(
    viewer: Viewer, post: Post, comment_id: int, *, context: int, sort: str, after: str | None
) -> Node:
    """One comment with its replies, under as many of its ancestors as `context` asks for."""
    focus = the_one(comments_for(viewer).filter(post=post), comment_id)
    ancestors = Comment.objects.get_ancestors(focus, nearest=context).values("pk")
    above = list(comments_for(viewer).filter(pk__in=ancestors).order_by("-depth"))
    node = comment_tree(
        viewer, post, parent_id=focus.pk, sort=sort, after=after, depth=MAX_LEVELS - 1 - len(above)
    )
    from_post = Context.of(post)
    for row in (focus, *above):
        node.comment = show_comment(row, viewer, from_post)
        node = Node(replies=[node])
    return node


@dataclass(frozen=True)
class Step:
    """Entering or leaving a comment, in reading order."""

    node: Node
    level: int
    entering: bool


def steps(top: Node) -> list[Step]:
    """A tree as a flat list, so that neither templates nor serializers recurse."""
    flat, stack = [], [Step(reply, 1, True) for reply in reversed(top.replies)]
    while stack:
        flat.append(step := stack.pop())
        if step.entering:
            stack.append(Step(step.node, step.level, False))
            stack.extend(Step(reply, step.level + 1, True) for reply in reversed(step.node.replies))
    return flat


def _cursor(order: Order, position: Position | None) -> str | None:
    return order.encode(position) if position else None
