"""The inbox and private messages."""

import re
from contextlib import suppress

from django.db.models import Q, QuerySet
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from accounts.models import User
from communities.models import Permission
from communities.selectors import community_named
from communities.standing import standing_of
from core.cursors import HIGHEST_ID, MAX_PAGE_SIZE, NEWEST
from core.refusals import NotFound
from inbox import services
from inbox.conversations.selectors import in_topics, messages_of
from inbox.conversations.services import write_in, write_to
from inbox.models import Notice, NoticeType
from inbox.selectors import notices_for, notices_shown_to
from interop.reddit_api import paging
from interop.reddit_api.calls import Call
from interop.reddit_api.errors import invalid
from interop.reddit_api.objects import messages
from interop.reddit_api.objects.messages import Source
from interop.reddit_api.routes import Routes
from interop.reddit_api.shapes import MESSAGE, OK, Json, fullname, listing, number_in
from moderation.modmail import services as modmail
from moderation.modmail.selectors import mail_sent_by

routes = Routes()

SCOPE = "privatemessages"
ABOUT_A_COMMENT = Q(comment__isnull=False) & ~Q(type=NoticeType.AWARD)
REPLY = Q(type=NoticeType.REPLY)
TEAM = re.compile(r"(?i)(?:#|/?r/)(\S+?)/?")


@routes.get("message/inbox", scope=SCOPE, which=Q())
@routes.get("message/unread", scope=SCOPE, which=Q(read=False))
@routes.get("message/messages", scope=SCOPE, which=~ABOUT_A_COMMENT)
@routes.get("message/comments", scope=SCOPE, which=REPLY & Q(comment__parent__isnull=False))
@routes.get("message/selfreply", scope=SCOPE, which=REPLY & Q(comment__parent=None))
@routes.get("message/mentions", scope=SCOPE, which=Q(type=NoticeType.MENTION) & ABOUT_A_COMMENT)
def received(call: Call, which: Q) -> Json:
    # A notice goes by the name of what it holds. A stream continues from one that has been read since.
    own = Notice.objects.filter(recipient=call.actor)

    def number(name: str) -> int | None:
        if not (number_in(name, "t1") or number_in(name, MESSAGE)):
            return None
        return _named(own, [name]).values_list("pk", flat=True).first() or -1

    naming = paging.Naming(str, number)
    page = paging.window(
        call, {naming: _received(call.actor).filter(which)}, HIGHEST_ID, anchors={naming: own}
    )
    rows = own.filter(pk__in=[pk for _naming, pk in page.items]).order_by("-pk")
    shown = notices_shown_to(call.actor, list(rows))
    answer = listing(
        messages.notices(call, shown), (page.after and shown and messages.name_of_notice(shown[-1])) or None
    )
    if call.flag("mark"):
        services.mark_several(actor=call.actor, notices=rows, read=True)
    return answer


@routes.get("message/sent", scope=SCOPE)
def sent(call: Call) -> Json:
    private, to_teams = messages_of(call.actor).filter(outgoing=True), mail_sent_by(call.actor)
    page = paging.window(call, {Source.MESSAGE.naming: private, Source.MAIL.naming: to_teams}, NEWEST)
    ids = [pk for _naming, pk in page.items]
    things = [
        *messages.private_messages(private.filter(pk__in=ids)),
        *map(messages.sent_mail, to_teams.filter(pk__in=ids)),
    ]
    by_name = {thing["data"]["name"]: thing for thing in things}
    return listing((by_name[n] for naming, pk in page.items if (n := naming.name(pk)) in by_name), page.after)


@routes.get("message/messages/<base36:message_id>", scope=SCOPE)
def topic(call: Call, message_id: int) -> Json:
    """The first message, with up to a page of those on either side of this one as its replies."""
    name, own = fullname(MESSAGE, message_id), messages_of(call.actor)
    for message, first, _previous in in_topics(own.filter(pk=Source.MESSAGE.number(name) or 0)):
        answers = own.filter(conversation=message.conversation, pk__gt=first.pk)
        if following := answers.exclude(subject="").order_by("pk").first():
            answers = answers.filter(pk__lt=following.pk)
        earlier = answers.filter(pk__lte=message.pk).order_by("-pk").values("pk")[:MAX_PAGE_SIZE]
        later = answers.filter(pk__gt=message.pk).order_by("pk").values("pk")[:MAX_PAGE_SIZE]
        near = own.filter(Q(pk=first.pk) | Q(pk__in=earlier) | Q(pk__in=later)).order_by("pk")
        head, *rest = messages.private_messages(near)
        head["data"]["replies"] = listing(rest) if rest else ""
        return listing([head])
    notices = notices_shown_to(call.actor, list(_named(_received(call.actor), [name])))
    mails = mail_sent_by(call.actor).filter(pk=Source.MAIL.number(name) or 0)
    if things := [*messages.notices(call, notices), *map(messages.sent_mail, mails)]:
        return listing(things)
    raise _no_such_message()


@routes.post("api/read_message", scope=SCOPE, read=True)
@routes.post("api/unread_message", scope=SCOPE, read=False)
def mark(call: Call, read: bool) -> Json:
    named = _named(_received(call.actor), call.items("id", most=MAX_PAGE_SIZE))
    services.mark_several(actor=call.actor, notices=named, read=read)
    return {}


@routes.post("api/read_all_messages", scope=SCOPE)
def mark_all(call: Call) -> Json:
    services.mark_all_read(actor=call.actor)
    return {}


@routes.post("api/compose", scope=SCOPE)
def compose(call: Call) -> Json:
    actor, to, subject, body = call.actor, call.line("to"), call.text("subject"), call.text("text")
    if team := TEAM.fullmatch(to):
        is_own = standing_of(actor).may(Permission.MAIL, community_named(team[1]).pk)
        (modmail.write_as_team if is_own else modmail.write_to_team)(
            actor=actor, name=team[1], subject=subject, body=body
        )
    elif call.line("from_sr"):
        modmail.write_as_team(actor=actor, name=call.line("from_sr"), subject=subject, body=body, to=to)
    elif not call.line("subject"):
        raise invalid("NO_SUBJECT", _("This cannot be empty."), "subject")
    else:
        write_to(actor=actor, to=to, subject=subject, body=body)
    return OK


def answer(call: Call, name: str) -> Json:
    """To a message, or to the moderators who sent a letter."""
    actor, body = call.actor, call.text("text")
    if message := messages_of(actor).filter(pk=Source.MESSAGE.number(name) or 0).first():
        written = write_in(actor=actor, conversation_id=message.conversation_id, body=body)
        [thing] = messages.private_messages(messages_of(actor).filter(pk=written.pk))
        return thing
    if earlier := mail_sent_by(actor).filter(pk=Source.MAIL.number(name) or 0).first():
        return messages.sent_mail(modmail.answer(actor=actor, thread_id=earlier.thread_id, body=body))
    if not (notice := _named(_received(actor), [name]).first()):
        raise _no_such_message()
    if not ((letter := notice.letter) and letter.community):
        raise invalid("INVALID_OPTION", _("That takes no new replies."), "parent")
    with suppress(Resolver404):
        if thread_id := resolve(letter.address).kwargs.get("thread_id"):
            return messages.sent_mail(modmail.answer(actor=actor, thread_id=thread_id, body=body))
    subject = f"re: {letter.subject}"[:100]
    thread = modmail.write_to_team(actor=actor, name=letter.community.name, subject=subject, body=body)
    return messages.sent_mail(thread.mails.get())


def _received(user: User) -> QuerySet[Notice]:
    """Without awards and mentions in posts: bots answer whatever arrives, and those take no answer."""
    return notices_for(user).filter(ABOUT_A_COMMENT | Q(message__isnull=False) | Q(letter__isnull=False))


def _named(notices: QuerySet[Notice], names: list[str]) -> QuerySet[Notice]:
    comments = Q(comment__in=[pk for name in names if (pk := number_in(name, "t1"))]) & ABOUT_A_COMMENT
    private = Q(message__in=[pk for name in names if (pk := Source.MESSAGE.number(name))])
    others = (
        Q(pk__in=[pk for name in names if (pk := Source.NOTICE.number(name))], message=None)
        & ~ABOUT_A_COMMENT
    )
    return notices.filter(comments | private | others)


def _no_such_message() -> NotFound:
    return NotFound(_("There is no such message."))
