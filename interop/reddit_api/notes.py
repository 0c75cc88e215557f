"""Mod notes: what the team wrote about a person and, as on Reddit, what the log has on them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_user
from communities.models import Community, ModLogEntry
from communities.selectors import find_moderated_community
from core.cursors import NEWEST
from core.refusals import NotFound
from interop.reddit_api import paging
from interop.reddit_api.calls import Call
from interop.reddit_api.errors import invalid
from interop.reddit_api.log import uuid_naming, with_reddit_names
from interop.reddit_api.objects.accounts import names_of
from interop.reddit_api.routes import Routes
from interop.reddit_api.shapes import ACCOUNT, COMMUNITY, Json, fullname, seconds
from moderation.models import NoteLabel, UserNote
from moderation.people import notes as services

routes = Routes()

SCOPE = "modnote"
ROUTE = "api/mod/notes"
NOTES, ACTS = uuid_naming("ModNote"), uuid_naming("ModAction")
# By Reddit's names for the log's actions. Any other is a `content_change`.
TYPES = {
    "approval": ["approvelink", "approvecomment"],
    "removal": ["removelink", "removecomment", "addremovalreason"],
    "spam": ["spamlink", "spamcomment"],
    "ban": ["banuser", "unbanuser"],
    "mute": ["muteuser", "unmuteuser"],
    "invite": [
        "invitemoderator",
        "uninvitemoderator",
        "acceptmoderatorinvite",
        "addcontributor",
        "removecontributor",
    ],
}
FILTERS = {
    "all": Q(),
    "mod_action": Q(),
    "note": Q(pk=0),
    "content_change": ~Q(reddit_name__in=[name for names in TYPES.values() for name in names]),
    **{kind: Q(reddit_name__in=names) for kind, names in TYPES.items()},
}


@routes.get(ROUTE, scope=SCOPE)
def notes(call: Call) -> Json:
    community, user = (
        find_moderated_community(call.actor, call.line("subreddit")),
        find_user(call.line("user")),
    )
    sources = _sources(user, community, call.word("filter", FILTERS, "all"))
    # Here it is `before` that leads to older ones.
    onward = call.with_params(after=call.line("before"), before=None)
    page = paging.window(onward, sources, NEWEST)
    rows = {naming: found.in_bulk([pk for _naming, pk in page.items]) for naming, found in sources.items()}
    drawn = [_note(rows[naming][pk], user, community) for naming, pk in page.items if pk in rows[naming]]
    ends = {"start_cursor": drawn[0]["id"], "end_cursor": drawn[-1]["id"]} if drawn else {}
    return {
        "mod_notes": drawn,
        "start_cursor": None,
        "end_cursor": None,
        **ends,
        "has_next_page": bool(page.after),
    }


@routes.get(f"{ROUTE}/recent", scope=SCOPE)
def latest(call: Call) -> Json:
    """The latest written note for each pair, or null."""
    names, usernames = call.items("subreddits", most=500), call.items("users", most=500)
    if len(names) != len(usernames):
        raise invalid("INVALID_OPTION", _("Give as many users as communities."), "users")
    found = []
    for name, username in zip(names, usernames, strict=True):
        community, note = find_moderated_community(call.actor, name), None
        with suppress(NotFound):
            note = services.notes_on(find_user(username), community).first()
        found.append(_note(note, note.user, community) if note else None)
    return {"mod_notes": found}


@routes.post(ROUTE, scope=SCOPE)
def create(call: Call) -> Json:
    note = services.add_note(
        actor=call.actor,
        name=call.line("subreddit"),
        username=call.line("user"),
        text=call.text("note"),
        label=call.word("label", NoteLabel.values, ""),
        thing_id=call.thing_id("reddit_id") if call.line("reddit_id") else None,
    )
    return {"created": _note(note, note.user, note.community)}


@routes.add("DELETE", ROUTE, scope=SCOPE)
def delete(call: Call) -> Json:
    whose: dict[str, Any] = {
        "actor": call.actor,
        "name": call.line("subreddit"),
        "username": call.line("user"),
    }
    if entry_id := ACTS.number(call.line("note_id")):
        services.dismiss_act(**whose, entry_id=entry_id)
    else:
        services.delete_note(**whose, note_id=NOTES.number(call.line("note_id")) or 0)
    return {"deleted": True}


def _sources(user: User, community: Community, only: str) -> Mapping[paging.Naming, QuerySet[Any]]:
    acts = with_reddit_names(services.acts_on(user, community)).filter(FILTERS[only]).select_related("actor")
    return {ACTS: acts} | ({NOTES: services.notes_on(user, community)} if only in {"all", "note"} else {})


def _note(row: UserNote | ModLogEntry, user: User, community: Community) -> Json:
    act: Json = dict.fromkeys(["action", "details", "description"])
    written: Json = dict.fromkeys(["note", "label"])
    if isinstance(row, UserNote):
        name, kind, moderator, thing = NOTES.name(row.pk), "note", row.author, row.thing
        written = {"note": row.text, "label": row.label.upper() or None}
    else:
        act |= {"action": vars(row)["reddit_name"], "details": row.details or None}
        kind = next((kind for kind, names in TYPES.items() if act["action"] in names), "content_change")
        name, moderator, thing = ACTS.name(row.pk), row.actor, row.target_thing
    return {
        "id": name,
        "cursor": name,
        "type": kind.upper(),
        "created_at": int(seconds(row.created_at)),
        "subreddit": community.name,
        "subreddit_id": fullname(COMMUNITY, community.pk),
        "operator": moderator.display_name,
        "operator_id": fullname(ACCOUNT, moderator.pk),
        "user": names_of([user])[user.pk],
        "user_id": fullname(ACCOUNT, user.pk),
        "mod_action_data": act | {"reddit_id": thing or None},
        "user_note_data": written | {"reddit_id": thing or None},
    }
