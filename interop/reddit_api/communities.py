"""Communities: finding, joining, creating and setting up."""

from typing import Any

from django.utils.translation import gettext as _

from communities import services, subscriptions
from communities.models import MODERATORS_CHOOSE, Community, Permission
from communities.selectors import BY_SIZE, find_community, find_moderated_community, readable_communities
from communities.standing import standing_of
from core.cursors import NEWEST, Order
from core.refusals import NotFound
from interop.reddit_api import paging
from interop.reddit_api.calls import Call
from interop.reddit_api.errors import invalid
from interop.reddit_api.objects.communities import LINK_TYPES, described, link_type, subreddit
from interop.reddit_api.routes import IN_COMMUNITY, Routes
from interop.reddit_api.shapes import COMMUNITY, OK, Json, fullname, listing, number_in, wrapped

routes = Routes()

TEXTS = {"title": "title", "public_description": "summary", "description": "description"}


@routes.get(f"{IN_COMMUNITY}/about", scope="read")
def about(call: Call, name: str) -> Json:
    return subreddit(call, find_community(call.viewer, name))


@routes.get(
    "subreddits", "subreddits/popular", "subreddits/default", "communities", scope="read", order=BY_SIZE
)
@routes.get("subreddits/new", scope="read", order=NEWEST)
@routes.get("subreddits/mine/subscriber", scope="mysubreddits", order=BY_SIZE, role="subscribed")
@routes.get("subreddits/mine/moderator", scope="mysubreddits", order=BY_SIZE, role="moderated")
@routes.get("subreddits/mine/contributor", scope="mysubreddits", order=BY_SIZE, role="approved")
def directory(call: Call, order: Order, role: str | None = None) -> Json:
    rows = readable_communities(call.viewer)
    if role:
        rows = rows.filter(pk__in=getattr(standing_of(call.actor), role))
    page = paging.rows_in_window(call, rows, order, paging.Naming.by_fullname(COMMUNITY))
    return listing((subreddit(call, community) for community in page.items), page.after)


@routes.post("api/subscribe", scope="subscribe")
def subscribe(call: Call) -> Json:
    act = call.choice("action", {"sub": subscriptions.subscribe, "unsub": subscriptions.unsubscribe})
    names = call.items("sr_name", most=100) or [_named_by(call, "sr").name]
    for name in sorted(names, key=str.lower):  # the order of their locks
        act(actor=call.actor, name=name)
    return {}


@routes.post("api/site_admin", scope="modconfig")
def create(call: Call) -> Json:
    """With `sr`, it changes one."""
    chosen = _settings(call)
    if call.line("sr"):
        community = _named_by(call, "sr")
    else:
        first = {name: chosen.pop(name) for name in ("title", "description", "access") if name in chosen}
        community = services.create_community(actor=call.actor, name=call.text("name"), **first)
    services.update_community(actor=call.actor, name=community.name, **chosen)
    return OK


@routes.get(f"{IN_COMMUNITY}/about/edit", scope="modconfig")
def settings(call: Call, name: str) -> Json:
    return wrapped(
        "subreddit_settings", _as_settings(find_moderated_community(call.actor, name, Permission.CONFIG))
    )


@routes.add("PATCH", "api/v1/subreddit/update_settings", scope="modconfig")
def update(call: Call) -> Json:
    """It answers with those of the given settings that this site has."""
    community = services.update_community(
        actor=call.actor, name=_named_by(call, "sr").name, **_settings(call)
    )
    now = _as_settings(community) | {"type": community.access, "link_type": link_type(community)}
    if not (changed := {name: value for name, value in now.items() if call.has(name)}):
        raise invalid("INVALID_OPTION", _("This site has none of those settings."), "json")
    return changed


def _named_by(call: Call, parameter: str) -> Community:
    pk = number_in(call.line(parameter), COMMUNITY) or 0
    if community := readable_communities(call.viewer).filter(pk=pk).first():
        return community
    raise NotFound(_("There is no such community."))


def _settings(call: Call) -> dict[str, Any]:
    # PRAW sends `disabled` for a new community unless told otherwise, and its wiki is empty.
    call.word("wikimode", ["modonly"] if call.line("sr") else ["modonly", "disabled"], "modonly")
    chosen: dict[str, Any] = {ours: call.text(theirs) for theirs, ours in TEXTS.items() if call.has(theirs)}
    if call.has("type"):
        chosen["access"] = call.word("type", map(str, MODERATORS_CHOOSE))
    if call.has("link_type"):
        chosen["post_kinds"] = call.choice("link_type", LINK_TYPES)
    if call.has("over_18"):
        chosen["nsfw"] = call.flag("over_18")
    return chosen


def _as_settings(community: Community) -> Json:
    return {
        "subreddit_id": fullname(COMMUNITY, community.pk),
        **described(community),
        "content_options": link_type(community),
        "over_18": community.nsfw,
        "wikimode": "modonly",
    }
