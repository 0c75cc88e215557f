from dataclasses import dataclass
from typing import Self

from markupsafe import Markup

from communities.models import Community
from posts.shown import ShownPost
from search.gate import Item
from search.snippets import Highlighter, without_spoilers


@dataclass(frozen=True)
class Result:
    """Made from what the reader may see of the item now, and never from the index."""

    item: Item
    title: Markup
    passage: Markup

    @classmethod
    def of(cls, item: Item, highlighter: Highlighter) -> Self:
        if isinstance(item, Community):
            title, text = item.title, without_spoilers(item.description_html)
        elif isinstance(item, ShownPost):
            title, text = item.title or "", "" if item.veiled else _text_of(item)
        else:
            title, text = "", without_spoilers(item.body_html or "")
        return cls(item, highlighter.whole(title), highlighter.passage(text))

    @property
    def snippet(self) -> Markup:
        """One line that shows the match, wherever that is."""
        is_in_title = "<mark>" in self.title and "<mark>" not in self.passage
        return self.title if is_in_title or not self.passage else self.passage


def _text_of(post: ShownPost) -> str:
    options = [option.text for option in post.poll.options] if post.poll else []
    texts = [without_spoilers(post.body_html or ""), post.preview and post.preview.title, *options]
    return " · ".join(text for text in texts if text)
