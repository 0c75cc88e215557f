from datetime import datetime
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from accounts.models import User
from communities.models import Community, Permission
from communities.standing import standing_of
from core.cursors import HIGHEST_ID, MAX_PAGE_SIZE, Order, Page
from core.markdown import excerpt
from core.refusals import NotFound
from moderation.modmail.models import Mail, MailKind, Reading, State, Thread

BY_ACTIVITY = Order("updated_at", datetime)


class ShownMail(NamedTuple):
    pk: int
    kind: str
    author: str | None  # None where the team speaks as one
    body: str
    body_html: SafeString
    created_at: datetime

    @property
    def excerpt(self) -> str:
        return excerpt(self.body_html)


class ShownThread(NamedTuple):
    pk: int
    community: str
    user: str | None
    subject: str
    state: str | None  # for the team alone
    latest: ShownMail
    highlighted: bool  # for the team alone


def team_threads(
    viewer: User, community: Community | None = None, state: str | None = None
) -> QuerySet[Thread]:
    threads = Thread.objects.filter(standing_of(viewer).permitted(Permission.MAIL, "community__"))
    return threads.filter(Q(community=community) if community else Q(), Q(state=state) if state else Q())


def unread_mails(viewer: User) -> QuerySet[Mail]:
    """What others have written since this moderator last read its thread."""
    read = Reading.objects.filter(user=viewer, thread=OuterRef("thread"), last_mail_id__gte=OuterRef("pk"))
    return Mail.objects.filter(~Exists(read)).exclude(author=viewer)


def own_threads(viewer: User) -> QuerySet[Thread]:
    return Thread.objects.filter(user=viewer, is_unwelcome=False)


def is_on_team(viewer: User, thread: Thread) -> bool:
    return standing_of(viewer).may(Permission.MAIL, thread.community_id)


def find_thread(viewer: User, thread_id: int, among: QuerySet[Thread] | None = None) -> Thread:
    threads = team_threads(viewer) | own_threads(viewer) if among is None else among
    if thread := threads.select_related("community", "user").filter(pk=thread_id).first():
        return thread
    raise NotFound(_("There is no such conversation."))


def thread_page(
    threads: QuerySet[Thread], *, for_team: bool, after: str | None, limit: int
) -> Page[ShownThread]:
    page = BY_ACTIVITY.page(threads.select_related("community", "user"), after=after, limit=limit)
    return Page(threads_shown(page.items, for_team=for_team), page.after)


def threads_shown(threads: list[Thread], *, for_team: bool) -> list[ShownThread]:
    latest = latest_mails(threads, for_team=for_team)
    return [
        ShownThread(
            pk=thread.pk,
            community=thread.community.name,
            user=thread.user.display_name if thread.user else None,
            subject=thread.subject,
            state=State(thread.state) if for_team else None,
            latest=show_mail(latest[thread.pk], for_team=for_team),
            highlighted=for_team and thread.is_highlighted,
        )
        for thread in threads
    ]


def latest_mails(threads: list[Thread], *, for_team: bool) -> dict[int, Mail]:
    last = _mails(for_team).filter(thread__in=threads).order_by("thread", "-pk").distinct("thread")
    return {mail.thread_id: mail for mail in last}


def last_page_of(thread: Thread) -> list[Mail]:
    """For the team, oldest first."""
    return HIGHEST_ID.page(_mails(True).filter(thread=thread), after=None, limit=MAX_PAGE_SIZE).items[::-1]


def mail_sent_by(viewer: User) -> QuerySet[Mail]:
    own = Mail.objects.filter(thread__in=own_threads(viewer), kind=MailKind.USER)
    return own.select_related("author", "thread__community")


def mails_of(thread: Thread, *, for_team: bool, after: str | None, limit: int) -> Page[ShownMail]:
    """Latest first."""
    page = HIGHEST_ID.page(_mails(for_team).filter(thread=thread), after=after, limit=limit)
    return Page([show_mail(mail, for_team=for_team) for mail in page.items], page.after)


def show_mail(mail: Mail, *, for_team: bool) -> ShownMail:
    author = mail.author.display_name if for_team or mail.kind == MailKind.USER else None
    html = SafeString(mail.body_html)  # sanitised when it was written
    return ShownMail(mail.pk, mail.kind, author, mail.body, html, mail.created_at)


def _mails(for_team: bool) -> QuerySet[Mail]:
    return Mail.objects.filter(Q() if for_team else ~Q(kind=MailKind.NOTE)).select_related("author")
