"""Who is asking, for a connection that outlasts its request and so has to ask again."""

from typing import NamedTuple

from django.contrib.auth import get_user
from django.http import HttpRequest
from rest_framework.request import Request

from accounts.models import ApiToken, User, token_tag, user_tag
from accounts.viewers import find_token_by_digest, find_viewer
from core.web.sessions import SessionStore, session_tag


class Credentials(NamedTuple):
    """A token's digest, or else a session's key."""

    user_id: int
    digest: str = ""
    session_key: str = ""

    @classmethod
    def of(cls, request: Request) -> "Credentials | None":
        if not isinstance(request.user, User):
            return None
        if isinstance(request.auth, ApiToken):
            return cls(request.user.pk, digest=request.auth.digest)
        return cls(request.user.pk, session_key=request.session.session_key or "")

    @property
    def tags(self) -> tuple[str, str]:
        """While their generations last, `holder` gives the same answer."""
        proof = token_tag(self.digest) if self.digest else session_tag(self.session_key)
        return user_tag(self.user_id), proof

    def holder(self) -> User | None:
        if self.digest:
            return find_viewer(self.user_id) if find_token_by_digest(self.digest) else None
        request = HttpRequest()
        request.session = SessionStore(self.session_key)
        return user if isinstance(user := get_user(request), User) and user.pk == self.user_id else None
