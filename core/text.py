"""Text as people type and paste it, made fit to store."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# PostgreSQL refuses NUL, XML refuses the other controls, and UTF-8 has no lone surrogates.
UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
ZERO_WIDTH_SPACE = "\u200b"  # comes along when text is copied from a page


def tidy_line(text: str) -> str:
    return " ".join(UNSTORABLE.sub("", text).replace(ZERO_WIDTH_SPACE, "").split())


def tidy_markdown(text: str) -> str:
    text = with_plain_line_ends(UNSTORABLE.sub("", text)).rstrip()
    content = text.lstrip()
    indent = text[: len(text) - len(content)].rpartition("\n")[2]
    # An indented first line is a code block, so that indent stays.
    return indent + content if indent.expandtabs(4).startswith("    ") else content


def checked(text: str, *, field: str, limit: int, required: bool = False) -> str:
    if required and all(char.isspace() or unicodedata.category(char) == "Cf" for char in text):
        raise ValidationError({field: ValidationError(_("This cannot be empty."), "empty")})
    if len(text) > limit:
        message = _("The limit is {most:,} characters, and this has {length:,}.")
        raise ValidationError({field: ValidationError(message.format(most=limit, length=len(text)), "long")})
    return text


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
