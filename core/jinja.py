"""The environment of the site's templates. Django's own engine renders only the admin and form widgets."""

from functools import cache, lru_cache
from typing import Any, cast
from urllib.parse import urlencode

from django.http import HttpRequest
from django.template import engines
from django.template.backends.jinja2 import Jinja2
from django.templatetags.static import static
from django.urls import reverse
from jinja2 import Environment

from core import display


def environment(**options: Any) -> Environment:
    built = Environment(**options)
    built.globals.update(url=url, query=query)
    # As a filter of a constant, `static` is worked out when the template is compiled.
    built.filters.update(static=static, ago=display.ago, counted=display.counted)
    return built


@cache
def macros(template: str) -> Any:
    """A template's macros, as functions. They see no request, so what they draw can be shared."""
    return cast(Jinja2, engines["site"]).env.get_template(template).module


@lru_cache(maxsize=8192)
def url(name: str, *arguments: object) -> str:
    return reverse(name, args=arguments)


def query(request: HttpRequest, **changes: str | None) -> str:
    """The request's query string with these changes; None drops a parameter."""
    given = {name: value for name, value in (request.GET.dict() | changes).items() if value is not None}
    return f"?{urlencode(given)}"
