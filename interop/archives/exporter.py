"""Writes a community as the rows of a dump: what a reader who is let in sees, and nothing more."""

import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from html import escape
from pathlib import Path
from typing import IO, Any

import orjson
from django.conf import settings
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.http import int_to_base36

from accounts.models import ERASED_PREFIX, IMPORTED_PREFIX
from articles.selectors import is_article
from comments.models import Comment
from communities.models import OPEN_TO_READ, Access, Community
from core.ids import Kind, ThingId
from core.web.jinja import url
from interop.archives.compression import packing
from interop.archives.fields import OWN_FIELDS, looks_taken_down, site_mark
from interop.models import Gap
from posts.content import BYLINE, HIDDEN, Content, Status
from posts.models import Post, PostKind
from posts.selectors import WITH_FILES
from posts.visibility import C

AT_ONCE = 200

Json = dict[str, Any]


class Export:
    def __init__(self, community: Community) -> None:
        self.community, self.counts = community, Counter[str]()
        self.posts = self._rows_of(Post.objects.all()).select_related("flair", "poll")
        self.comments = self._rows_of(Comment.objects.all()).annotate(pinned_id=F("post__pinned_comment_id"))

    def write(self, path: Path, advance: Callable[[int], None]) -> None:
        """The file appears whole or not at all."""
        with tempfile.TemporaryDirectory(prefix=".export-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file, packing(file, path) as packed:
                self._write_rows(packed, advance)
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            draft.chmod(0o644 if self.community.access in OPEN_TO_READ else 0o600)
            draft.replace(path)

    def _write_rows(self, file: IO[bytes], advance: Callable[[int], None]) -> None:
        for row in self._rows():
            file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
            advance(1)

    def _rows_of(self, rows: QuerySet[C]) -> QuerySet[C]:
        # An import makes the placeholders again, and can then still fill them.
        gap = Gap.objects.filter(kind=rows.model.thing_kind, thing_id=OuterRef("pk"))
        byline = {name: BYLINE[name] for name in ("author_name", "author_flair")}
        own: QuerySet[C] = rows.filter(~Exists(gap), community=self.community).annotate(**byline)
        return own.defer("body_html").order_by("pk")

    def _rows(self) -> Iterator[Json]:
        for post in self.posts.prefetch_related("poll__options", "media").iterator(AT_ONCE):
            self.counts["posts"] += 1
            yield self._post(post)
        for comment in self.comments.iterator(AT_ONCE):
            self.counts["comments"] += 1
            yield self._comment(comment)

    def _post(self, post: Post) -> Json:
        row = self._shared(post, "selftext", post.title) | {
            "permalink": f"/r/{self.community.name}/comments/{int_to_base36(post.pk)}/{post.slug}/",
            "num_comments": post.comment_count,
            "over_18": post.nsfw,
            "is_self": post.kind != PostKind.LINK,
        }
        if post.status != Status.VISIBLE:
            cause = "deleted" if post.status == Status.DELETED else "moderator"
            return row | {"title": row["selftext"], "removed_by_category": cause}
        row |= {"title": _escaped(post.title), "spoiler": post.spoiler, "stickied": post.pin_slot is not None}
        row["suggested_sort"] = post.suggested_sort.replace("best", "confidence") or None
        if is_article(post) and post.article.metered:
            self.counts["metered"] += 1
        elif is_article(post):
            row["selftext"] = _escaped(post.article.body)
        if link := self._link(post):
            row |= {"is_self": False, "url": _escaped(link)}
        if flair := post.flair:
            template_id = flair.reddit_id or (flair.pk if flair.listed else None)
            row |= {"link_flair_text": _escaped(flair.text), "link_flair_css_class": flair.css_class}
            row["link_flair_template_id"] = template_id
        if post.kind == PostKind.CROSSPOST:
            row["crosspost_parent"] = str(ThingId(Kind.POST, post.original_id or 0))
        if post.kind == PostKind.POLL:
            options = [
                {"text": _escaped(one.text), "vote_count": one.votes} for one in post.poll.options.all()
            ]
            ends = round(post.poll.closes_at.timestamp() * 1000)
            row["poll_data"] = {"options": options, "voting_end_timestamp": ends}
        return row

    def _link(self, post: Post) -> str:
        if post.kind == PostKind.CROSSPOST:
            # The id alone finds it, and the original's community may since have become private.
            original = int_to_base36(post.original_id or 0)
            return f"{settings.SITE_URL}/r/{self.community.name}/comments/{original}/"
        if post.kind in WITH_FILES:
            self.counts["with files"] += 1
            first = min(post.media.all(), key=lambda media: media.position, default=None)
            return settings.SITE_URL + url("media", first.pk) if first and settings.SITE_URL else ""
        return post.url

    def _comment(self, comment: Comment) -> Json:
        post, own = int_to_base36(comment.post_id), int_to_base36(comment.pk)
        return self._shared(comment, "body") | {
            "link_id": f"t3_{post}",
            "parent_id": str(comment.answers),
            "permalink": f"/r/{self.community.name}/comments/{post}/_/{own}/",
            "stickied": vars(comment)["pinned_id"] == comment.pk,
        }

    def _shared(self, item: Content, text_key: str, title: str = "") -> Json:
        access = self.community.access if self.community.access in OPEN_TO_READ else Access.PRIVATE
        own: Json = {"access": access, "downs": item.downs}
        row = {
            "id": int_to_base36(item.pk),
            "name": str(item.thing_id),
            "subreddit": self.community.name,
            "subreddit_type": access,
            "author": "[deleted]",
            "created_utc": _seconds(item.created_at),
            "edited": False,
            "score": item.ups - item.downs,
            "locked": item.locked,
            text_key: "[deleted]" if item.status == Status.DELETED else "[removed]",
            OWN_FIELDS: own,
        }
        if item.status in HIDDEN:
            own["hidden_on"] = site_mark()
        if item.status != Status.VISIBLE:
            return row
        if looks_taken_down(item.body) or looks_taken_down(title):
            own["verbatim"] = True
        if item.author_name and not item.author_name.startswith(ERASED_PREFIX):
            row["author"] = item.author_name.removeprefix(IMPORTED_PREFIX)
            row["author_flair_text"] = _escaped(item.author_flair[1]) if item.author_flair else None
        row["edited"] = _seconds(item.edited_at) if item.edited_at else False
        return row | {
            text_key: _escaped(item.body),
            "distinguished": "moderator" if item.distinguished else None,
        }


def _escaped(text: str) -> str:
    """As Reddit does. An import undoes it once, so a typed `&amp;` comes back as that."""
    return escape(text, quote=False)


def _seconds(moment: datetime) -> float:
    return moment.timestamp() if moment.microsecond else int(moment.timestamp())
