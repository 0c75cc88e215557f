from django.utils.html import linebreaks

from accounts.models import User
from inbox.models import Letter, Notice, NoticeType
from inbox.services import deliver


def send_letter(
    recipient_id: int | None,
    community_id: int | None,
    *,
    subject: str,
    body: str,
    address: str,
    html: str | None = None,
) -> None:
    """Without `html`, the body is plain text. No block or mute keeps a letter out."""
    if recipient := User.objects.filter(pk=recipient_id or 0, is_active=True, is_imported=False).first():
        letter = Letter.objects.create(
            community_id=community_id,
            subject=subject,
            body=body,
            body_html=linebreaks(body, autoescape=True) if html is None else html,
            address=address,
        )
        deliver([Notice(recipient=recipient, type=NoticeType.MODERATION, letter=letter)])
