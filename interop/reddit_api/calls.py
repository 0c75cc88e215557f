"""One request to the API: who makes it, and its parameters."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.models import User, Viewer
from accounts.selectors import actor_of
from core.api.parsing import JsonParser, KeywordField, TextField, ThingIdField
from core.ids import Kind, ThingId
from core.refusals import LoginRequired, NotAllowed, NotFound
from core.text import tidy_line
from core.web.pages import absolute
from interop.oauth.selectors import Grant

T = TypeVar("T")

# What a page's `.json` shows a caller with no token.
VISITORS_SCOPES = {"read", "history", "wikiread"}


class InsufficientScope(NotAllowed):
    def __init__(self, scope: str) -> None:
        super().__init__(_("That needs a token with the scope “{scope}”.").format(scope=scope))
        self.headers["WWW-Authenticate"] = 'Bearer realm="upthread", error="insufficient_scope"'


class InvalidToken(LoginRequired):
    def __init__(self) -> None:
        super().__init__(_("That needs an OAuth token that has not expired or been revoked."))
        self.headers["WWW-Authenticate"] = 'Bearer realm="upthread", error="invalid_token"'


@dataclass(frozen=True)
class Call:
    """A parameter that is absent, null or blank has its default. Unknown ones are ignored."""

    request: HttpRequest
    grant: Grant | None
    who: str  # whose allowance it spends
    params: Mapping[str, Any]

    @property
    def viewer(self) -> Viewer:
        return self.request.user

    @property
    def actor(self) -> User:
        return actor_of(self.request)

    def require(self, scope: str) -> None:
        if self.grant and not self.grant.allows(scope):
            raise InsufficientScope(scope)
        if not self.grant and scope not in VISITORS_SCOPES:
            raise InvalidToken

    def absolute(self, path: str) -> str:
        return absolute(self.request, path)

    def has(self, name: str) -> bool:
        return self.params.get(name) is not None

    def text(self, name: str) -> str:
        """Exactly as it was sent, for a service to tidy and check."""
        return str(self._parsed(name, TextField())) if self.has(name) else ""

    def line(self, name: str) -> str:
        return tidy_line(self.text(name))

    def items(self, name: str, *, most: int) -> list[str]:
        """A list with commas between."""
        items = [item for typed in self.line(name).split(",") if (item := typed.strip())]
        if len(items) > most:
            raise ValidationError({name: _("Give up to {most:,} at a time.").format(most=most)})
        return items

    def flag(self, name: str, default: bool = False) -> bool:
        return bool(self._parsed(name, serializers.BooleanField())) if self._is_given(name) else default

    def number(self, name: str) -> int | None:
        return int(self._parsed(name, serializers.IntegerField())) if self._is_given(name) else None

    def clamped(self, name: str, *, least: int = 1, most: int, default: int) -> int:
        return default if (number := self.number(name)) is None else max(least, min(number, most))

    def word(self, name: str, words: Iterable[str], default: str | None = None) -> str:
        """One of these. Without a default, it has to be given."""
        if default is not None and not self._is_given(name):
            return default
        return str(self._parsed(name, KeywordField(words)))

    def choice(self, name: str, meanings: Mapping[str, T], default: str | None = None) -> T:
        return meanings[self.word(name, meanings, default)]

    def thing_id(self, name: str = "id") -> ThingId:
        thing_id: ThingId = self._parsed(name, ThingIdField())
        return thing_id

    def thing_ids(self, name: str, *, most: int) -> list[ThingId]:
        typed = self.params.get(name)
        listed = (
            self._parsed(name, serializers.ListField(max_length=most)) if isinstance(typed, list) else None
        )
        items = listed or self.items(name, most=most) or [None]
        return [self.with_params(**{name: item}).thing_id(name) for item in items]

    def post_id(self, name: str = "id") -> int:
        if (thing_id := self.thing_id(name)).kind != Kind.POST:
            raise NotFound(_("There is no such post."))
        return thing_id.pk

    def with_params(self, **changed: object) -> Self:
        return replace(self, params={**self.params, **changed})

    def embedded(self, name: str) -> Self:
        """With the parameters that one of them holds as JSON."""
        return replace(self, params=json_object(io.BytesIO(self.text(name).encode())))

    def _is_given(self, name: str) -> bool:
        return self.has(name) and bool(str(self.params[name]).strip())

    def _parsed(self, name: str, field: "serializers.Field[Any, Any, Any, Any]") -> Any:
        try:
            return field.run_validation(self.params.get(name, serializers.empty))
        except serializers.ValidationError as error:
            raise ValidationError({name: [str(words) for words in error.detail]}) from error


def json_object(stream: Any) -> dict[str, Any]:
    if not isinstance(body := JsonParser().parse(stream), dict):
        raise ValidationError({"json": _("Send a JSON object.")})
    return body


def parameters(request: HttpRequest) -> dict[str, Any]:
    is_json = request.content_type == "application/json" and request.method not in {"GET", "HEAD", "DELETE"}
    return {**request.GET.dict(), **(json_object(request) if is_json else request.POST.dict())}
