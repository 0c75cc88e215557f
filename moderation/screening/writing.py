"""The parts of a post or comment that the screens read."""

import hashlib
import re
import unicodedata
from urllib.parse import urlsplit

from django.conf import settings

from articles.selectors import whole_body, whole_html
from posts.content import Content
from posts.links import spellings_of
from posts.models import Post

# These read what the site's own renderer wrote.
LINK = re.compile(r'<a [^>]*?href="(https?://[^"]+)"[^>]*>', re.IGNORECASE)
BARE_ADDRESS = re.compile(r"<a [^>]*>(?:https?://|www\.)[^<]*", re.IGNORECASE)
QUOTATION = re.compile("<blockquote>.*?</blockquote>", re.DOTALL)
MARKUP = re.compile(r"<[^>]*>|&#?\w+;")

HOST = re.compile(r"https?://(?:[^/?#]*@)?([^/?#:]+)", re.IGNORECASE)
NOT_A_LETTER = re.compile(r"[\W_]+")


def text_of(item: Content) -> str:
    parts = (item.title, item.url, whole_body(item)) if isinstance(item, Post) else (item.body,)
    return "\n".join(filter(None, parts))


def outside_links(item: Content) -> dict[str, str]:
    """Each address that leads off this site, with its host."""
    own = {urlsplit(settings.SITE_URL).hostname or "", *settings.ALLOWED_HOSTS}
    addresses = [item.url if isinstance(item, Post) else "", *LINK.findall(whole_html(item))]
    hosts = {address: spellings_of(match[1])[0] for address in addresses if (match := HOST.match(address))}
    return {address: host for address, host in hosts.items() if own.isdisjoint([host, f"www.{host}"])}


def own_letters(item: Content) -> str:
    """What the author says, less quotations and addresses, and the case and marks that are cheap to vary."""
    said = MARKUP.sub("", BARE_ADDRESS.sub("", QUOTATION.sub("", whole_html(item))))
    title = item.title if isinstance(item, Post) else ""
    return NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", title + said)).casefold()


def digest(text: str) -> str:
    return hashlib.blake2s(text.encode(), digest_size=10).hexdigest()
