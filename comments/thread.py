"""A part of a thread for one reader: the drawing that everyone shares, with their own laid over it."""

from collections import defaultdict
from datetime import timedelta
from itertools import starmap
from typing import NamedTuple

from django.utils import timezone

from comments.drawn import DrawnTree, Notation, Piece
from comments.models import Audience, thread_tag
from comments.own import Recent, own_comments
from comments.selectors import COMMENT_ROWS
from comments.shown import Context, show_comment
from comments.tree import Part, build_tree
from comments.walk import InTree
from communities.standing import VISITOR, Standing
from core.caching import GRACE, Cache
from core.ids import Kind
from posts.models import Post
from posts.overlay import Overlay

THREADS: Cache[DrawnTree] = Cache("thread", seconds=2, shared=True)
OLDEST_COPY = timedelta(seconds=THREADS.seconds + GRACE + 3)


class Thread(NamedTuple):
    shared: DrawnTree
    pieces: list[Piece]  # of the text as this reader has it
    overlay: Overlay  # covers the post too


def read_thread(
    post: Post, part: Part, standing: Standing, notation: Notation, *, pin: bool = False
) -> Thread:
    """With `pin`, the reader's recent comments lead their siblings wherever the sort would leave them out."""
    own, moderates = own_comments(standing.user_id, post.pk), standing.moderates(post.community_id)
    if moderates:
        in_tree, builder = InTree(Audience.MODERATORS, []), Standing(moderated=frozenset([post.community_id]))
    else:
        in_tree, builder = InTree(Audience.EVERYONE, own.hidden), VISITOR
    # Readers share a copy unless they are owed more: hidden comments of theirs, or one newer than it may be.
    just_written = [one.pk for one in own.recent if not pin and one.created_at > timezone.now() - OLDEST_COPY]
    if in_tree.own or just_written:
        builder = standing

    readers = (int(in_tree.audience), builder.user_id, max(just_written, default=0))
    key = (post.pk, post.status, post.is_archived, notation.name, *vars(part).values(), *readers)
    tree = THREADS.get(
        key,
        lambda: DrawnTree.of(build_tree(post, part, in_tree, builder), part, notation),
        tag=thread_tag(post.pk),
    )
    pinned = _left_out(tree, own.recent, part) if pin else {}
    overlay = Overlay(standing, {Kind.POST: [post.pk], Kind.COMMENT: [*tree.comments, *pinned]})
    with_controls = tree.comments if moderates else tree.by_author.get(standing.user_id or 0, ())
    splices = [
        tree.variant(pk, difference, part, notation)
        for pk in {*with_controls, *overlay.changed(Kind.COMMENT)}
        if pk not in pinned and (difference := overlay.own(tree.comments[pk]))
    ]
    if pinned:
        splices += starmap(tree.first_reply, _drawn_by_parent(pinned, post, part, overlay, notation).items())
    return Thread(tree, tree.spliced(splices), overlay)


def _left_out(tree: DrawnTree, recent: list[Recent], part: Part) -> dict[int, int]:
    """The level at which each would stand, of those whose parent is on show. Oldest first."""
    levels: dict[int, int] = {}
    for pk, parent_id, _ in recent:
        parent = tree.comments.get(parent_id or 0)
        above = parent.level if parent else levels.get(parent_id, part.depth) if parent_id else 0
        if pk not in tree.comments and above < part.depth:
            levels[pk] = above + 1
    return levels


def _drawn_by_parent(
    levels: dict[int, int], post: Post, part: Part, overlay: Overlay, notation: Notation
) -> dict[int | None, bytes]:
    rows, context = COMMENT_ROWS.many(levels), Context.of(post)
    replies: defaultdict[int | None, bytes] = defaultdict(bytes)
    # Newest first, so each comes after its own replies.
    for pk, level in reversed(levels.items()):
        comment = overlay.laid_over(show_comment(rows[pk], VISITOR, context, level=level))
        replies[rows[pk].parent_id] += notation.around(replies.pop(pk, b""), comment, part)
    return replies
