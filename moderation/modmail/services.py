from accounts.models import User
from core.markdown import render_markdown
from moderation.modmail.models import MailKind, Thread


def notify_team(community_id: int, sender: User, *, subject: str, body: str) -> None:
    """For AutoModerator, which has cut its texts to length. The body is Markdown."""
    thread = Thread.objects.create(community_id=community_id, subject=subject)
    thread.mails.create(author=sender, kind=MailKind.TEAM, body=body, body_html=render_markdown(body))
