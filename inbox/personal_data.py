"""A person's inbox and messages, for their export and for when they delete their account."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, F, OuterRef

from accounts.deletion import WritingDisowned
from accounts.export import Part
from accounts.models import Block, User
from core.caches.invalidation import invalidate
from inbox.conversations.services import lock_pair
from inbox.mail.choices import mailed_types
from inbox.models import Conversation, Letter, MailChoice, Message, Notice, inbox_tag
from inbox.shown import name_of


def export(user: User) -> Iterator[Part]:
    messages = Message.objects.filter(conversation__owner=user).select_related("conversation__other")
    yield "messages.json", map(_message, messages.order_by("conversation", "pk").iterator())
    letters = Letter.objects.filter(notice__recipient=user).order_by("pk")
    yield "from-moderators.json", letters.values("subject", "body", createdAt=F("created_at"))
    yield "email-notices.json", ({"type": name} for name in mailed_types(user))


def erase(user: User) -> None:
    """What they sent stays with its recipients, without a name."""
    for other_id in Conversation.objects.filter(owner=user).order_by("other").values_list("other", flat=True):
        lock_pair(user.pk, other_id)
    # The blocks go with the account, and must not let through what they held back.
    blockers = Block.objects.filter(blocked=user).values("user")
    Notice.objects.filter(recipient__in=blockers, author=user).delete()
    Letter.objects.filter(notice__recipient=user).delete()
    Notice.objects.filter(recipient=user).delete()
    Conversation.objects.filter(owner=user).delete()
    MailChoice.objects.filter(user=user).delete()


def erase_sent_messages(events: list[WritingDisowned]) -> None:
    for event in events:
        received = Message.objects.filter(conversation=OuterRef("pk"), outgoing=False)
        theirs = Conversation.objects.filter(Exists(received), other=event.user_id)
        for conversation in theirs.order_by("owner"):
            lock_pair(conversation.owner_id, event.user_id)
            conversation.messages.filter(outgoing=False).delete()
            if not conversation.messages.exists():
                conversation.delete()
            invalidate(inbox_tag(conversation.owner_id))


def _message(message: Message) -> dict[str, Any]:
    facts = {"with": name_of(message.conversation.other), "sent": message.outgoing}
    return facts | {"subject": message.subject, "body": message.body, "createdAt": message.created_at}
