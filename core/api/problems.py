"""Errors as RFC 9457 problem documents."""

import re
from http import HTTPStatus
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpResponse, JsonResponse
from rest_framework import exceptions

from core.refusals import Refusal


def problem(status: int, detail: str, *, headers: dict[str, str] | None = None, **facts: Any) -> HttpResponse:
    document = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
    response = JsonResponse(
        document | facts, status=status, content_type="application/problem+json", headers=headers
    )
    if status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = 'Bearer realm="upthread"'
    return response


def exception_handler(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    match error:
        case Refusal():
            return problem(error.status, error.message, headers=error.headers, **error.facts)
        case ValidationError():
            errors = errors_by_field(error)
            return problem(400, describe(errors), errors=errors)
        case exceptions.UnsupportedMediaType():
            return problem(415, f"{error.detail} Send application/json, or multipart/form-data for a file.")
        case exceptions.APIException():
            return problem(error.status_code, str(error.detail))
    return None


def errors_by_field(error: ValidationError) -> dict[str, list[str]]:
    by_field = ValidationError(error.update_error_dict({})).message_dict
    return {_camel_case(field): messages for field, messages in by_field.items()}


def describe(errors: dict[str, list[str]]) -> str:
    return " ".join(f"{field}: {message}" for field, messages in errors.items() for message in messages)


def _camel_case(field: str) -> str:
    field = "non_field_errors" if field == NON_FIELD_ERRORS else field
    return re.sub("_([a-z])", lambda letter: letter[1].upper(), field)
