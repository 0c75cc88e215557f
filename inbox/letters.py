from django.utils.html import linebreaks

from accounts.models import User
from communities.standing import load_standing
from core.caches.invalidation import invalidate
from core.ratelimits import is_within
from inbox.models import Letter, Notice, NoticeType, inbox_tag
from inbox.services import deliver, set_read


def send_letter(
    recipient_id: int | None,
    community_id: int | None,
    *,
    subject: str,
    body: str,
    address: str,
    html: str | None = None,
    unasked_by: User | None = None,
) -> None:
    """Without `html`, the body is plain text.

    Anyone can make a community, so one that the recipient gave no cause for has to be welcome, and rare.
    """
    recipient = User.objects.filter(pk=recipient_id or 0, is_active=True, is_imported=False).first()
    if recipient and unasked_by:
        is_rare = is_within("letter", f"{unasked_by.pk} {recipient.pk}")
        recipient = recipient if is_rare and is_welcome(recipient, unasked_by, community_id) else None
    if recipient:
        letter = Letter.objects.create(
            community_id=community_id,
            subject=subject,
            body=body,
            body_html=linebreaks(body, autoescape=True) if html is None else html,
            address=address,
        )
        deliver([Notice(recipient=recipient, type=NoticeType.MODERATION, letter=letter)])


def is_welcome(recipient: User, sender: User, community_id: int | None) -> bool:
    standing = load_standing(recipient)
    return sender.pk not in standing.blocked and community_id not in standing.muted


def withdraw_letters(recipient_id: int | None, address: str) -> None:
    """Those about that page that are still unread."""
    unread = Letter.objects.filter(notice__recipient=recipient_id or 0, notice__read=False, address=address)
    if recipient_id and unread.delete()[0]:
        invalidate(inbox_tag(recipient_id))


def mark_letters_read(recipient: User, address: str) -> None:
    set_read(recipient, Notice.objects.filter(letter__address=address))
