"""A part of a thread for one reader: the drawing that everyone shares, with their own laid over it."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, Generic, NamedTuple, TypeVar

from django.utils import timezone

from comments.models import Audience, thread_tag
from comments.own import Recent, own_comments
from comments.selectors import comments_by_id
from comments.shown import Context, More, ShownComment, show_comment
from comments.tree import Part, build_tree
from comments.walk import InTree
from communities.standing import VISITOR, Standing
from core.caching import GRACE, Cache
from posts.models import Post
from posts.overlay import Drawing, overlaid

T = TypeVar("T")

THREADS: Cache[tuple[list[Drawing[ShownComment, Any]], More | None]] = Cache("thread", seconds=2, shared=True)
OLDEST_COPY = timedelta(seconds=THREADS.seconds + GRACE + 3)


class Thread(NamedTuple, Generic[T]):
    comments: list[ShownComment]  # as everyone has them
    drawn: list[T]  # as this reader has them
    more: More | None


def read_thread(
    post: Post, part: Part, standing: Standing, draw: Callable[[ShownComment, Part], T], *, pin: bool = False
) -> Thread[T]:
    """With `pin`, the reader's recent comments lead their siblings wherever the sort would leave them out."""
    own = own_comments(standing.user_id, post.pk)
    if standing.moderates(post.community_id):
        in_tree, builder = InTree(Audience.MODERATORS, []), Standing(moderated=frozenset([post.community_id]))
    else:
        in_tree, builder = InTree(Audience.EVERYONE, own.hidden), VISITOR
    # Readers share a copy unless they are owed more: hidden comments of theirs, or one newer than it may be.
    just_written = [one.pk for one in own.recent if not pin and one.created_at > timezone.now() - OLDEST_COPY]
    if in_tree.own or just_written:
        builder = standing
    draw_here = lambda comment: draw(comment, part)  # noqa: E731

    def build() -> tuple[list[Drawing[ShownComment, T]], More | None]:
        tree = build_tree(post, part, in_tree, builder)
        return [Drawing(comment, draw_here(comment)) for comment in tree.comments], tree.more

    readers = (int(in_tree.audience), builder.user_id, max(just_written, default=0))
    key = (post.pk, post.status, post.is_archived, draw.__qualname__, *vars(part).values(), *readers)
    drawings, more = THREADS.get(key, build, tag=thread_tag(post.pk))
    if pin and own.recent:
        drawings = _with_pinned(drawings, own.recent, post, part, draw_here)
    return Thread([drawing.item for drawing in drawings], overlaid(drawings, standing, draw_here), more)


def _with_pinned(
    drawings: list[Drawing[ShownComment, T]],
    recent: list[Recent],
    post: Post,
    part: Part,
    draw: Callable[[ShownComment], T],
) -> list[Drawing[ShownComment, T]]:
    ids = [drawing.item.thing_id.pk for drawing in drawings]
    levels = {None: 0} | {pk: drawing.item.level for pk, drawing in zip(ids, drawings, strict=True)}
    missing = []
    for pk, parent_id, _ in recent:
        if pk not in levels and levels.get(parent_id, part.depth) < part.depth:
            levels[pk] = levels[parent_id] + 1
            missing.append(pk)
    drawings, context = list(drawings), Context.of(post)
    rows = comments_by_id(missing) if missing else {}
    for row in (rows[pk] for pk in missing):
        comment = show_comment(row, VISITOR, context, level=levels[row.pk])
        place = ids.index(row.parent_id) + 1 if row.parent_id else 0
        ids.insert(place, row.pk)
        drawings.insert(place, Drawing(comment, draw(comment)))
    return drawings
