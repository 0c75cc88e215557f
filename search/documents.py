"""What is indexed of each post, comment and community. After a change here, raise `rebuilding.FORMAT`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Any
from urllib.parse import quote, urlsplit

import regex
from django.db.models import Case, F, Model, Q, QuerySet, When

from accounts.models import IMPORTED_PREFIX, ROBOT_NAME, User
from comments.models import Comment
from communities.models import Community
from core.markdown import plain_text
from core.postgres import sql
from posts.content import Status
from posts.links import spellings_of
from posts.models import PollOption, Post, PostKind
from search.backends.interface import Document, Label, Subject
from search.words import Phrase, folded, stems

MOST_BYTES, MOST_TITLE_BYTES = 400_000, 10_000  # a tsvector holds 1 MB, and imported text has no limit
PART_OF_NAME = regex.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
SOURCES: dict[Subject, tuple[type[Model], str]] = {  # and the column that holds most of the text
    Subject.COMMUNITIES: (Community, "description"),
    Subject.POSTS: (Post, "body"),
    Subject.COMMENTS: (Comment, "body"),
}
SHARED = ("pk", "community_id", "author_id", "created_at", "ups", "downs", "body_html")


def documents(subject: Subject, ids: Collection[int]) -> list[Document]:
    """Of those that can be found at all."""
    make: Callable[[Collection[int]], Iterator[Document]] = {
        Subject.POSTS: _posts,
        Subject.COMMENTS: _comments,
        Subject.COMMUNITIES: _communities,
    }[subject]
    return list(make(ids))


def comment_document(row: Any) -> Document:
    """Of a visible comment, or a row with the same names."""
    return _content(row, [Label("post", row.post_id)], "", [plain_text(row.body_html)])


def site_label(host: str) -> Label:
    return Label("site", quote(spellings_of(host)[-1])[-255:])


def robot_ids() -> set[int]:
    """AutoModerator, ours or Reddit's, says the same everywhere, and can quote a post that is not on show."""
    named = Q(username__iexact=ROBOT_NAME) | Q(username__iexact=IMPORTED_PREFIX + ROBOT_NAME)
    return set(User.objects.filter(named).values_list("pk", flat=True))


def _posts(ids: Collection[int]) -> Iterator[Document]:
    # A crosspost's own column says "[unavailable]" while its original is hidden.
    heading = Case(When(borrows_title=True, then="original__title"), default=F("title"))
    posts = Post.objects.filter(sql.among(ids), status=Status.VISIBLE).annotate(heading=heading)
    rows = list(posts.values_list(*SHARED, "heading", "kind", "url", "link_title", "flair_id", named=True))
    options = defaultdict(list)
    polls = [row.pk for row in rows if row.kind == PostKind.POLL]
    for pk, text in PollOption.objects.filter(poll__in=polls).values_list("poll", "text"):
        options[pk].append(text)
    for row in rows:
        labels = [Label("kind", row.kind), *_sites(row.url)]
        labels += [Label("flair", row.flair_id)] if row.flair_id else []
        yield _content(
            row, labels, row.heading, [plain_text(row.body_html), row.link_title, *options[row.pk]]
        )


def _comments(ids: Collection[int]) -> Iterator[Document]:
    robots = robot_ids()
    comments: QuerySet[Comment] = Comment.objects.filter(sql.among(ids), status=Status.VISIBLE).order_by()
    for row in comments.values_list(*SHARED, "post_id", named=True):
        if row.author_id not in robots:
            yield comment_document(row)


def _communities(ids: Collection[int]) -> Iterator[Document]:
    for one in Community.objects.filter(pk__in=ids):
        parts = PART_OF_NAME.findall(one.name)
        yield Document(
            pk=one.pk,
            community_id=one.pk,
            created_at=one.created_at,
            score=one.subscriber_count,
            title=stems(" ".join([one.name, *parts, one.title])),
            body=stems(plain_text(one.description_html)),
            labels=[Label("community", one.pk)],
            names=[folded(name) for name in (one.name, *parts)],
        )


def _content(row: Any, labels: list[Label], title: str, texts: list[str]) -> Document:
    labels += [Label("community", row.community_id), Label("author", row.author_id or 0)]
    heading, body = _stems_within(title, MOST_TITLE_BYTES), _stems_within(" ".join(texts), MOST_BYTES)
    return Document(row.pk, row.community_id, row.created_at, row.ups - row.downs, heading, body, labels)


def _stems_within(text: str, most: int) -> Phrase:
    if len(text) < most and text.isascii():
        return stems(text) if text else ()
    # Measured afterwards, since one character can stand for a whole phrase.
    return tuple(" ".join(stems(text[:most])).encode()[:most].decode(errors="ignore").split())


def _sites(url: str) -> list[Label]:
    """Its host and each domain above it."""
    try:
        parts = (urlsplit(url).hostname or "").split(".")[-10:]
    except ValueError:  # an archive's links are not checked
        return []
    return [site_label(".".join(parts[start:])) for start in range(len(parts)) if parts[start]]
