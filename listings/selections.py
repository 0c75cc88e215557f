"""Lists of posts and comments as queries, for a caller that pages through them in both directions."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from accounts.models import User, Viewer
from comments.models import Comment
from comments.selectors import COMMENT_ROWS, profile_comments, whole_comments
from comments.shown import Context, show_comment
from comments.threads.contest import outside_contests
from communities.selectors import readable_among
from communities.standing import standing_of
from core.cursors import NEWEST, Order
from core.ids import Kind, ThingId
from listings.mixed import Item
from listings.ordering.rankings import Ranking
from listings.scopes import Scope
from posts.content import HIDDEN, Status
from posts.links import link_key, tidy_link
from posts.models import Post
from posts.overlay import personalised
from posts.selectors import POST_ROWS, profile_posts, whole_posts, with_attachments, with_facts
from posts.shown import show_post
from votes.models import Bookmark, Shelf, Vote

BY_LISTING = Order("listed_at", datetime)  # an annotation: when it came onto the list


class Selection(NamedTuple):
    rows: dict[Kind, QuerySet[Any]]
    order: Order = NEWEST

    def only(self, kind: Kind | None) -> "Selection":
        return self._replace(rows={kind: self.rows[kind]} if kind in self.rows else {}) if kind else self


def shown_things(viewer: Viewer, ids: Iterable[ThingId]) -> list[Item]:
    """In that order, with placeholders, and without those that do not exist for the viewer. Not cached."""
    ids, standing = list(dict.fromkeys(ids)), standing_of(viewer)
    comments = COMMENT_ROWS.many(pk for kind, pk in ids if kind == Kind.COMMENT)
    wanted = {pk for kind, pk in ids if kind == Kind.POST}
    posts = POST_ROWS.many(wanted | {comment.post_id for comment in comments.values()})
    contexts = {pk: Context.of(post) for pk, post in posts.items()}
    items: list[Item] = [
        *(show_post(row, standing) for row in with_attachments(posts[pk] for pk in wanted & posts.keys())),
        *(show_comment(row, standing, contexts[row.post_id]) for row in with_facts(comments.values())),
    ]
    readable = readable_among({item.community_id for item in items}, standing)
    by_id = {item.thing_id: item for item in items if item.community_id in readable}
    return personalised([by_id[thing_id] for thing_id in ids if thing_id in by_id], standing)


def newest_posts(viewer: Viewer, scope: Scope) -> Selection:
    if (standing := standing_of(viewer)).user_id:
        scope = replace(scope, unwanted=scope.unwanted_by(standing))
    return Selection({Kind.POST: Post.objects.filter(scope.holds, status=Status.VISIBLE)})


def newest_comments(viewer: Viewer, scope: Scope) -> Selection:
    standing = standing_of(viewer)
    # AutoModerator's replies can quote a post that was never let through.
    under_hidden = Exists(Post.objects.filter(pk=OuterRef("post"), status__in=HIDDEN))
    comments = Comment.objects.filter(
        scope.within, standing.unblocked(), ~under_hidden, status=Status.VISIBLE
    )
    return Selection({Kind.COMMENT: comments.exclude(community__in=scope.unwanted_by(standing).muted)})


def written_by(author: User, viewer: Viewer, ranking: Ranking) -> Selection:
    recent = Q(created_at__gt=timezone.now() - ranking.max_age) if ranking.max_age else Q()
    posts, comments = profile_posts(author, viewer), profile_comments(author, viewer)
    if ranking.order != NEWEST:
        comments = comments.filter(outside_contests(standing_of(viewer)))
    return Selection({Kind.POST: posts.filter(recent), Kind.COMMENT: comments.filter(recent)}, ranking.order)


def shelved_by(reader: User, shelf: Shelf) -> Selection:
    return _marked(reader, Bookmark.objects.filter(user=reader, shelf=shelf), "created_at")


def voted_on_by(voter: User, direction: int) -> Selection:
    return _marked(voter, Vote.objects.filter(user=voter, dir=direction), "cast_at")


def linking_to(url: str, viewer: Viewer) -> Selection:
    same = whole_posts(viewer).filter(status=Status.VISIBLE, link_key=link_key(tidy_link(url)))
    return Selection({Kind.POST: same})


def duplicates_of(post: Post, viewer: Viewer) -> Selection:
    """Other posts of its link, and its crossposts. A post that is not on show has none."""
    same = Q(pk__in=[])
    if post.status == Status.VISIBLE:
        same |= Q(link_key=post.link_key) if post.link_key else Q()
        same |= Q(original=post.original_id or post.pk)
    return Selection({Kind.POST: whole_posts(viewer).filter(same, status=Status.VISIBLE).exclude(pk=post.pk)})


def _marked(reader: User, marks: QuerySet[Any], when: str) -> Selection:
    def among(rows: QuerySet[Any], kind: Kind) -> Any:
        of_kind = marks.filter(kind=kind)
        time = Subquery(of_kind.filter(thing_id=OuterRef("pk")).values(when))
        return rows.filter(pk__in=of_kind.values("thing_id")).annotate(listed_at=time)

    kinds = {Kind.POST: whole_posts(reader), Kind.COMMENT: whole_comments(reader)}
    return Selection({kind: among(rows, kind) for kind, rows in kinds.items()}, BY_LISTING)
