from django.utils.html import linebreaks

from accounts.models import User
from core.invalidation import invalidate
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

    Anyone can make a community, so one that the recipient gave no cause for does not get past their block.
    """
    people = User.objects.filter(pk=recipient_id or 0, is_active=True, is_imported=False)
    if recipient := (people.exclude(blocks__blocked=unasked_by) if unasked_by else people).first():
        letter = Letter.objects.create(
            community_id=community_id,
            subject=subject,
            body=body,
            body_html=linebreaks(body, autoescape=True) if html is None else html,
            address=address,
        )
        deliver([Notice(recipient=recipient, type=NoticeType.MODERATION, letter=letter)])


def withdraw_letters(recipient_id: int | None, address: str) -> None:
    """Those about that page that are still unread."""
    unread = Letter.objects.filter(notice__recipient=recipient_id or 0, notice__read=False, address=address)
    if recipient_id and unread.delete()[0]:
        invalidate(inbox_tag(recipient_id))


def mark_letters_read(recipient: User, address: str) -> None:
    set_read(recipient, Notice.objects.filter(letter__address=address))
