"""Who is asking, from the cache: the account, the facts that higher apps add to it, and its tokens."""

from functools import partial

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.utils.module_loading import import_string

from accounts.models import ApiToken, User, token_tag, user_tag
from accounts.selectors import digest_of
from core.caches.caching import Cache
from core.postgres.lookups import Lookup

VIEWERS: Cache[User | None] = Cache("viewer", seconds=300)
TOKENS: Cache[ApiToken | None] = Cache("token", seconds=300)
USER_ROWS = Lookup(User.objects.all)
TOKEN_ROWS = Lookup(ApiToken.objects.all, key="digest")


def find_viewer(user_id: int) -> User | None:
    """An account that may log in."""
    return VIEWERS.get(user_id, partial(_load_viewer, user_id), tag=user_tag(user_id))


def find_token(secret: str) -> ApiToken | None:
    return find_token_by_digest(digest_of(secret))


def find_token_by_digest(digest: str) -> ApiToken | None:
    return TOKENS.get(digest, partial(TOKEN_ROWS.one, digest), tag=token_tag(digest))


class ViewerBackend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return find_viewer(user_id)


def _load_viewer(user_id: int) -> User | None:
    if not ((user := USER_ROWS.one(user_id)) and user.is_active):
        return None
    user.facts = {name: import_string(load)(user) for name, load in settings.VIEWER_FACTS.items()}
    user.set_password_aside()
    return user
