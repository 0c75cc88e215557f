"""Database sessions, read through the cache.

Django's own `cached_db` can put back a session that a racing log-out has just ended.
"""

import hashlib
import re
from datetime import datetime
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from core.caches.caching import Cache
from core.caches.invalidation import invalidate
from core.postgres.lookups import Lookup

SESSIONS: Cache[tuple[dict[str, Any], datetime] | None] = Cache("session", seconds=300)
SESSION_ROWS = Lookup(Session.objects.all, key="session_key")


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        tag = session_tag(self.session_key)
        stored = SESSIONS.get(tag, self._stored, tag=tag)
        if stored and stored[1] > timezone.now():
            return stored[0]
        self._session_key = None
        return {}

    @transaction.atomic
    def save(self, must_create: bool = False) -> None:
        super().save(must_create)
        invalidate(session_tag(self.session_key))

    @transaction.atomic
    def delete(self, session_key: str | None = None) -> None:
        if key := session_key or self.session_key:
            super().delete(key)
            invalidate(session_tag(key))

    def _validate_session_key(self, key: str | None) -> bool:
        # A cookie can hold a NUL, which PostgreSQL refuses.
        return bool(key and re.fullmatch("[a-z0-9]{8,40}", key))

    def _stored(self) -> tuple[dict[str, Any], datetime] | None:
        row = SESSION_ROWS.one(str(self.session_key))
        return (self.decode(row.session_data), row.expire_date) if row else None


def session_tag(session_key: str | None) -> str:
    # Tags are stored in events, which staff can read.
    return f"session:{hashlib.sha256(str(session_key).encode()).hexdigest()}"
