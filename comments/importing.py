"""Bulk writes for an archive. No rule is applied and nobody is notified."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction

from comments.models import Audience, Comment
from comments.services import settle_audience
from core import sql
from core.ids import Kind
from posts.content import Status
from posts.importing import insert_content
from votes.models import Delta

SET_NUMCHILD = """
    UPDATE comments_comment AS parent SET numchild = new.numchild
    FROM unnest(%s::bigint[], %s::int[]) AS new (id, numchild) WHERE parent.id = new.id
"""


@transaction.atomic
def graft_comments(comments: Sequence[Comment]) -> None:
    """Insert comments whose parents are stored already or come earlier in the list."""
    manager, new = Comment.objects, {comment.pk: comment for comment in comments}
    stored = {comment.parent_id for comment in comments if comment.parent_id} - new.keys()
    manager.lock_lines(stored, while_audience_below=Audience.EVERYONE)
    grafted_on = list(manager.filter(pk__in=stored).defer(None).only("path", "depth", "numchild", "audience"))
    nodes = new | {parent.pk: parent for parent in grafted_on}

    root_paths = iter(manager.root_paths(sum(comment.parent_id is None for comment in comments)))
    for comment in comments:
        comment.audience = Audience.of(comment.status)
        if comment.parent_id is None:
            comment.path, comment.depth = next(root_paths), 1
        else:
            parent = nodes[comment.parent_id]
            parent.numchild += 1
            comment.path, comment.depth = manager.child_path(parent.path, parent.numchild), parent.depth + 1
    for comment in reversed(comments):
        if comment.parent_id in new:
            above = new[comment.parent_id]
            above.audience = max(above.audience, comment.audience)

    insert_content(Comment, comments)
    sql.rows(SET_NUMCHILD, [[parent.pk for parent in grafted_on], [parent.numchild for parent in grafted_on]])
    for parent in grafted_on:
        if parent.audience != Audience.EVERYONE:
            settle_audience(parent.pk)
    visible = Counter(comment.post_id for comment in comments if comment.status == Status.VISIBLE)
    Delta.objects.bulk_create(
        Delta(kind=Kind.POST, thing_id=pk, comment_count=n) for pk, n in visible.items()
    )
