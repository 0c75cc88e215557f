"""Reading bodies and query strings. As with forms, the types are checked here and the rules in services."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import IO, Any

import orjson
from django.conf import settings
from django.core.exceptions import RequestDataTooBig, ValidationError
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser

from core.cursors import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE
from core.ids import ThingId

MAX_NESTING = 20
MAX_ITEMS = 2000  # in one list; each is checked, and each that is wrong is named in the answer


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        raw = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(raw) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        try:
            body = orjson.loads(raw.decode("utf-8-sig"))
        except ValueError as error:
            raise ParseError(_("The body is not valid JSON: {error}").format(error=error)) from error
        level = [body]
        for _depth in range(MAX_NESTING):
            containers = [item for item in level if isinstance(item, dict | list)]
            if any(isinstance(item, list) and len(item) > MAX_ITEMS for item in containers):
                raise ParseError(_("A list can have up to {most:,} items.").format(most=MAX_ITEMS))
            level = [
                inner for item in containers for inner in (item.values() if isinstance(item, dict) else item)
            ]
        if level:
            raise ParseError(_("The body is nested more than {most} levels deep.").format(most=MAX_NESTING))
        return body


class AlwaysJson(DefaultContentNegotiation):
    """There is one format, so an `Accept` header is no reason to refuse."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> tuple[Any, str]:
        return renderers[0], renderers[0].media_type


class Input(serializers.Serializer[Any]):
    """A request body, in which null means the same as absent."""

    @classmethod
    def parse(cls, data: Any) -> dict[str, Any]:
        try:
            return dict(reusable(cls).run_validation(data))
        except serializers.ValidationError:
            # Only a serializer that is bound to the data words every kind of error by field.
            (serializer := cls(data=data)).is_valid()
        raise ValidationError({field: list(_messages(found)) for field, found in serializer.errors.items()})

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            data = {key: value for key, value in data.items() if self.is_given(value)}
        return super().to_internal_value(data)

    def is_given(self, value: Any) -> bool:
        return value is not None


@cache
def reusable(kind: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    """Making a serializer's fields takes several times as long as using them."""
    return kind()


def _messages(detail: Any) -> Iterator[str]:
    if isinstance(detail, dict):
        for key, nested in detail.items():
            yield from (f"{key}: {message}" for message in _messages(nested))
    elif isinstance(detail, list):
        for nested in detail:
            yield from _messages(nested)
    else:
        yield str(detail)


class Query(Input):
    """A query string, in which an empty value means the same as absent. Pages use these too."""

    def is_given(self, value: Any) -> bool:
        return bool(value.strip())


class TextField(serializers.CharField):
    """Text exactly as it was sent, for a service to tidy and check."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **options)
        self.validators = []


class KeywordField(serializers.ChoiceField):
    """One of a few words, in any case."""

    def __init__(
        self, words: Iterable[str], aliases: Mapping[str, str] | None = None, **options: Any
    ) -> None:
        self.aliases = aliases or {}
        words = list(words)
        super().__init__(
            words, error_messages={"invalid_choice": f"Use one of: {', '.join(words)}."}, **options
        )

    def to_internal_value(self, data: Any) -> Any:
        word = str(data).strip().lower()
        return super().to_internal_value(self.aliases.get(word, word))


class ClampedField(serializers.IntegerField):
    def __init__(self, *, least: int = 1, most: int, **options: Any) -> None:
        self.most = most
        super().__init__(min_value=least, help_text=f"At most {most}; more is taken as {most}.", **options)

    def to_internal_value(self, data: Any) -> int:
        return min(super().to_internal_value(data), self.most)


class ThingIdField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.validators = []

    def to_internal_value(self, data: Any) -> Any:
        try:
            return ThingId.parse(super().to_internal_value(data))
        except ValueError as error:
            raise serializers.ValidationError(f"{error}.") from error


class PageQuery(Query):
    limit = ClampedField(most=MAX_PAGE_SIZE, default=DEFAULT_PAGE_SIZE)
    after = serializers.CharField(default=None, help_text="The `after` of the previous page.")
