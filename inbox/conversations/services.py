from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Block, User
from accounts.selectors import find_user
from communities.restrictions import require_unbanned
from communities.standing import standing_of
from core.api.idempotency import forget_answer
from core.caches.invalidation import invalidate
from core.markdown import render_markdown
from core.postgres import sql
from core.ratelimits import throttle
from core.refusals import NotAllowed, NotFound
from core.text import checked, tidy_line, tidy_markdown
from core.validation import Problems
from inbox.conversations.selectors import find_conversation
from inbox.models import Conversation, Notice, NoticeType, inbox_tag
from inbox.services import deliver, set_read
from inbox.shown import ShownMessage

BODY_LIMIT = 10_000


def write_to(*, actor: User, to: str, body: str, subject: str = "") -> ShownMessage:
    with (problems := Problems()).of("to"):
        recipient = _addressee(actor, to)
    with problems.of("body"):
        body = _checked_body(body)
    with problems.of("subject"):
        subject = checked(tidy_line(subject), field="subject", limit=100)
    problems.raise_if_any()
    return _send(actor, recipient, body, subject)


def write_in(*, actor: User, conversation_id: int, body: str) -> ShownMessage:
    return _send(actor, find_conversation(actor, conversation_id).other, _checked_body(body))


def mark_conversation_read(*, actor: User, conversation_id: int, up_to: int | None = None) -> None:
    notices = Notice.objects.filter(message__conversation=find_conversation(actor, conversation_id))
    set_read(actor, notices.filter(message__lte=up_to) if up_to else notices)


@transaction.atomic
def delete_conversation(*, actor: User, conversation_id: int) -> None:
    """The other person keeps their side."""
    conversation = find_conversation(actor, conversation_id)
    throttle("edit", actor.pk)
    lock_pair(actor.pk, conversation.other_id)
    conversation.delete()
    forget_answer(caller=actor.pk, created=f"conversations/{conversation_id}/messages")
    invalidate(inbox_tag(actor.pk))


def lock_pair(*user_ids: int) -> None:
    sql.lock(f"conversation {sorted(user_ids)}")


def _addressee(actor: User, name: str) -> User:
    try:
        recipient = find_user(checked(tidy_line(name), field="to", limit=100, required=True))
    except NotFound as refusal:
        raise ValidationError(refusal.message, refusal.code) from refusal
    if recipient == actor:
        raise ValidationError(_("You cannot send yourself a message."))
    if recipient.is_imported:
        raise ValidationError(_("That is an imported author, who cannot log in here."))
    return recipient


def _checked_body(typed: str) -> str:
    return checked(tidy_markdown(typed), field="body", limit=BODY_LIMIT, required=True)


def _send(actor: User, recipient: User, body: str, subject: str = "") -> ShownMessage:
    require_unbanned(actor)
    if not recipient.is_active:
        raise NotAllowed(_("That account is closed, so it takes no messages."))
    if recipient.pk in standing_of(actor).blocked:
        raise NotAllowed(_("You have blocked this person. Unblock them to write to them."))
    throttle("message", actor.pk)
    if not Conversation.objects.filter(owner=actor, other=recipient).exists():
        throttle("conversation", actor.pk)
    text = {"subject": subject, "body": body, "body_html": render_markdown(body)}
    with transaction.atomic():
        lock_pair(actor.pk, recipient.pk)
        sent = _side(actor, recipient).messages.create(outgoing=True, **text)
        # Someone who is blocked is not told so: their message just never arrives.
        if not Block.objects.filter(user=recipient, blocked=actor).exists():
            copy = _side(recipient, actor).messages.create(outgoing=False, **text)
            deliver([Notice(recipient=recipient, type=NoticeType.MESSAGE, author=actor, message=copy)])
    return ShownMessage.of(sent, sent.conversation)


def _side(owner: User, other: User) -> Conversation:
    now = {"updated_at": timezone.now()}
    return Conversation.objects.update_or_create(now, owner=owner, other=other)[0]
