"""A page's text is stored exactly as it was sent, since bots keep JSON and YAML in the wiki."""

import re

import orjson
from django.core.exceptions import ValidationError
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from accounts.models import User
from core.markdown import render_markdown
from core.text import UNSTORABLE
from moderation.wiki.names import AUTOMOD
from posts.authorship import throttle_if_long

MAX_BYTES = 512 * 1024
NOT_FOR_POSTGRESQL = re.compile("[\x00\ud800-\udfff]")


def check_text(body: str) -> None:
    if (size := len(body.encode(errors="replace"))) > MAX_BYTES:
        message = _("The limit is 512 KB ({most:,} bytes), and this has {size:,}.")
        raise ValidationError({"body": ValidationError(message.format(most=MAX_BYTES, size=size), "long")})
    if found := NOT_FOR_POSTGRESQL.search(body):
        message = _("Line {line} holds the character U+{code:04X}, which cannot be stored.")
        line = body.count("\n", 0, found.start()) + 1
        raise ValidationError({"body": message.format(line=line, code=ord(found[0]))})


def is_data(page: str, body: str) -> bool:
    try:
        return page == AUTOMOD or isinstance(orjson.loads(body), dict | list)
    except orjson.JSONDecodeError:
        return False


def rendered(actor: User, page: str, body: str) -> str:
    """Empty for data, which Markdown would garble."""
    if is_data(page, body):
        return ""
    throttle_if_long(actor, body)
    return render_markdown(UNSTORABLE.sub("", body))


def shown(body: str, body_html: str) -> SafeString:
    if body_html or not body:
        return SafeString(body_html)
    return format_html('<pre class="data">{}</pre>', body)
