"""The address to which a person is sent back, with a code, after answering an app."""

import re
from urllib.parse import urlencode, urlsplit

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.text import checked, tidy_line

MAX_LENGTH = 2000
# A browser would run or open these itself, and not hand them to an app.
BROWSER_SCHEMES = {"about", "blob", "data", "file", "filesystem", "javascript", "vbscript", "view-source"}
# Without a backslash, which browsers and Python read differently.
ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:/[A-Za-z0-9._~:/?\[\]@!$&'()*+,;=%-]*")


def checked_redirect(typed: str, *, is_installed: bool) -> str:
    if not (address := checked(tidy_line(typed), field="redirect_uri", limit=MAX_LENGTH)):
        return ""
    malformed = ValidationError(
        _("Give a whole address in ASCII, with no spaces and no #, such as https://example.org/callback.")
    )
    try:
        parts = urlsplit(address)
    except ValueError as error:
        raise malformed from error
    is_web = parts.scheme in {"http", "https"}
    if not ADDRESS.fullmatch(address) or parts.scheme in BROWSER_SCHEMES or (is_web and not parts.hostname):
        raise malformed
    if not (is_web or is_installed):
        raise ValidationError(_("Only an installed app can have an address that is not http or https."))
    return address


def destination(address: str) -> str:
    """The part of it that tells a person where they are going."""
    parts = urlsplit(address)
    return parts.hostname or "" if parts.scheme in {"http", "https"} else f"{parts.scheme}:"


def with_answer(address: str, **answer: str) -> str:
    given = {name: value for name, value in answer.items() if value}
    return f"{address}{'&' if '?' in address else '?'}{urlencode(given)}"
