"""What a page can be called, and what its name says about it."""

import unicodedata

import regex
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.text import checked, tidy_line

INDEX = "index"
AUTOMOD = "config/automoderator"
MAX_LENGTH = 200
NAME = regex.compile(r"[\w/-]+")  # unlike in `re`, `\w` takes the vowel signs of Indian scripts
ADDRESSES = {"discussions", "edit", "pages", "revisions", "settings"}
# On Reddit these are the community's settings. A bot that wrote one here would think that it had set them.
SETTINGS = {"config/description", "config/sidebar", "config/stylesheet", "config/submit_text"}
# Bots create such pages first and restrict them afterwards, if at all.
CONFIDENTIAL = regex.compile("automod|config|settings|toolbox|usernotes")


def plain_name(typed: str) -> str:
    parts = unicodedata.normalize("NFC", tidy_line(typed).lower()).split("/")
    return "/".join(part.strip().replace(" ", "_") for part in parts if part.strip())


def checked_name(typed: str) -> str:
    name = checked(plain_name(typed), field="page", limit=MAX_LENGTH, required=True)
    if not NAME.fullmatch(name):
        raise ValidationError({"page": _("Use letters, digits, hyphens, underscores and slashes.")})
    if (first := name.partition("/")[0]) in ADDRESSES:
        message = _("A page's name cannot begin with “{word}”, which is one of the wiki's own addresses.")
        raise ValidationError({"page": message.format(word=first)})
    if name in SETTINGS:
        message = _("{page} is not a wiki page here. Change the community's settings instead.")
        raise ValidationError({"page": message.format(page=name)})
    return name


def sounds_confidential(name: str) -> bool:
    return bool(CONFIDENTIAL.search(name))
