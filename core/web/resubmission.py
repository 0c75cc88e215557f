"""A page's form that is sent twice, by a double click or a retry, acts once."""

import hashlib
from collections.abc import Callable
from typing import Protocol, TypeVar

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from core.models import IdempotentRequest
from core.postgres import sql
from core.web.pages import wants_fragment

# Every reply runs these two, and the ORM's `get_or_create` and `save` would take five.
CLAIM = """
INSERT INTO core_idempotentrequest (caller, key, fingerprint, location, body, created_at)
VALUES (%s, %s, '', '', '', %s) ON CONFLICT DO NOTHING RETURNING true
"""
RECORD = "UPDATE core_idempotentrequest SET location = %s WHERE caller = %s AND key = %s"


class Stored(Protocol):
    @property
    def pk(self) -> int: ...


Made = TypeVar("Made", bound=Stored)


@transaction.atomic
def once(request: HttpRequest, act: Callable[[], object]) -> str:
    """Returns, as text, what the first sending made."""
    # Each drawing of a page masks its CSRF token afresh, so only a repeat has the very same fields. A script
    # sends many from one drawing, so it names each.
    if ("sending" if wants_fragment(request) else "csrfmiddlewaretoken") not in request.POST:
        return str(act())
    files = [(file.name, file.size) for file in request.FILES.getlist("file")]
    digest = hashlib.sha256(ascii([request.get_full_path(), list(request.POST.lists()), files]).encode())
    caller, key = request.user.pk or 0, f"form {digest.hexdigest()}"
    # A racing twin waits on the key, and a refusal frees it.
    if not sql.prepared_rows(CLAIM, [caller, key, timezone.now()]):
        return IdempotentRequest.objects.get(caller=caller, key=key).location
    made = str(act())
    sql.prepared_rows(RECORD, [made, caller, key])
    return made


def made_once(request: HttpRequest, make: Callable[[], Made]) -> Made | int:
    """As `once`, but the first sending gets the thing itself. A repeat gets its id, to read it back by."""
    made: list[Made] = []

    def act() -> int:
        made.append(make())
        return made[0].pk

    first = once(request, act)
    return made[0] if made else int(first)
