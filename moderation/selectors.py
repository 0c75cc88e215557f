from accounts.models import User
from communities.models import ModLogEntry
from communities.selectors import find_moderated_community
from core.cursors import Order, Page

LATEST = Order("id", int)


def mod_log(viewer: User, name: str, *, after: str | None, limit: int) -> Page[ModLogEntry]:
    entries = ModLogEntry.objects.filter(community=find_moderated_community(viewer, name))
    return LATEST.page(entries.select_related("actor", "target_user"), after=after, limit=limit)
