"""What rules can ask about a post or comment. Attributes are named as the language's keys.

A field that is None does not apply to the item, and a search skips it.
"""

import re
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlsplit

from django.utils import timezone
from django.utils.http import int_to_base36

from articles.selectors import is_article, whole_body
from comments.models import Comment
from comments.things.selectors import Thing, post_of
from communities.flair.worn import Worn, worn
from communities.models import Community
from communities.standing import IN_OPEN_COMMUNITY
from core.postgres import sql
from moderation import cases
from moderation.automod.authors import Account, AuthorFacts, Flaired
from moderation.automod.language.rules import Target
from moderation.models import Source
from posts.content import Status
from posts.links import spellings_of
from posts.models import TEXT_KINDS, Post, PostKind
from posts.selectors import posts_to_show

# Reddit's hosts for uploads, by which existing configs tell images and videos from links.
UPLOAD_DOMAINS: dict[str, str] = {PostKind.IMAGE: "i.redd.it", PostKind.VIDEO: "v.redd.it"}
WITHOUT_ENDS = re.compile(r"\w(?:.*\w)?", re.DOTALL)


@dataclass
class Scene:
    """Where items are judged."""

    community: Community
    origin: str
    accounts: dict[int, Account] = field(default_factory=dict)

    def account(self, user_id: int) -> Account:
        return self.accounts.setdefault(user_id, Account(user_id, self.community))


class CommunityFacts(NamedTuple):
    name: str
    is_nsfw: bool = False


class ItemFacts:
    kind: Target

    def __init__(self, item: Thing, scene: Scene, now: datetime | None = None) -> None:
        self.item, self.scene, self.now = item, scene, now or timezone.now()
        self.post = post_of(item)
        self.is_edited = item.edited_at is not None
        self.subreddit = CommunityFacts(scene.community.name, scene.community.nsfw)

    @property
    def id(self) -> str:
        if self.item.pk is None:
            table = self.item._meta.db_table
            [(self.item.pk,)] = sql.rows("SELECT nextval(pg_get_serial_sequence(%s, 'id'))", [table])
        return int_to_base36(self.item.pk)

    @property
    def permalink(self) -> str:
        return self.scene.origin + self.item.get_absolute_url() if self.id else ""

    @property
    def bodies(self) -> list[str]:
        return [self.item.body]

    def bodies_to_check(self, *, without_quotes: bool) -> list[str]:
        return self._unquoted if without_quotes else self.bodies

    def body_length(self, *, without_quotes: bool) -> int:
        words = WITHOUT_ENDS.search("".join(self.bodies_to_check(without_quotes=without_quotes)[:1]))
        return len(words[0]) if words else 0

    @cached_property
    def _unquoted(self) -> list[str]:
        lines = (body.split("\n") for body in self.bodies)
        return ["\n".join(line for line in body if line.lstrip()[:1] not in ("", ">")) for body in lines]

    @cached_property
    def author(self) -> AuthorFacts | None:
        return self._person(self.item.author_id)

    @cached_property
    def reports(self) -> int:
        return cases.open_flags(self.item).filter(source=Source.REPORT).count()

    @cached_property
    def held_as_spam(self) -> bool:
        return cases.open_flags(self.item).filter(holds=True).exclude(source=Source.AUTOMOD).exists()

    def _person(self, user_id: int | None) -> AuthorFacts | None:
        if user_id is None:
            return None
        return AuthorFacts(self.scene.account(user_id), user_id == self.post.author_id, self.now)


class CommentFacts(ItemFacts):
    kind = Target.COMMENT
    item: Comment

    @property
    def is_top_level(self) -> bool:
        return self.item.parent_id is None

    @cached_property
    def parent_submission(self) -> "PostFacts":
        return PostFacts(self.post, self.scene, self.now)


class PostFacts(ItemFacts, Flaired):
    kind = Target.POST

    @cached_property
    def flair(self) -> Worn:
        return worn(self.scene.community.about, self.post.flair_id)

    @cached_property
    def original(self) -> Post | None:
        """Only while everyone may see it, since placeholders repeat what it says."""
        if self.post.kind != PostKind.CROSSPOST:
            return None
        public = posts_to_show().filter(IN_OPEN_COMMUNITY, status=Status.VISIBLE)
        return public.filter(pk=self.post.original_id or 0).first()

    @property
    def shown(self) -> Post:
        return self.original or self.post

    @cached_property
    def types(self) -> set[str]:
        if self.post.kind == PostKind.CROSSPOST:
            return {"crosspost"}
        kinds = {"text": self._is_text, "link": not self._is_text}
        kinds |= {"poll": self.is_poll, "gallery": self.is_gallery}
        return {name for name, holds in kinds.items() if holds}

    @property
    def title(self) -> str:
        return self.post.title

    @property
    def bodies(self) -> list[str]:
        if is_article(self.post):
            return [whole_body(self.post)]
        bodies = [self.shown.body] if self._is_text or self.shown.body else []
        # Unlike Reddit's, a crosspost here can have words of its own.
        return [*bodies, self.post.body] if self.original and self.post.body else bodies

    @property
    def url(self) -> str | None:
        return None if self._is_text else self.shown.url

    @cached_property
    def domain(self) -> list[str]:
        if self.shown.url:
            return spellings_of(urlsplit(self.shown.url).hostname or "")
        return [UPLOAD_DOMAINS.get(self.shown.kind) or f"self.{self.shown.community_name}"]

    @property
    def is_poll(self) -> bool:
        return self.post.kind == PostKind.POLL

    @property
    def is_gallery(self) -> bool:
        return self.post.kind == PostKind.IMAGE and len(self.post.shown_media) > 1

    @property
    def poll_option_text(self) -> list[str]:
        return [option.text for option in self.post.shown_poll.options] if self.post.shown_poll else []

    @property
    def poll_option_count(self) -> int | None:
        return len(self.poll_option_text) or None

    @property
    def past_archive_date(self) -> bool:
        return self.post.is_archived

    @property
    def crosspost_id(self) -> str | None:
        return int_to_base36(self.original.pk) if self.original else None

    @property
    def crosspost_title(self) -> str | None:
        return self.original.title if self.original else None

    @cached_property
    def crosspost_author(self) -> AuthorFacts | None:
        return self._person(self.original.author_id) if self.original else None

    @property
    def crosspost_subreddit(self) -> CommunityFacts | None:
        # An NSFW community marks every post, and so the original's mark stands in for it.
        return CommunityFacts(self.original.community_name, self.original.nsfw) if self.original else None

    @property
    def _is_text(self) -> bool:
        return self.shown.kind in TEXT_KINDS


def facts_of(item: Thing, scene: Scene, now: datetime | None = None) -> ItemFacts:
    return (CommentFacts if isinstance(item, Comment) else PostFacts)(item, scene, now)
