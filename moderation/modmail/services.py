from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_local_user
from communities.log import record
from communities.models import Community, ModAction, Permission
from communities.restrictions import require_unbanned, require_unmuted
from communities.selectors import community_named, find_moderated_community, require_unclosed
from core.markdown import render_markdown
from core.ratelimits import throttle
from core.refusals import NotAllowed
from core.text import checked, tidy_line, tidy_markdown
from core.validation import Problems
from inbox.letters import is_welcome, send_letter
from moderation.modmail.models import Mail, MailKind, Reading, State, Thread
from moderation.modmail.selectors import find_thread, is_on_team, team_threads


def require_may_write(actor: User, community: Community) -> None:
    """Someone who is banned, or outside a private community, still may."""
    require_unclosed(community)
    require_unbanned(actor)
    require_unmuted(actor, community.pk)


@transaction.atomic
def write_to_team(*, actor: User, name: str, subject: str, body: str) -> Thread:
    require_may_write(actor, community := community_named(name))
    subject, body = _checked(subject, body)
    throttle("modmail", actor.pk)
    thread = Thread.objects.create(community=community, user=actor, subject=subject)
    _add(thread, actor, MailKind.USER, body)
    return thread


@transaction.atomic
def write_as_team(*, actor: User, name: str, subject: str, body: str, to: str = "") -> Thread:
    """To a person or, with none, to the other moderators."""
    community = find_moderated_community(actor, name, Permission.MAIL)
    user = find_local_user(to, field="to") if tidy_line(to) else None
    subject, body = _checked(subject, body)
    # As for a private message, since anyone can make a community and so write in its name.
    throttle("modmail" if user else "moderate", actor.pk)
    is_unwelcome = bool(user and not is_welcome(user, actor, community.pk))
    thread = Thread.objects.create(community=community, user=user, subject=subject, is_unwelcome=is_unwelcome)
    _add(thread, actor, MailKind.TEAM, body)
    _log(actor, thread, _("started"))
    return thread


def notify_team(community_id: int, sender: User, *, subject: str, body: str) -> None:
    """For AutoModerator, which has cut its texts to length. The body is Markdown."""
    _add(Thread.objects.create(community_id=community_id, subject=subject), sender, MailKind.TEAM, body)


@transaction.atomic
def answer(*, actor: User, thread_id: int, body: str, note: bool = False) -> Mail:
    thread = find_thread(actor, thread_id)
    body = _checked_body(body)
    if thread.user == actor and not note:
        require_may_write(actor, thread.community)
        throttle("message", actor.pk)
        return _add(thread, actor, MailKind.USER, body)
    if not is_on_team(actor, thread):
        raise NotAllowed(_("Only the moderators can add a note."))
    throttle("moderate", actor.pk)
    _log(actor, thread, _("added a note") if note else _("answered"))
    set_read(actor=actor, threads=Thread.objects.filter(pk=thread.pk), read=True)
    return _add(thread, actor, MailKind.NOTE if note else MailKind.TEAM, body)


@transaction.atomic
def set_archived(*, actor: User, thread_id: int, archived: bool) -> None:
    """The person's next message brings it back."""
    thread = find_thread(actor, thread_id, team_threads(actor))
    throttle("moderate", actor.pk)
    if archived != (thread.state == State.ARCHIVED):
        thread.state = State.ARCHIVED if archived else State.WAITING
        thread.save(update_fields=["state"])
        _log(actor, thread, _("archived") if archived else _("reopened"))


@transaction.atomic
def set_highlighted(*, actor: User, thread_id: int, on: bool) -> None:
    thread = find_thread(actor, thread_id, team_threads(actor))
    throttle("moderate", actor.pk)
    if Thread.objects.filter(pk=thread.pk).exclude(is_highlighted=on).update(is_highlighted=on):
        _log(actor, thread, _("highlighted") if on else _("no longer highlighted"))


def set_read(*, actor: User, threads: QuerySet[Thread], read: bool) -> None:
    """For this moderator alone."""
    threads = team_threads(actor).filter(pk__in=threads.values("pk"))
    if not read:
        Reading.objects.filter(user=actor, thread__in=threads).delete()
        return
    latest = threads.order_by("pk").values_list("pk").annotate(last=Max("mails"))
    Reading.objects.bulk_create(
        [Reading(thread_id=pk, user=actor, last_mail_id=last) for pk, last in latest],
        update_conflicts=True,
        update_fields=["last_mail_id"],
        unique_fields=["thread", "user"],
    )


def _checked(subject: str, body: str) -> tuple[str, str]:
    with (problems := Problems()).of("subject"):
        subject = checked(tidy_line(subject), field="subject", limit=100, required=True)
    with problems.of("body"):
        body = _checked_body(body)
    problems.raise_if_any()
    return subject, body


def _checked_body(typed: str) -> str:
    return checked(tidy_markdown(typed), field="body", limit=10_000, required=True)


def _add(thread: Thread, author: User, kind: MailKind, body: str) -> Mail:
    previous = thread.mails.exclude(kind=MailKind.NOTE).order_by("pk").last()
    mail = thread.mails.create(author=author, kind=kind, body=body, body_html=render_markdown(body))
    if kind == MailKind.NOTE:
        return mail
    to_user = kind == MailKind.TEAM and thread.user_id
    thread.state, thread.updated_at = State.ANSWERED if to_user else State.WAITING, timezone.now()
    thread.save(update_fields=["state", "updated_at"])
    if to_user and not thread.is_unwelcome:
        send_letter(
            thread.user_id,
            thread.community_id,
            subject=thread.subject,
            body=body,
            html=mail.body_html,
            address=thread.get_absolute_url(),
            unasked_by=None if previous and previous.kind == MailKind.USER else author,
        )
    return mail


def _log(actor: User, thread: Thread, what: str) -> None:
    # Moderators without this permission read the log too, so it quotes nothing.
    record(
        actor, thread.community_id, ModAction.MODMAIL, user_id=thread.user_id, details=f"#{thread.pk} {what}"
    )
