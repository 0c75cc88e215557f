"""`Idempotency-Key`: a repeated request gets the first answer and creates nothing."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from core.models import IdempotentRequest
from core.refusals import Gone, KeyReused

HEADER = "Idempotency-Key"
KEPT_FOR = timedelta(days=1)

Handler = Callable[..., Response]


def created_response(data: Any, location: str) -> Response:
    return Response(data, status=201, headers={"Location": location})


def idempotent(handler: Handler) -> Handler:
    """For a handler that answers with `created_response`, or with 200 where it has created nothing."""

    @wraps(handler)
    def once(view: object, request: Request, **route: Any) -> Response:
        if not (key := request.headers.get(HEADER, "").strip()):
            return handler(view, request, **route)
        if len(key) > 255 or not key.isprintable():
            raise ValidationError({HEADER: _("Use up to 255 printable characters.")})
        fingerprint = _fingerprint(request)
        # The row commits with what the request creates. A racing twin waits on its key and then reads
        # it; a refused request rolls it back and leaves the key free.
        with transaction.atomic():
            first, created = IdempotentRequest.objects.get_or_create(
                caller=request.user.pk or 0, key=key, defaults={"fingerprint": fingerprint}
            )
            if created:
                response = handler(view, request, **route)
                first.body, first.location = json.dumps(response.data), response.get("Location", "")
                first.save(update_fields=["body", "location"])
                return response
        if first.fingerprint != fingerprint:
            raise KeyReused(_("This Idempotency-Key was already used for a different request."))
        if not first.body:
            raise Gone(_("This request succeeded before, and what it created has since been deleted."))
        answer = json.loads(first.body)
        return created_response(answer, first.location) if first.location else Response(answer)

    return extend_schema(parameters=[OpenApiParameter(HEADER, location=OpenApiParameter.HEADER)])(once)


def forget_answer(*, caller: int, created: object) -> None:
    """A stored answer quotes what it created, so it goes when that is deleted. Its key stays used."""
    IdempotentRequest.objects.filter(caller=caller, location__endswith=f"/{created}").update(body="")


def forget_old_requests() -> None:
    IdempotentRequest.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _fingerprint(request: Request) -> str:
    body: Any = request.data
    if isinstance(body, dict):
        body = {key: value for key, value in body.items() if value is not None}
    text = json.dumps([request.path.lower(), body], sort_keys=True, default=_file_digest)
    return hashlib.sha256(text.encode()).hexdigest()


def _file_digest(upload: "UploadedFile[Any]") -> str:
    digest = hashlib.sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    upload.seek(0)
    return digest.hexdigest()
