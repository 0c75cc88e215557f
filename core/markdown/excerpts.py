import html
import re

from core.markdown.spans import SPOILER_CLASS

READ = 800  # characters of HTML that are enough for one
LENGTH = 220
BLOCK_END = re.compile("</(?:p|li|h[1-6]|td|th|pre|figure)>|<br>")
TAG = re.compile("<[^>]*>?")  # the last may be cut short


def plain_text(rendered: str) -> str:
    return " ".join(html.unescape(TAG.sub("", BLOCK_END.sub(" ", rendered))).split())


def excerpt(rendered: str) -> str:
    """The opening of a rendered text as plain words. It stops before a spoiler or a table."""
    opening = re.split(f"{SPOILER_CLASS}|<table", rendered[:READ], maxsplit=1)[0]
    words = plain_text(opening)
    if len(words) <= LENGTH and len(opening) < READ:
        return words
    return f"{words[:LENGTH].rpartition(' ')[0] or words[:LENGTH]}…"
