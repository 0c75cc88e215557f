"""Stores one batch of the plan. Its transactions are short, and each leaves the site whole."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import UTC, datetime
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

from django.db import OperationalError, transaction
from psycopg.errors import DeadlockDetected

from comments.importing import fill_comment, graft_comments, take_down_comment
from comments.models import Comment
from communities.models import Community
from communities.selectors import community_named
from core.ids import Kind
from core.markdown import render_markdown
from core.postgres import sql
from interop.archives.flair import post_flair
from interop.archives.planning import Verdict
from interop.archives.rows import POST, VISIBLE, Row
from interop.archives.staging import unstaged
from interop.authors.accounts import current_owners, placeholders_for
from interop.models import Gap
from moderation.acts import free_pin_slot
from posts.content import Content, Status
from posts.importing import (
    credit_authors,
    fill_posts,
    insert_poll,
    insert_posts,
    pin_comments,
    take_down_post,
    unsaved,
)
from posts.links import link_key
from posts.models import Post, PostKind
from search.indexing import catch_up, index_in_bulk

P = ParamSpec("P")
ATTEMPTS = 3


def patient_transaction(write: Callable[P, None]) -> Callable[P, None]:
    """A comment that moves changes its place in the order of locks, so a deadlock is rare but possible."""

    @wraps(write)
    def attempt(*args: P.args, **options: P.kwargs) -> None:
        for left in reversed(range(ATTEMPTS)):
            try:
                with transaction.atomic():
                    write(*args, **options)
                break
            except OperationalError as error:
                if not (left and isinstance(error.__cause__, DeadlockDetected)):
                    raise

    return attempt


class Step(NamedTuple):
    verdict: str
    row: Row
    community: Community
    html: str


def store(batch: Sequence[tuple[Any, ...]], unescaped: Collection[int]) -> None:
    steps = _steps(batch, unescaped)
    writer = Writer(steps)
    if new := [step for step in steps if step.verdict in (Verdict.NEW, Verdict.GAP)]:
        writer.add(new)
    if found := [step for step in steps if step.verdict == Verdict.FILL and step.row.kind == POST]:
        writer.fill_posts(found)
    for step in steps:
        if step.verdict == Verdict.FILL and step.row.kind != POST:
            writer.fill_comment(step)
        elif step.verdict == Verdict.TAKE_DOWN:
            take_down = take_down_post if step.row.kind == POST else take_down_comment
            take_down(step.row.id, Status(step.row.status))
    catch_up()


def _steps(batch: Sequence[tuple[Any, ...]], unescaped: Collection[int]) -> list[Step]:
    steps, communities = [], {}
    for verdict, kind, pk, post_id, parent_id, created, stickied, name, file, data in batch:
        if name not in communities:
            communities[name] = community_named(name)
        if data is None:
            row = Row(kind, pk, post_id, parent_id, created)
        elif (row := unstaged(data, is_escaped=file not in unescaped)).stickied != stickied:
            row = row._replace(stickied=stickied)
        steps.append(Step(verdict, row, communities[name], render_markdown(row.body) if row.body else ""))
    return steps


class Writer:
    def __init__(self, steps: list[Step]) -> None:
        """What batches share is made first and committed, so that none waits for another's transaction."""
        self.authors = placeholders_for(step.row.author for step in steps if step.row.author)
        flaired = self._as_authors_wish([step for step in steps if step.row.flair_text])
        self.flair = post_flair([(step.community, step.row) for step in flaired])

    @patient_transaction
    def add(self, steps: list[Step]) -> None:
        steps = self._as_authors_wish(steps)
        posts = self._posts([step for step in steps if step.row.kind == POST])
        comments = [self._comment(step) for step in steps if step.row.kind != POST]
        visible = Counter(comment.post_id for comment in comments if comment.status == VISIBLE)
        for post in posts:
            post.comment_count = visible[post.pk]
        insert_posts(posts)
        self._add_to_posts(steps)
        graft_comments(comments, counted={post.pk for post in posts})
        gaps = [step.row for step in steps if step.verdict == Verdict.GAP]
        Gap.objects.bulk_create(Gap(kind=row.kind, thing_id=row.id) for row in gaps)
        index_in_bulk(posts, comments)
        credit_authors([*posts, *comments])

    @patient_transaction
    def fill_posts(self, steps: list[Step]) -> None:
        steps = self._as_authors_wish(steps)
        fill_posts(posts := self._posts(steps))
        self._add_to_posts(steps)
        self._close_gaps(Kind.POST, posts)

    @patient_transaction
    def fill_comment(self, step: Step) -> None:
        [step] = self._as_authors_wish([step])
        sql.lock_for_many_posts()
        self._add_to_posts([step])
        fill_comment(comment := self._comment(step))
        self._close_gaps(Kind.COMMENT, [comment])

    def _close_gaps(self, kind: Kind, items: Sequence[Content]) -> None:
        Gap.objects.filter(kind=kind, thing_id__in=[item.pk for item in items]).delete()
        credit_authors(items)

    def _as_authors_wish(self, steps: list[Step]) -> list[Step]:
        """First in each transaction: nobody is erased or handed over until that ends."""
        self.owners = current_owners({self.authors[row.author] for _, row, *_ in steps if row.author})
        erased = {name for name, pk in self.authors.items() if self.owners.get(pk, pk) is None}
        return [
            step._replace(row=step.row.without_text(Status.DELETED)._replace(author=None), html="")
            if step.row.author in erased
            else step
            for step in steps
        ]

    def _posts(self, steps: list[Step]) -> list[Post]:
        posts: list[Post] = []
        for step in steps:
            row = step.row
            post = unsaved(
                Post,
                self._content(step),
                kind=PostKind.POLL if row.poll else PostKind.LINK if row.is_link else PostKind.TEXT,
                title=row.title,
                url=row.url,
                link_key=link_key(row.url) if row.url else "",
                nsfw=row.nsfw or step.community.nsfw,
                spoiler=row.spoiler,
                suggested_sort=row.suggested_sort,
                flair_id=self.flair.get(row.id) if row.status == VISIBLE else None,
            )
            if row.stickied:
                sql.lock_for_many_posts()
                taken = [other.pin_slot for other in posts if other.community_id == post.community_id]
                post.pin_slot = free_pin_slot(post.community_id, promised=taken)
            posts.append(post)
        return posts

    def _add_to_posts(self, steps: Iterable[Step]) -> None:
        pinned = {}
        for _, row, *_ in steps:
            if row.poll:
                insert_poll(row.id, row.poll, closes_at=_moment(row.poll_ends or row.created))
            elif row.stickied and row.kind != POST and not row.parent_id:
                pinned[row.post_id] = row.id
        pin_comments(pinned)

    def _comment(self, step: Step) -> Comment:
        row = step.row
        return unsaved(Comment, self._content(step), post_id=row.post_id, parent_id=row.parent_id)

    def _content(self, step: Step) -> dict[str, Any]:
        row = step.row
        author = self.authors[row.author] if row.author else None
        return {
            "id": row.id,
            "community_id": step.community.pk,
            "author_id": author and self.owners.get(author, author),
            "created_at": _moment(row.created),
            "edited_at": _moment(row.edited) if row.edited else None,
            "status": row.status,
            "body": row.body,
            "body_html": step.html,
            "locked": row.locked,
            "distinguished": row.distinguished,
            "base_ups": row.ups,
            "ups": row.ups,
            "base_downs": row.downs,
            "downs": row.downs,
        }


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
