"""Stores staged rows in short transactions. What is stored already is left alone, so a rerun is safe."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Any

from accounts.services import imported_authors
from comments.importing import graft_comments
from comments.models import MAX_DEPTH, Comment
from communities.models import Community
from communities.services import imported_community
from core.markdown import render_markdown
from interop.archives.report import Place, Report
from interop.archives.rows import Row
from posts.importing import insert_posts
from posts.links import link_key
from posts.models import Post, PostKind
from search.indexing import catch_up

BATCH_SIZE = 2000

Batch = list[tuple[Place, Row]]


def load_posts(rows: Iterable[tuple[Place, Row]], report: Report, *, merge: bool) -> None:
    community_named = cache(imported_community)
    for batch in _whole_threads(rows):
        stored = _communities_of({row.id for _, row in batch})
        new = []
        for place, row in batch:
            if row.id in stored and _names(row, stored[row.id]):
                report.already_here += 1
            elif row.id in stored:
                report.skip(place, "its id belongs to a post in another community")
            elif reason := _refusal(community_named(row.community), merge=merge):
                report.skip(place, reason)
            else:
                new.append(row)
        insert_posts(
            [
                Post(
                    **fields,
                    community=community_named(row.community),
                    kind=PostKind.LINK if row.url else PostKind.TEXT,
                    title=row.title,
                    url=row.url,
                    link_key=link_key(row.url),
                    nsfw=row.nsfw,
                )
                for row, fields in _with_content_fields(new)
            ]
        )
        catch_up()
        report.posts += len(new)
        report.advance(len(batch))


def load_comments(rows: Iterable[tuple[Place, Row]], report: Report, *, merge: bool) -> None:
    for batch in _whole_threads(rows):
        communities = _communities_of({row.post_id for _, row in batch})
        welcome = []
        for place, row in batch:
            if not (community := communities.get(row.post_id)):
                report.skip(place, "its post is neither in the files nor on this site")
            elif row.community and not _names(row, community):
                report.skip(place, "its post's id belongs to a post in another community")
            elif reason := _refusal(community, merge=merge):
                report.skip(place, reason)
            else:
                welcome.append((place, row))
        new = _parents_first(welcome, report)
        report.advance(len(batch) - len(new))
        for start in range(0, len(new), BATCH_SIZE):
            comments = [
                Comment(
                    **fields,
                    post_id=row.post_id,
                    parent_id=row.parent_id,
                    community=communities[row.post_id],
                )
                for row, fields in _with_content_fields(new[start : start + BATCH_SIZE])
            ]
            graft_comments(comments)
            catch_up()
            report.comments += len(comments)
            report.advance(len(comments))


def _communities_of(post_ids: set[int]) -> dict[int, Community]:
    posts = Post.objects.filter(pk__in=post_ids).select_related("community")
    return {post.pk: post.community for post in posts.only("community__name", "community__is_imported")}


def _names(row: Row, community: Community) -> bool:
    return row.community.lower() == community.name.lower()


def _refusal(community: Community, *, merge: bool) -> str | None:
    return (
        None
        if community.is_imported or merge
        else f"{community} was created on this site (--merge adds to it)"
    )


def _whole_threads(rows: Iterable[tuple[Place, Row]]) -> Iterator[Batch]:
    batch: Batch = []
    for place, row in rows:
        if len(batch) >= BATCH_SIZE and row.post_id != batch[-1][1].post_id:
            yield batch
            batch = []
        batch.append((place, row))
    if batch:
        yield batch


def _parents_first(batch: Batch, report: Report) -> list[Row]:
    """The rows that can be stored, each after its parent. The rest are accounted for in the report."""
    mentioned = {pk for _, row in batch for pk in (row.id, row.parent_id) if pk}
    stored = list(Comment.objects.filter(pk__in=mentioned).values_list("pk", "post", "depth"))
    stored_in = {pk: post_id for pk, post_id, _ in stored}
    waiting: defaultdict[tuple[int, int | None], Batch] = defaultdict(list)
    for place, row in batch:
        if stored_in.get(row.id) == row.post_id:
            report.already_here += 1
        elif row.id in stored_in:
            report.skip(place, "its id belongs to a comment on another post")
        else:
            waiting[row.post_id, row.parent_id].append((place, row))

    ordered = []
    parents = deque([*((None, post_id, 0) for post_id in {row.post_id for _, row in batch}), *stored])
    while parents:
        parent_id, post_id, depth = parents.popleft()
        for place, row in waiting.pop((post_id, parent_id), ()):
            if depth < MAX_DEPTH:
                ordered.append(row)
            else:
                report.skip(place, f"it is more than {MAX_DEPTH:,} levels deep")
            parents.append((row.id, post_id, depth + 1))
    for orphans in waiting.values():
        for place, _ in orphans:
            report.skip(place, "a comment above it is neither in the files nor on this site")
    return ordered


def _with_content_fields(rows: list[Row]) -> Iterator[tuple[Row, dict[str, Any]]]:
    authors = imported_authors(row.author for row in rows if row.author)
    for row in rows:
        ups, downs = max(row.score, 0), max(-row.score, 0)
        fields = {
            "pk": row.id,
            "author_id": authors[row.author] if row.author else None,
            "created_at": datetime.fromtimestamp(row.created, UTC),
            "edited_at": datetime.fromtimestamp(row.edited, UTC) if row.edited else None,
            "status": row.status,
            "body": row.body,
            "body_html": render_markdown(row.body),
        }
        yield row, fields | {"base_ups": ups, "ups": ups, "base_downs": downs, "downs": downs}
