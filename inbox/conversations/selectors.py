from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from accounts.models import User
from communities.standing import standing_of
from core.cursors import HIGHEST_ID, Order, Page
from core.refusals import NotFound
from inbox.models import Conversation, Message, Notice
from inbox.shown import ShownConversation, ShownMessage, name_of

BY_ACTIVITY = Order("updated_at", datetime)


class InTopic(NamedTuple):
    """A message with a subject starts a topic, and those without one continue it."""

    message: Message
    first: Message
    previous_id: int | None


def conversations_for(user: User) -> QuerySet[Conversation]:
    """One with somebody whom they block is out of sight, until they unblock."""
    own = Conversation.objects.filter(owner=user).select_related("owner", "other")
    return own.exclude(other__in=standing_of(user).blocked)


def find_conversation(user: User, conversation_id: int) -> Conversation:
    if conversation := conversations_for(user).filter(pk=conversation_id).first():
        return conversation
    raise NotFound(_("You have no such conversation."))


def conversation_with(user: User, name: str) -> Conversation | None:
    return conversations_for(user).filter(other__username__iexact=name).first()


def conversations_of(user: User, *, after: str | None, limit: int) -> Page[ShownConversation]:
    page = BY_ACTIVITY.page(conversations_for(user), after=after, limit=limit)
    return Page(_summaries(user, page.items), page.after)


def messages_in(conversation: Conversation, *, after: str | None, limit: int) -> Page[ShownMessage]:
    """Newest first."""
    page = HIGHEST_ID.page(conversation.messages.all(), after=after, limit=limit)
    return Page([ShownMessage.of(message, conversation) for message in page.items], page.after)


def shown_message(conversation: Conversation, message_id: int) -> ShownMessage:
    if message := conversation.messages.filter(pk=message_id).first():
        return ShownMessage.of(message, conversation)
    raise NotFound(_("You have no such message."))


def messages_of(user: User) -> QuerySet[Message]:
    return Message.objects.filter(conversation__in=conversations_for(user))


def in_topics(messages: QuerySet[Message]) -> list[InTopic]:
    earlier = Message.objects.filter(conversation=OuterRef("conversation"), pk__lte=OuterRef("pk")).values(
        "pk"
    )
    rows = messages.select_related("conversation__owner", "conversation__other", "notice").annotate(
        first_id=Coalesce(earlier.exclude(subject="").order_by("-pk")[:1], earlier.order_by("pk")[:1]),
        previous_id=Subquery(earlier.order_by("-pk")[1:2]),
    )
    firsts = Message.objects.in_bulk({row.first_id for row in rows})
    return [
        InTopic(row, firsts.get(row.first_id, row), None if row.first_id == row.pk else row.previous_id)
        for row in rows
    ]


def _summaries(user: User, conversations: Collection[Conversation]) -> list[ShownConversation]:
    last = Message.objects.filter(conversation=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    these = Conversation.objects.filter(pk__in=[conversation.pk for conversation in conversations])
    latest = {m.conversation_id: m for m in Message.objects.filter(pk__in=these.values(last=Subquery(last)))}
    waiting = Notice.objects.filter(recipient=user, read=False, message__conversation__in=these)
    unread = dict(waiting.values_list("message__conversation").annotate(Count("pk")))
    return [
        ShownConversation(
            one.pk, name_of(one.other), unread.get(one.pk, 0), ShownMessage.of(latest[one.pk], one)
        )
        for one in conversations
        if one.pk in latest
    ]
