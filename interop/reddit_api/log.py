"""The mod log."""

import re
from uuid import UUID

from django.db.models import Case, F, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Replace
from django.utils.http import int_to_base36

from communities.models import ModAction, ModLogEntry
from core.cursors import HIGHEST_ID
from core.ids import ThingId
from interop.reddit_api import paging
from interop.reddit_api.calls import Call
from interop.reddit_api.naming import MINE, moderated
from interop.reddit_api.objects.accounts import names_of
from interop.reddit_api.routes import IN_COMMUNITY, Routes
from interop.reddit_api.shapes import ACCOUNT, Json, fullname, listing, seconds, wrapped
from listings.selections import shown_things
from moderation.log.selectors import community_with_log, log_entries, show_entry
from posts.shown import ShownPost

routes = Routes()

ON_POST = Q(target_thing__startswith="t3")
REMOVALS = Q(action__in=[ModAction.REMOVE_POST, ModAction.REMOVE_COMMENT, ModAction.HOLD])
APPROVALS = Q(action__in=[ModAction.RESTORE_POST, ModAction.RESTORE_COMMENT, ModAction.APPROVE])
RENAMED = {
    ModAction.ADD_MODERATOR: "addmoderator",
    ModAction.APPROVE_USER: "addcontributor",
    ModAction.BAN: "banuser",
    ModAction.CHANGE_BAN: "banuser",
    ModAction.EDIT_AUTOMOD: "wikirevise",
    ModAction.EDIT_WIKI: "wikirevise",
    ModAction.END_CONTEST: "unsetcontestmode",
    ModAction.END_INVITATION: "uninvitemoderator",
    ModAction.EXPLAIN_REMOVAL: "addremovalreason",
    ModAction.HEED_REPORTS: "unignorereports",
    ModAction.MARK_POST: "editflair",
    ModAction.MUTE: "muteuser",
    ModAction.PIN: "sticky",
    ModAction.START_CONTEST: "setcontestmode",
    ModAction.SUGGEST_SORT: "setsuggestedsort",
    ModAction.UNAPPROVE_USER: "removecontributor",
    ModAction.UNBAN: "unbanuser",
    ModAction.UNDISTINGUISH: "distinguish",
    ModAction.UNMUTE: "unmuteuser",
    ModAction.UNPIN: "unsticky",
}
# The first that matches names an entry. Any other action goes by its own name, without underscores.
NAMES = [
    *((which & ON_POST, f"{verb}link") for verb, which in [("remove", REMOVALS), ("approve", APPROVALS)]),
    (REMOVALS, "removecomment"),
    (APPROVALS, "approvecomment"),
    (Q(action=ModAction.SPAM) & ON_POST, "spamlink"),
    (Q(action=ModAction.SPAM), "spamcomment"),
    (Q(action=ModAction.MARK_POST, details__startswith="nsfw"), "marknsfw"),
    (Q(action=ModAction.MARK_POST, details__startswith="spoiler: no"), "unspoiler"),
    (Q(action=ModAction.MARK_POST, details__startswith="spoiler"), "spoiler"),
    (Q(action=ModAction.ADD_MODERATOR, actor=F("target_user")), "acceptmoderatorinvite"),
    *((Q(action=action), name) for action, name in RENAMED.items()),
]


def uuid_naming(prefix: str) -> paging.Naming:
    """For ids such as `ModAction_<uuid>`."""

    def number(name: str) -> int | None:
        match = re.fullmatch(f"(?i){prefix}_(0{{8}}-0000-0000-[0-7][0-9a-f]{{3}}-[0-9a-f]{{12}})", name)
        return UUID(match[1]).int if match else None

    return paging.Naming(lambda pk: f"{prefix}_{UUID(int=pk)}", number)


ENTRIES = uuid_naming("ModAction")


def with_reddit_names(entries: QuerySet[ModLogEntry]) -> QuerySet[ModLogEntry]:
    """Each gets `reddit_name`."""
    cases = [When(which, then=Value(name)) for which, name in NAMES]
    return entries.annotate(
        reddit_name=Case(*cases, default=Replace("action", Value("_")), output_field=TextField())
    )


@routes.get(f"{IN_COMMUNITY}/about/log", scope=None)
def log(call: Call, name: str) -> Json:
    """A log that its community has made public needs no token."""
    call.require("modlog" if call.grant else "read")
    is_several = name.lower() == MINE or "+" in name
    found = moderated(call, name) if is_several else [community_with_log(call.viewer, name)]
    entries = with_reddit_names(log_entries(found, moderator=call.line("mod")))
    if action := call.line("type").lower():
        entries = entries.filter(Q(reddit_name=action))
    page, communities = (
        paging.rows_in_window(call, entries, HIGHEST_ID, ENTRIES),
        {one.pk: one for one in found},
    )
    ids = [ThingId.parse(entry.target_thing) for entry in page.items if entry.target_thing]
    items = {str(item.thing_id): item for item in shown_things(call.viewer, ids)}
    names = names_of([entry.target_user for entry in page.items if entry.target_user])
    actions = []
    for entry in page.items:
        community, item = communities[entry.community_id or 0], items.get(entry.target_thing)
        shown = show_entry(entry, whole=community.is_moderated)
        user_id = entry.target_user_id if shown.target_user else None
        data = {
            "id": ENTRIES.name(entry.pk),
            "action": vars(entry)["reddit_name"],
            "mod": shown.moderator,
            "mod_id36": int_to_base36(entry.actor_id),
            "created_utc": seconds(entry.created_at),
            "subreddit": community.name,
            "subreddit_name_prefixed": str(community),
            "sr_id36": int_to_base36(community.pk),
            "details": shown.details or None,
            "description": None,
            "target_fullname": entry.target_thing or (fullname(ACCOUNT, user_id) if user_id else None),
            "target_author": names[user_id] if user_id else "",
            "target_title": item.title if isinstance(item, ShownPost) else None,
            "target_body": (item and item.body) or None,
            "target_permalink": item and item.permalink,
        }
        actions.append(wrapped("modaction", data))
    return listing(actions, page.after)
