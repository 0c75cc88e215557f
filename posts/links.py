"""The address of a link post, as people type it."""

import re
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from core.text import checked, tidy_line

is_web_address = URLValidator(schemes=["http", "https"])


def tidy_link(typed: str) -> str:
    url = tidy_line(typed).replace(" ", "%20")
    if not re.match("[A-Za-z][A-Za-z0-9+.-]*://", url):
        url = f"https://{url.removeprefix('//')}"
    scheme, _, rest = url.partition("://")
    url = checked(f"{scheme.lower()}://{rest}", field="url", limit=2000)
    try:
        is_web_address(url.replace("_", "x"))  # real hosts have underscores, though Django refuses them
        # `bank.example@other.example` and `mailto:a@b.example` do not lead where they seem to.
        valid = not set("@\\") & set(urlsplit(url).netloc)
    except (ValidationError, ValueError):
        valid = False
    if not valid:
        raise ValidationError({"url": "Enter a web address, such as example.org/page."})
    return url
