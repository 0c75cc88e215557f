"""Communities (t5)."""

from django.utils.http import int_to_base36

from communities.models import Access, Community, PostKinds
from communities.selectors import with_standing
from communities.standing import standing_of
from interop.reddit_api.calls import Call
from interop.reddit_api.shapes import COMMUNITY, Json, created, fullname, markup, wrapped

LINK_TYPES = {"any": PostKinds.ANY.value, "link": PostKinds.LINK.value, "self": PostKinds.TEXT.value}


def link_type(community: Community) -> str:
    return next(name for name, kinds in LINK_TYPES.items() if kinds == community.post_kinds)


def described(community: Community) -> Json:
    return {
        "title": community.title,
        "public_description": community.summary,
        "description": community.description,
        "subreddit_type": Access.PRIVATE.value if community.access == Access.CLOSED else community.access,
    }


def subreddit(call: Call, community: Community) -> Json:
    """Of one that the caller may read."""
    community = with_standing(community, standing_of(call.viewer))
    own = {
        "user_is_moderator": community.is_moderated,
        "user_is_subscriber": community.is_subscribed,
        "user_is_banned": community.is_banned,
        "user_is_contributor": community.is_approved,
    }
    data = {
        "id": int_to_base36(community.pk),
        "name": fullname(COMMUNITY, community.pk),
        "display_name": community.name,
        "display_name_prefixed": str(community),
        **described(community),
        "description_html": markup(community.description_html),
        "subscribers": community.subscriber_count,
        "active_user_count": None,
        "over18": community.nsfw,
        "submission_type": link_type(community),
        "url": community.get_absolute_url(),
        **created(community.created_at),
        **(own if call.viewer.is_authenticated else dict.fromkeys(own)),
    }
    return wrapped(COMMUNITY, data)
