"""Accounts (t2)."""

from django.utils.http import int_to_base36

from accounts.models import User
from accounts.selectors import unambiguous_names
from communities.selectors import moderated_by
from communities.standing import standing_of
from inbox.selectors import unread_count
from interop.reddit_api.calls import Call
from interop.reddit_api.shapes import DELETED, Json, created


def names_of(users: list[User]) -> dict[int, str]:
    names = unambiguous_names(user.username for user in users)
    return {user.pk: DELETED if user.is_erased else names[user.username] for user in users}


def brief_account(user: User, name: str) -> Json:
    karma = {"link_karma": user.post_karma, "comment_karma": user.comment_karma}
    return {"name": name, **created(user.created_at), **karma}


def account(call: Call, user: User) -> Json:
    """Unwrapped."""
    data = {
        "id": int_to_base36(user.pk),
        **brief_account(user, names_of([user])[user.pk]),
        "total_karma": user.karma,
        "is_mod": moderated_by(user, call.viewer).exists(),
        "is_gold": False,
        "is_employee": user.is_staff,
        "has_verified_email": user.email_confirmed,
        "icon_img": "",
        "subreddit": None,
    }
    if user.pk == call.viewer.pk and call.grant and call.grant.allows("identity"):
        unread, is_suspended = unread_count(call.actor), standing_of(call.actor).is_suspended
        data |= {"inbox_count": unread, "has_mail": unread > 0, "is_suspended": is_suspended}
    return data
