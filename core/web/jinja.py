"""The environment of the site's templates. Django's own engine renders only the admin and form widgets."""

import re
from collections.abc import Hashable
from functools import cache, lru_cache
from typing import Any, cast
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest
from django.template import engines
from django.template.backends.jinja2 import Jinja2
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from jinja2 import Environment, pass_context
from jinja2.ext import Extension
from markupsafe import Markup

from core.web import display
from core.web.pages import absolute


class Constants(Extension):
    """Makes filters of `_("Words")` and `url('name')`, so that they run once, as the template is compiled."""

    CALL = re.compile(r"""\b(_|url)\(("[^"]*"|'[^']*')\)""")

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return self.CALL.sub(r"(\2|\1)", source)


def environment(**options: Any) -> Environment:
    built = Environment(**options, extensions=[Constants], trim_blocks=True, lstrip_blocks=True)
    built.globals.update(url=url, query=query, absolute=absolute, ngettext=counted, remembered=remembered)
    built.globals.update(language=settings.LANGUAGE_CODE, is_right_to_left=translation.get_language_bidi())
    # Taking the context keeps it from running as a template is compiled, when the files may not be collected.
    address_of = cache(static)
    built.filters["static"] = pass_context(lambda context, path: address_of(path))
    built.filters.update(_=translated, url=url, hue=hue, day=display.day)
    built.filters.update(
        ago=display.ago, until=display.until, abbreviated=display.abbreviated, clock_time=display.clock_time
    )
    return built


def site_environment() -> Environment:
    return cast(Jinja2, engines["site"]).env


@cache
def macros(template: str) -> Any:
    """A template's macros, as functions. They see no request, so what they draw can be shared."""
    return site_environment().get_template(template).module


@lru_cache(maxsize=512, typed=True)
def remembered(macro: str, *arguments: Hashable) -> Markup:
    """Its arguments are all that a macro sees, so what it drew for them cannot go out of date."""
    return Markup(getattr(macros("_remembered.html"), macro)(*arguments))


def translated(message: str) -> Markup:
    """A message may hold markup. What `format` puts into it is escaped."""
    return Markup(translation.gettext(message))


@lru_cache(maxsize=4096)
def counted(one: str, many: str, count: int) -> Markup:
    return Markup(translation.ngettext(one, many, abs(count))).format(count=f"{count:,}")


@lru_cache(maxsize=8192)
def url(name: str, *arguments: object) -> str:
    return reverse(name, args=arguments)


def query(request: HttpRequest, **changes: str | None) -> str:
    """The request's query string with these changes; None drops a parameter."""
    given = {name: value for name, value in (request.GET.dict() | changes).items() if value is not None}
    return f"?{urlencode(given)}"


def hue(name: str) -> str:
    """The colour class of a name's monogram."""
    return ("teal", "blue", "violet", "red", "amber", "green")[sum(name.lower().encode()) % 6]
