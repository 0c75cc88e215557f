"""Modmail, whose objects are in camelCase and have no kind. The threads are from `folders.with_activity`."""

from collections.abc import Sequence
from datetime import datetime

from django.utils.http import int_to_base36

from accounts.models import User
from communities.models import Restriction
from interop.reddit_api.shapes import ACCOUNT, COMMUNITY, Json, fullname, markup
from moderation.modmail.models import Mail, MailKind, State, Thread
from moderation.people.history import history_of

NEW, IN_PROGRESS, ARCHIVED = range(3)


def conversation(thread: Thread, mails: Sequence[Mail]) -> Json:
    times, community = vars(thread), thread.community
    authors = {mail.author_id: _author(mail.author, thread) for mail in mails}
    return {
        "id": int_to_base36(thread.pk),
        "subject": thread.subject,
        "state": ARCHIVED if thread.state == State.ARCHIVED else IN_PROGRESS if times["mod_at"] else NEW,
        "isHighlighted": thread.is_highlighted,
        "isInternal": thread.user_id is None,
        "isAuto": any(mail.author.is_robot for mail in mails),
        "isRepliable": True,
        "lastUpdated": _time(thread.updated_at),
        "lastUserUpdate": _time(times["user_at"]),
        "lastModUpdate": _time(times["mod_at"]),
        "lastUnread": _time(times["unread_at"]),
        "legacyFirstMessageId": None,
        "numMessages": times["mail_count"],
        "objIds": [{"id": int_to_base36(mail.pk), "key": "messages"} for mail in mails],
        "authors": [*authors.values()],
        "owner": {
            "displayName": community.name,
            "id": fullname(COMMUNITY, community.pk),
            "type": "subreddit",
        },
        "participant": _author(thread.user, thread) if thread.user else {},
    }


def messages(thread: Thread, mails: Sequence[Mail]) -> Json:
    return {
        int_to_base36(mail.pk): {
            "id": int_to_base36(mail.pk),
            "body": markup(mail.body_html),
            "bodyMarkdown": mail.body,
            "author": _author(mail.author, thread),
            "isInternal": mail.kind == MailKind.NOTE,
            "date": _time(mail.created_at),
        }
        for mail in mails
    }


def person(thread: Thread) -> Json:
    """Whom the team is talking to."""
    if not ((user := thread.user) and (history := history_of(user, thread.community_id))):
        return {}
    return {
        "id": fullname(ACCOUNT, user.pk),
        "name": user.username,
        "created": _time(user.created_at),
        "banStatus": _sanction(history.ban, "isBanned"),
        "muteStatus": _sanction(history.mute, "isMuted"),
        # PRAW needs these keys. What the person wrote is in their own listings.
        **{key: {} for key in ("recentComments", "recentPosts", "recentConvos")},
    }


def _author(user: User, thread: Thread) -> Json:
    is_participant = user.pk == thread.user_id
    return {
        "id": user.pk,
        "name": user.display_name,
        "isAdmin": user.is_staff,
        "isMod": not is_participant,
        "isHidden": not is_participant,
        "isOp": user.pk == vars(thread)["starter_id"],
        "isParticipant": is_participant,
        "isDeleted": user.is_erased,
    }


def _sanction(restriction: Restriction | None, flag: str) -> Json:
    return {
        flag: restriction is not None,
        "isPermanent": bool(restriction and not restriction.until),
        "endDate": _time(restriction.until) if restriction else None,
        "reason": restriction.note or restriction.reason if restriction else "",
    }


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
