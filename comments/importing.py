"""Bulk writes for an archive. No rule is applied and nobody is notified."""

from collections import Counter
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import BigIntegerField, Case, F, TextField, Value, When
from django.db.models.functions import Concat, Substr

from comments.models import Audience, Comment, thread_tag
from comments.paths import STEP
from comments.selectors import BARE_ROWS
from comments.services import count_comments, erase_comment, set_comment_status, settle_audience
from core.caches.invalidation import expire, invalidate
from core.ids import Kind
from core.postgres import sql
from posts.content import Status
from posts.importing import fill_content, insert_content
from votes.models import Delta

SET_NUMCHILD = """
    UPDATE comments_comment AS parent SET numchild = new.numchild
    FROM unnest(%s::bigint[], %s::int[]) AS new (id, numchild) WHERE parent.id = new.id
"""


@transaction.atomic(savepoint=False)
def graft_comments(comments: Sequence[Comment], *, counted: Collection[int] = ()) -> None:
    """Insert comments whose parents are stored already or come earlier in the list.

    The `counted` posts include them already. The caller credits their authors and has them indexed.
    """
    manager, new = Comment.objects, {comment.pk: comment for comment in comments}
    stored = {comment.parent_id for comment in comments if comment.parent_id} - new.keys()
    grafted_on = _locked_parents(stored) if stored else []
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
    if counts := {parent.pk: parent.numchild for parent in grafted_on}:
        sql.rows(SET_NUMCHILD, [sql.id_array(counts), sql.id_array(counts.values())])
    for parent in grafted_on:
        if parent.audience != Audience.EVERYONE:
            settle_audience(parent.pk)
    visible = Counter(comment.post_id for comment in comments if comment.status == Status.VISIBLE)
    Delta.objects.bulk_create(
        Delta(kind=Kind.POST, thing_id=pk, comment_count=n) for pk, n in visible.items() if pk not in counted
    )
    expire(*(thread_tag(pk) for pk in visible if pk not in counted))


def fill_comment(comment: Comment) -> None:
    """Write it over its placeholder, which moves from the top of the thread to its parent with all below it.

    Inside a transaction that has taken `sql.lock_for_many_posts`.
    """
    manager = Comment.objects
    placeholder = manager.defer(None).only("path").get(pk=comment.pk)
    subtree = manager.get_tree(placeholder).order_by() if comment.parent_id else manager.filter(pk=comment.pk)
    # A reply that commits during one round is locked in the next. None can begin under a locked comment.
    locked = 0
    while len(below := list(subtree.values_list("pk", flat=True))) > locked:
        manager.lock_lines([*below, comment.parent_id or comment.pk], while_audience_below=Audience.EVERYONE)
        locked = len(below)
    fill_content(Comment, [comment])
    if comment.parent_id:
        path, depth = manager.claim_child_path(comment.parent_id)
        subtree.update(
            path=Concat(Value(path), Substr("path", STEP + 1), output_field=TextField()),
            depth=F("depth") + depth - 1,
            parent=Case(
                When(pk=comment.pk, then=comment.parent_id),
                default=F("parent"),
                output_field=BigIntegerField(),
            ),
        )
    settle_audience(comment.pk)
    settle_audience(comment.parent_id)
    if comment.status == Status.VISIBLE:
        count_comments(comment.post_id, 1)
    invalidate(thread_tag(comment.post_id))


@transaction.atomic
def take_down_comment(comment_id: int, status: Status) -> None:
    """A later copy shows that it was deleted or removed at its source. Its text goes either way."""
    if (comment := BARE_ROWS.one(comment_id, lock=True)) and comment.status != Status.DELETED:
        erase_comment(comment)
        if status != Status.DELETED:
            set_comment_status(comment, status, actor=None)


def _locked_parents(ids: Collection[int]) -> list[Comment]:
    Comment.objects.lock_lines(ids, while_audience_below=Audience.EVERYONE)
    parents = Comment.objects.filter(sql.among(ids)).defer(None)
    return list(parents.only("path", "depth", "numchild", "audience"))
