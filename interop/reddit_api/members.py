"""Bans, mutes, approved users and the team."""

import math
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.selectors import bare_username
from communities import roles
from communities.models import Membership, Permission, Restriction, Role, Sanction
from communities.restrictions import in_force
from communities.selectors import find_community, find_moderated_community, members
from core.cursors import HIGHEST_ID
from interop.reddit_api import paging
from interop.reddit_api.calls import Call
from interop.reddit_api.errors import invalid, not_offered
from interop.reddit_api.routes import IN_COMMUNITY, Routes
from interop.reddit_api.shapes import ACCOUNT, OK, Json, fullname, listing, seconds, wrapped
from moderation.people import sanctions
from moderation.team import services as team

routes = Routes()

SANCTIONS = {"banned": Sanction.BAN, "muted": Sanction.MUTE}
ON_THE_TEAM = ["moderator", "moderator_invite"]
TYPES = [*SANCTIONS, "contributor", *ON_THE_TEAM]
USUAL_MUTE = 3  # days
PERMISSIONS = {
    "access": Permission.USERS,
    "config": Permission.CONFIG,
    "flair": Permission.FLAIR,
    "mail": Permission.MAIL,
    "posts": Permission.POSTS,
}
# Editing the wiki takes `config`, which is more than `wiki` was meant to give.
GIVING_NOTHING = {"wiki", "chat_config", "chat_operator", "channels", "community_chat"}
RELATIONS = paging.Naming.by_fullname("rb")


@routes.post(f"{IN_COMMUNITY}/api/friend", scope=None)
def add(call: Call, name: str) -> Json:
    relation = _relation(call)
    whom: dict[str, Any] = {"actor": call.actor, "name": name, "username": call.line("name")}
    if relation in SANCTIONS:
        # On Reddit only the message is shown to the person.
        note = ": ".join(filter(None, [call.line("ban_reason"), call.line("note")]))
        days = call.number("duration") or (USUAL_MUTE if relation == "muted" else None)
        sanctions.impose(
            **whom, kind=SANCTIONS[relation], days=days, note=note, message=call.text("ban_message")
        )
    elif relation == "contributor":
        roles.approve_user(**whom)
    else:
        team.invite(**whom, permissions=_permissions(call))
    return OK


@routes.post(f"{IN_COMMUNITY}/api/unfriend", scope=None)
def remove(call: Call, name: str) -> Json:
    relation = _relation(call, may_be_own=True)
    whom: dict[str, Any] = {"actor": call.actor, "name": name, "username": call.line("name")}
    if relation in SANCTIONS:
        sanctions.lift(**whom, kind=SANCTIONS[relation])
    elif relation == "contributor":
        roles.unapprove_user(**whom)
    else:
        (team.dismiss if relation == "moderator" else team.end_invitation)(**whom)
    return {}


@routes.post(f"{IN_COMMUNITY}/api/setpermissions", scope="modothers")
def set_permissions(call: Call, name: str) -> Json:
    change = team.set_permissions if call.word("type", ON_THE_TEAM) == "moderator" else team.invite
    change(actor=call.actor, name=name, username=call.line("name"), permissions=_permissions(call))
    return OK


@routes.post(f"{IN_COMMUNITY}/api/accept_moderator_invite", scope="modself")
def accept(call: Call, name: str) -> Json:
    team.accept(actor=call.actor, name=name)
    return OK


@routes.get(f"{IN_COMMUNITY}/about/banned", scope="read", kind=Sanction.BAN)
@routes.get(f"{IN_COMMUNITY}/about/muted", scope="read", kind=Sanction.MUTE)
@routes.get(f"{IN_COMMUNITY}/about/contributors", scope="read", kind=None)
def listed(call: Call, name: str, kind: Sanction | None) -> Json:
    community = find_moderated_community(call.actor, name, Permission.USERS)
    rows: QuerySet[Any] = (
        in_force(kind).filter(community=community) if kind else members(community, Role.APPROVED)
    )
    page = paging.rows_in_window(call, rows.filter(_asked_for(call)), HIGHEST_ID, RELATIONS)
    return listing(map(_restriction if kind else _person, page.items), page.after)


@routes.get(f"{IN_COMMUNITY}/about/moderators", scope="read")
def moderators(call: Call, name: str) -> Json:
    seats = members(find_community(call.viewer, name), Role.MODERATOR).filter(_asked_for(call))
    return wrapped(
        "UserList", {"children": [_person(seat) | {"mod_permissions": _held(seat)} for seat in seats]}
    )


def _relation(call: Call, *, may_be_own: bool = False) -> str:
    if call.line("type").lower() in {"friend", "enemy", "wikibanned", "wikicontributor"}:
        raise not_offered()
    if (relation := call.word("type", TYPES)) not in ON_THE_TEAM:
        call.require("modcontributors")
    elif may_be_own and bare_username(call.line("name")).lower() == call.viewer.get_username().lower():
        call.require("modself")
    else:
        call.require("modothers")
    return relation


def _permissions(call: Call) -> set[str]:
    """From `+all`, or from `-all,+posts`."""
    given: set[str] = set()
    for term in call.items("permissions", most=30) or ["+all"]:
        if (word := term.lstrip("+-").lower()) not in {"all", *PERMISSIONS, *GIVING_NOTHING}:
            message = _("There is no permission called {name}.").format(name=word[:40])
            raise invalid("INVALID_PERMISSIONS", message, "permissions")
        meant = {one.value for one in Permission if word == "all" or one == PERMISSIONS.get(word)}
        given = given - meant if term.startswith("-") else given | meant
    return given


def _held(seat: Membership) -> list[str]:
    return (
        [name for name, ours in PERMISSIONS.items() if ours in seat.permissions] if seat.withheld else ["all"]
    )


def _asked_for(call: Call) -> Q:
    return Q(user__username__iexact=bare_username(name)) if (name := call.line("user")) else Q()


def _person(row: Membership | Restriction) -> Json:
    ids = {"id": fullname(ACCOUNT, row.user_id), "rel_id": RELATIONS.name(row.pk)}
    return {"name": row.user.display_name, **ids, "date": seconds(row.created_at)}


def _restriction(row: Restriction) -> Json:
    days_left = math.ceil((row.until - timezone.now()).total_seconds() / 86400) if row.until else None
    return _person(row) | {"note": row.note or row.reason, "days_left": days_left}
