"""Messages (t4), and comments as the inbox has them."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import IntEnum

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.http import int_to_base36

from comments.shown import ShownComment
from core.ids import Kind
from inbox.conversations.selectors import in_topics, messages_of
from inbox.models import Message, NoticeType
from inbox.shown import ShownLetter, ShownNotice
from interop.reddit_api.calls import Call
from interop.reddit_api.objects.things import drawn
from interop.reddit_api.paging import Naming
from interop.reddit_api.shapes import DELETED, MESSAGE, Json, created, fullname, markup, number_in, wrapped
from moderation.modmail.models import Mail


class Source(IntEnum):
    """Three tables share the ids of t4: an id is four times a row's, plus one of these."""

    MESSAGE = 0
    NOTICE = 1  # of a letter from moderators
    MAIL = 2  # what the caller wrote to a community's moderators

    def name_of(self, pk: int) -> str:
        return fullname(MESSAGE, pk * 4 + self)

    def number(self, name: str) -> int | None:
        number = number_in(name, MESSAGE)
        return number // 4 if number and number % 4 == self else None

    @property
    def naming(self) -> Naming:
        return Naming(self.name_of, self.number)


def name_of_notice(notice: ShownNotice) -> str:
    if notice.message:
        return Source.MESSAGE.name_of(notice.message.pk)
    return str(comment.thing_id) if (comment := _comment_in(notice)) else Source.NOTICE.name_of(notice.pk)


def notices(call: Call, shown: Sequence[ShownNotice]) -> list[Json]:
    message_ids = [notice.message.pk for notice in shown if notice.message]
    things = [*private_messages(messages_of(call.actor).filter(pk__in=message_ids))]
    things += drawn(call, [comment for notice in shown if (comment := _comment_in(notice))])
    by_name = {thing["data"]["name"]: thing for thing in things}
    for notice in shown:
        if comment := _comment_in(notice):
            data = by_name[str(comment.thing_id)]["data"]
            data |= _about_comment(call, notice, comment)
            del data["link_id"]
        elif notice.letter:
            by_name[name_of_notice(notice)] = _letter(call, notice, notice.letter)
    return [by_name[name] for name in map(name_of_notice, shown) if name in by_name]


def private_messages(rows: QuerySet[Message]) -> Iterable[Json]:
    for message, first, previous_id in in_topics(rows):
        own, other = message.conversation.owner, message.conversation.other
        author, recipient = (own, other) if message.outgoing else (other, own)
        is_answer = previous_id is not None
        yield _message(
            Source.MESSAGE.name_of(message.pk),
            message.body,
            message.body_html,
            message.created_at,
            author=None if author.is_erased else author.username,
            dest=DELETED if recipient.is_erased else recipient.username,
            subject=f"re: {first.subject}" if is_answer and first.subject else first.subject,
            new=hasattr(message, "notice") and not message.notice.read,
            parent_id=Source.MESSAGE.name_of(previous_id) if previous_id else None,
            first_message_name=Source.MESSAGE.name_of(first.pk) if is_answer else None,
        )


def sent_mail(mail: Mail) -> Json:
    community = mail.thread.community.name
    said = {"author": mail.author.username, "dest": f"#{community}", "subject": mail.thread.subject}
    name = Source.MAIL.name_of(mail.pk)
    return _message(name, mail.body, mail.body_html, mail.created_at, subreddit=community, **said)


def _comment_in(notice: ShownNotice) -> ShownComment | None:
    return notice.subject if isinstance(notice.subject, ShownComment) else None


def _about_comment(call: Call, notice: ShownNotice, comment: ShownComment) -> Json:
    cause = "username_mention"
    if notice.type == NoticeType.REPLY and notice.answers:
        cause = "post_reply" if notice.answers.kind == Kind.POST else "comment_reply"
    return {
        "dest": call.actor.username,
        "was_comment": True,
        "new": not notice.read,
        "type": cause,
        "subject": cause.replace("_", " "),
        "first_message_name": None,
        "context": f"{comment.permalink}?context=3",
    }


def _letter(call: Call, notice: ShownNotice, letter: ShownLetter) -> Json:
    subject, community = letter.subject, letter.community
    if community and letter.in_context == reverse("team-invitation", args=[community]):
        subject = f"invitation to moderate /r/{community}"  # the words that bots look for
    return _message(
        Source.NOTICE.name_of(notice.pk),
        letter.body,
        letter.body_html,
        notice.created_at,
        author=None,
        dest=call.actor.username,
        subject=subject,
        new=not notice.read,
        subreddit=community,
        distinguished="moderator" if community else "admin",
    )


def _message(name: str, body: str, html: str, when: datetime, **fields: object) -> Json:
    data = {
        "id": int_to_base36(number_in(name, MESSAGE) or 0),
        "name": name,
        "body": body,
        "body_html": markup(html),
        **created(when),
        **dict.fromkeys(["subreddit", "parent_id", "first_message_name", "distinguished"]),
        "replies": "",
        "context": "",
        "new": False,
        "was_comment": False,
    }
    return wrapped(MESSAGE, data | fields)
