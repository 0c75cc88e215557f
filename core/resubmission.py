"""A page's form that is sent twice, by a double click or a retry, acts once."""

import hashlib
from collections.abc import Callable

from django.db import transaction
from django.http import HttpRequest

from core.models import IdempotentRequest


@transaction.atomic
def once(request: HttpRequest, act: Callable[[], object]) -> str:
    """Returns, as text, what the first sending made."""
    # Each drawing of a page masks its CSRF token afresh, so only a repeat has the very same fields.
    if "csrfmiddlewaretoken" not in request.POST:
        return str(act())
    files = [(file.name, file.size) for file in request.FILES.getlist("file")]
    key = hashlib.sha256(
        ascii([request.get_full_path(), list(request.POST.lists()), files]).encode()
    ).hexdigest()
    # A racing twin waits on the key, and a refusal frees it.
    first, is_new = IdempotentRequest.objects.get_or_create(caller=request.user.pk or 0, key=f"form {key}")
    if is_new:
        first.location = str(act())
        first.save(update_fields=["location"])
    return first.location
