"""A reader's recent comments that the shared part of a thread leaves out. They lead their siblings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from comments.selectors import COMMENT_ROWS
from comments.shown import Context, More, ShownComment, show_comment
from comments.threads.drawn import DrawnTree, Notation
from comments.threads.own import Recent
from comments.threads.tree import Part
from comments.threads.walk import InTree, count_replies
from communities.standing import VISITOR
from posts.models import Post
from posts.selectors import with_facts


def recent_levels(tree: DrawnTree, recent: list[Recent], part: Part) -> dict[int, int]:
    """The level at which each would stand, of those whose parent is on show. Oldest first."""
    levels: dict[int, int] = {}
    for pk, parent_id, _ in recent:
        parent = tree.comments.get(parent_id or 0)
        above = parent.level if parent else levels.get(parent_id, part.depth) if parent_id else 0
        if pk not in tree.comments and above < part.depth:
            levels[pk] = above + 1
    return levels


def recent_comments(levels: dict[int, int], post: Post, in_tree: InTree) -> Iterator[ShownComment]:
    """Newest first, each with the way to the replies that are not among them."""
    rows, context = COMMENT_ROWS.many(levels), Context.of(post)
    shown = Counter(row.parent_id for row in with_facts(rows.values()))
    replies = count_replies([pk for pk, row in rows.items() if row.numchild > shown[pk]], in_tree)
    for pk, level in reversed(levels.items()):
        left_out = replies.get(pk, 0) - shown[pk]
        more = More(left_out, None) if left_out > 0 else None
        yield show_comment(rows[pk], VISITOR, context, level=level, more=more)


def drawn_by_parent(
    comments: Iterable[ShownComment], part: Part, notation: Notation
) -> dict[int | None, bytes]:
    """Each comment has to come after its own replies."""
    replies: defaultdict[int | None, bytes] = defaultdict(bytes)
    for comment in comments:
        drawn = notation.around(replies.pop(comment.thing_id.pk, b""), comment, part)
        replies[comment.parent_id.pk if comment.parent_id else None] += drawn
    return replies
