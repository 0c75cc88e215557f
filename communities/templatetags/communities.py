"""The facts that the frame of a page needs about communities."""

from django import template

from accounts.models import Viewer
from communities import selectors
from communities.models import Community

register = template.Library()

SIDEBAR_LENGTH = 12

register.filter("moderator_names", selectors.moderator_names)
register.filter("places_to_post", selectors.places_to_post)


@register.filter
def moderates_anything(viewer: Viewer) -> bool:
    return selectors.moderated_communities(viewer).exists()


@register.filter
def subscriptions(viewer: Viewer) -> list[Community]:
    return list(selectors.BY_SIZE.after(selectors.subscribed_communities(viewer), None)[:SIDEBAR_LENGTH])


@register.filter
def largest_communities(viewer: Viewer) -> list[Community]:
    return list(selectors.BY_SIZE.after(selectors.readable_communities(viewer), None)[:SIDEBAR_LENGTH])
