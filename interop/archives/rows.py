"""One post or comment of a dump, as it passes from stage to stage."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from core.ids import Kind
from posts.content import Status

POST, COMMENT, VISIBLE = Kind.POST.value, Kind.COMMENT.value, Status.VISIBLE.value
TEXTS = ("title", "body", "url", "author_flair", "flair_text")


class Row(NamedTuple):
    """Plain JSON values, since it is staged as those."""

    kind: int
    id: int
    post_id: int
    parent_id: int | None
    created: float
    status: str = Status.DELETED.value
    community: str = ""
    access: str = ""
    author: str | None = None
    edited: float | None = None
    retrieved: float | None = None
    ups: int = 0
    downs: int = 0
    locked: bool = False
    distinguished: bool = False
    stickied: bool = False
    body: str = ""
    author_flair: str = ""
    title: str = ""
    url: str = ""
    is_link: bool = False
    nsfw: bool = False
    spoiler: bool = False
    suggested_sort: str = ""
    flair_text: str = ""
    flair_class: str = ""
    flair_id: str = ""
    crosspost_of: int | None = None
    poll: Sequence[tuple[str, int]] = ()
    poll_ends: float | None = None
    hidden_here: bool = False  # it is from this very site's export, and its moderators could restore it

    def unescaped(self) -> Self:
        changes: dict[str, Any] = {
            name: unescape(text) for name in TEXTS if "&" in (text := getattr(self, name))
        }
        if self.poll:
            changes["poll"] = [(unescape(text), votes) for text, votes in self.poll]
        return self._replace(**changes) if changes else self

    def without_text(self, status: str) -> "Row":
        """Only what a placeholder shows, and who wrote it."""
        kept = self[: self._fields.index("distinguished")]
        return Row(*kept)._replace(status=status, nsfw=self.nsfw, is_link=self.is_link)  # type: ignore[arg-type]


def unescape(text: str) -> str:
    """Undo exactly the three escapes that Reddit's API applies, once."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
