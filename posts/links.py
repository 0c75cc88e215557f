"""The address of a link post, as people type it."""

import hashlib
import re
from urllib.parse import parse_qsl, unquote, urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.utils.translation import gettext as _

from core.text import checked, tidy_line

is_web_address = URLValidator(schemes=["http", "https"])
TRACKING = re.compile("utm_.*|fbclid|gclid|igshid|mc_cid|mc_eid|si")


def tidy_link(typed: str) -> str:
    url = tidy_line(typed).replace(" ", "%20")
    if not re.match("[A-Za-z][A-Za-z0-9+.-]*://", url):
        url = f"https://{url.removeprefix('//')}"
    scheme, rest = url.split("://", 1)
    url = checked(f"{scheme.lower()}://{rest}", field="url", limit=2000)
    try:
        is_web_address(url.replace("_", "x"))  # real hosts have underscores, though Django refuses them
        # `bank.example@other.example` and `mailto:a@b.example` do not lead where they seem to.
        valid = not set("@\\") & set(urlsplit(url).netloc)
    except (ValidationError, ValueError):
        valid = False
    if not valid:
        raise ValidationError({"url": _("Enter a web address, such as example.org/page.")})
    return url


def spellings_of(host: str) -> list[str]:
    """As people read it and as DNS does, and without the letters that browsers ignore or make plain."""
    try:
        coded = unquote(host).lower().encode("idna").removeprefix(b"www.").removesuffix(b".")
        return [*dict.fromkeys([coded.decode("idna"), coded.decode()])]
    except UnicodeError:
        return [host.lower().removeprefix("www.")]


def link_key(url: str) -> str:
    """The same for two spellings of one page. It is stored, so a change here needs a migration."""
    parts = urlsplit(url)
    query = sorted(
        pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not TRACKING.fullmatch(pair[0])
    )
    page = parts.netloc.lower().removeprefix("www."), unquote(parts.path).rstrip("/"), query
    return hashlib.sha256(ascii(page).encode()).hexdigest()[:32] if url else ""
