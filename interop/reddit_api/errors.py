"""A service's refusals, as the statuses and codes that PRAW and its bots act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpResponse, JsonResponse
from django.utils.translation import gettext as _

from core.refusals import LoginRequired, NotFound, RateLimited, Refusal
from interop.reddit_api.shapes import Json

FormError = tuple[str, str, str | None]  # a code, its words and a field

REFUSALS = {
    "archived": ("TOO_OLD", "parent"),
    "comment_gone": ("DELETED_COMMENT", "parent"),
    "locked": ("THREAD_LOCKED", "parent"),
    "muted": ("MUTED_FROM_SUBREDDIT", None),
    "no_community": ("SUBREDDIT_NOEXIST", "sr"),
    "no_invitation": ("NO_INVITE_FOUND", None),
    "no_link_posts": ("NO_LINKS", "sr"),
    "no_text_posts": ("NO_SELFS", "sr"),
    "no_user": ("USER_DOESNT_EXIST", "name"),
    "post_gone": ("DELETED_LINK", "parent"),
    "protected": ("CANT_RESTRICT_MODERATOR", "name"),
}
# By a `ValidationError`'s field and code. The most exact entry wins, and a code before a field.
INVALID = {
    ("flair_id", "empty"): "SUBMIT_VALIDATION_FLAIR_REQUIRED",
    ("name", "taken"): "SUBREDDIT_EXISTS",
    ("subject", "empty"): "NO_SUBJECT",
    (None, "empty"): "NO_TEXT",
    (None, "long"): "TOO_LONG",
    (None, "no_user"): "USER_DOESNT_EXIST",
    (None, "on_team"): "ALREADY_MODERATOR",
    ("flair_id", None): "BAD_FLAIR_TEMPLATE_ID",
    ("name", None): "BAD_SR_NAME",
    ("url", None): "BAD_URL",
    ("username", None): "BAD_USERNAME",
}
FIELDS = {
    NON_FIELD_ERRORS: None,
    "body": "text",
    "crosspost_of": "crosspost_fullname",
    "days": "duration",
    "summary": "public_description",
    "username": "name",
}


def invalid(code: str, message: str, field: str) -> ValidationError:
    """With one of Reddit's codes."""
    return ValidationError({field: ValidationError(message, code)})


def not_offered() -> NotFound:
    return NotFound(_("This site does not offer that part of Reddit's API."))


@contextmanager
def refused_as(code: str, field: str, *causes: str) -> Iterator[None]:
    """For a refusal that Reddit makes a form error at one endpoint, and a 403 at others."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code not in causes:
            raise
        raise invalid(code, refusal.message, field) from refusal


def status_error(
    status: int, explanation: str, headers: dict[str, str] | None = None, **more: object
) -> HttpResponse:
    body: Json = {"message": HTTPStatus(status).phrase, "error": status, "explanation": explanation, **more}
    return JsonResponse(body, status=status, headers=headers)


def refused(refusal: Refusal) -> HttpResponse:
    reason = {"reason": refusal.code} if refusal.code else {}
    return status_error(refusal.status, refusal.message, refusal.headers, **reason)


def answer_to(error: Refusal | ValidationError, *, is_write: bool, is_form: bool) -> HttpResponse:
    """Reddit's older writes are forms, which fail with status 200."""
    if isinstance(error, ValidationError):
        errors = _invalid_fields(error)
    elif is_write and (known := _form_error(error)):
        errors = [known]
    elif isinstance(error, LoginRequired) and not error.headers:
        # The token is good but stands for no user, and a 401 would have PRAW fetch the same again.
        return status_error(403, error.message, reason="USER_REQUIRED")
    else:
        return refused(error)
    if is_form:
        return JsonResponse({"json": {"errors": errors}})
    code, words, field = errors[0]
    return status_error(400, words, reason=code, fields=[field])


def _form_error(refusal: Refusal) -> FormError | None:
    if isinstance(refusal, RateLimited):
        # PRAW takes the first number of minutes or seconds for the wait, and knows only English.
        wait = int(refusal.headers["Retry-After"])
        span = f"{wait} seconds" if wait < 120 else f"{min(-(-wait // 60), 999)} minutes"
        return "RATELIMIT", f"Take a break for {span}. {refusal.message}", "ratelimit"
    if isinstance(refusal, LoginRequired) and not refusal.headers:
        return "USER_REQUIRED", refusal.message, None
    if refusal.code in REFUSALS:
        code, field = REFUSALS[refusal.code]
        return code, refusal.message, field
    return None


def _invalid_fields(error: ValidationError) -> list[FormError]:
    return [
        (_code(field, one.code), " ".join(one.messages), FIELDS.get(field, field))
        for field, errors in error.update_error_dict({}).items()
        for one in errors
    ]


def _code(field: str, cause: str | None) -> str:
    if cause and cause.isupper():
        return cause
    keys = (field, cause), (None, cause), (field, None)
    return next((INVALID[key] for key in keys if key in INVALID), "INVALID_OPTION")
