"""Notices and messages as their owner sees them."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Self

from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from accounts.models import User
from comments.shown import ShownComment
from core.ids import Kind, ThingId
from core.markdown import excerpt
from inbox.models import Conversation, Letter, Message, NoticeType
from posts.shown import ShownPost


def name_of(user: User) -> str | None:
    return None if user.is_erased else user.username


class ShownMessage(NamedTuple):
    pk: int
    conversation_id: int
    author: str | None
    outgoing: bool
    body: str
    body_html: SafeString
    created_at: datetime
    subject: str | None

    @classmethod
    def of(cls, message: Message, conversation: Conversation) -> Self:
        author = name_of(conversation.owner if message.outgoing else conversation.other)
        html = SafeString(message.body_html)  # sanitised when it was written
        said = message.body, html, message.created_at, message.subject or None
        return cls(message.pk, conversation.pk, author, message.outgoing, *said)

    @property
    def in_context(self) -> str:
        return f"{reverse('conversation', args=[self.conversation_id])}#message-{self.pk}"

    @property
    def excerpt(self) -> str:
        return excerpt(self.body_html)


class ShownLetter(NamedTuple):
    community: str | None
    subject: str
    body: str
    body_html: SafeString
    in_context: str
    created_at: datetime

    @classmethod
    def of(cls, letter: Letter) -> Self:
        sender, html = letter.community.name if letter.community else None, SafeString(letter.body_html)
        return cls(sender, letter.subject, letter.body, html, letter.address, letter.created_at)


class ShownConversation(NamedTuple):
    pk: int
    other: str | None
    unread: int
    latest: ShownMessage


class Place(NamedTuple):
    community: str
    post_id: ThingId
    title: str | None


@dataclass(frozen=True)
class ShownNotice:
    pk: int
    type: str
    read: bool
    created_at: datetime
    subject: ShownPost | ShownComment | ShownMessage | ShownLetter
    award: dict[str, str] | None
    # For a reply: the recipient's post or comment, and whether they have muted it since.
    answers: ThingId | None
    muted: bool

    @property
    def thing(self) -> ShownPost | ShownComment | None:
        return self.subject if isinstance(self.subject, ShownPost | ShownComment) else None

    @property
    def message(self) -> ShownMessage | None:
        return self.subject if isinstance(self.subject, ShownMessage) else None

    @property
    def letter(self) -> ShownLetter | None:
        return self.subject if isinstance(self.subject, ShownLetter) else None

    @property
    def subject_line(self) -> str | None:
        return written.subject if (written := self.letter or self.message) else None

    @property
    def community(self) -> str | None:
        return source.community if (source := self.letter or self.place) else None

    @property
    def author(self) -> str | None:
        if isinstance(self.subject, ShownMessage):
            return self.subject.author
        return self.thing.author.name if self.thing and self.thing.author and not self.award else None

    @property
    def place(self) -> Place | None:
        if isinstance(thing := self.thing, ShownComment):
            return Place(thing.post.community, thing.post.post_id, thing.post.title)
        return Place(thing.community, thing.thing_id, thing.title) if thing else None

    @property
    def headline(self) -> str:
        if self.letter:
            return self.letter.subject
        name = self.author or _("A deleted account")
        is_about = self.answers or (self.thing and self.thing.thing_id)
        on_a_post = bool(is_about and is_about.kind == Kind.POST)
        if self.award:
            words = (
                _("Your post received an award: {award}")
                if on_a_post
                else _("Your comment received an award: {award}")
            )
            return words.format(award=self.award["name"])
        if self.type == NoticeType.REPLY:
            words = _("{name} replied to your post") if on_a_post else _("{name} replied to your comment")
        else:
            words = _("{name} sent you a message") if self.message else _("{name} mentioned you")
        return words.format(name=name)
