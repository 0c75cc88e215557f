"""The first notice is mailed at once. Those that follow it closely are gathered into one email."""

from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.mail import send
from accounts.models import User
from accounts.site import current_site
from core.events import publish
from core.markdown import excerpt
from core.postgres import sql
from inbox.events import MailWanted
from inbox.mail.choices import secret_for
from inbox.models import MailChoice, Notice
from inbox.selectors import notices_for, notices_shown_to
from inbox.shown import ShownNotice

PAUSE = timedelta(minutes=10)  # between two emails to one person
MOST_QUOTED = 10


def send_notices(events: list[MailWanted]) -> None:
    for event in events:
        sql.lock(f"mail to {event.user_id}")
        waiting = list(
            Notice.objects.filter(recipient=event.user_id, to_mail=True).values_list("pk", flat=True)
        )
        choice = MailChoice.objects.select_related("user").filter(user=event.user_id).first()
        if not (waiting and choice):
            continue
        if choice.mailed_at and choice.mailed_at + PAUSE > timezone.now():
            publish(event, due_at=choice.mailed_at + PAUSE)
            continue
        user = choice.user
        # Asked again now: much can be read, removed or blocked while a notice waits.
        due = notices_for(user).filter(pk__in=waiting, read=False, type__in=choice.types).order_by("pk")
        can_be_mailed = settings.SENDS_MAIL and user.is_active and user.email_confirmed
        if can_be_mailed and (quoted := notices_shown_to(user, list(due[:MOST_QUOTED]))):
            _send(user, quoted, total=max(due.count(), len(quoted)))
            MailChoice.objects.filter(pk=choice.pk).update(mailed_at=timezone.now())
        # In the order in which marking them as read takes its locks.
        done = Notice.objects.filter(pk__in=waiting).order_by("pk").select_for_update()
        Notice.objects.filter(pk__in=done.values("pk")).update(to_mail=False)


def _send(user: User, quoted: list[ShownNotice], *, total: int) -> None:
    site, stop = current_site().name, settings.SITE_URL + reverse("unsubscribe-mail", args=[secret_for(user)])
    paragraphs = [*map(_paragraph, quoted)]
    if rest := total - len(quoted):
        more = ngettext("{count} more is in your inbox:", "{count} more are in your inbox:", rest)
        paragraphs.append(f"{more.format(count=rest)}\n{settings.SITE_URL}{reverse('inbox')}")
    reason = _("You asked {site} for these emails. To stop them all, open this link:").format(site=site)
    several = ngettext("{count} new notice", "{count} new notices", total).format(count=total)
    headers = {
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    subject = quoted[0].headline if total == 1 else several
    send(f"{subject} · {site}", "\n\n".join([*paragraphs, f"-- \n{reason}\n{stop}"]), user.email, headers)


def _paragraph(notice: ShownNotice) -> str:
    lines = [notice.headline]
    if place := notice.place:
        lines.append(" · ".join(filter(None, [f"r/{place.community}", place.title])))
    if not getattr(notice.subject, "veiled", False) and (words := excerpt(notice.subject.body_html or "")):
        lines.append(f"> {words}")
    return "\n".join([*lines, settings.SITE_URL + notice.subject.in_context])
