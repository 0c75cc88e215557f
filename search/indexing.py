"""Keeps the index up to date from the outbox."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db import transaction

from comments.events import CommentChanged
from comments.models import Comment
from communities.events import CommunityChanged
from core.events import Event, drain, publish
from core.ids import Kind
from core.postgres import sql
from posts.content import Status
from posts.events import ContentImported, CrosspostsChanged, PostsChanged
from posts.models import Post
from search.backends import backend
from search.backends.interface import Subject
from search.backends.postgres import PostgresBackend
from search.batches import in_batches, lengths
from search.documents import comment_document, documents, robot_ids
from search.events import IndexingPostponed
from votes.events import TotalsChanged

BACKLOG_QUEUE = "search backlog"
SUBJECTS: dict[int, Subject] = {Kind.POST: Subject.POSTS, Kind.COMMENT: Subject.COMMENTS}


def follow_changes(events: list[Event]) -> None:
    changed: defaultdict[Subject, set[int]] = defaultdict(set)
    for event in events:
        match event:
            case PostsChanged(ids) | CrosspostsChanged(ids):
                changed[Subject.POSTS].update(ids)
            case CommentChanged(comment_id=pk):
                changed[Subject.COMMENTS].add(pk)
            case CommunityChanged(pk):
                changed[Subject.COMMUNITIES].add(pk)
            case ContentImported(kind, ids) | TotalsChanged(kind, _, ids):
                changed[SUBJECTS[kind]].update(ids)
            case IndexingPostponed(name, ids):
                changed[Subject(name)].update(ids)
    for subject, pks in changed.items():
        batches = in_batches(dict.fromkeys(pks, 0) | dict(lengths(subject).filter(sql.among(pks))))
        if first := next(batches, None):
            index(subject, first)
        for rest in batches:
            publish(IndexingPostponed(subject, rest))


@transaction.atomic
def index(subject: Subject, ids: Collection[int]) -> None:
    """Make the index say of these what the database does now."""
    take_turn()
    found = documents(subject, ids)
    backend().write(subject, found, gone=sorted(set(ids) - {document.pk for document in found}))


def index_in_bulk(posts: Sequence[Post], comments: Sequence[Comment]) -> None:
    """In the transaction that inserts them. Nobody else sees them yet, so PostgreSQL's needs no turn."""
    post_ids, robots = [post.pk for post in posts], robot_ids()
    visible = [one for one in comments if one.status == Status.VISIBLE and one.author_id not in robots]
    if isinstance(store := backend(), PostgresBackend):
        store.add_in_bulk(Subject.POSTS, documents(Subject.POSTS, post_ids) if posts else [])
        store.add_in_bulk(Subject.COMMENTS, [*map(comment_document, visible)])
    else:
        publish(IndexingPostponed(Subject.POSTS, post_ids))
        publish(IndexingPostponed(Subject.COMMENTS, [comment.pk for comment in visible]))


def settle_bulk(*, while_adding: bool = False) -> None:
    """Now and then during an import, and at its end: searches are slower until then."""
    if isinstance(store := backend(), PostgresBackend):
        store.settle(while_adding=while_adding)


def take_turn() -> None:
    """One writer at a time, or the slower of two could write what it had read earlier."""
    sql.lock("search index")


def catch_up() -> None:
    """An importer calls this after each batch, so that it never runs ahead of the index."""
    while drain(BACKLOG_QUEUE):
        pass
