"""One row of a dump. Field types drift from year to year, so everything is decided by value."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from communities.models import SITE_LISTINGS
from core.ids import BASE36, Kind, ThingId
from core.text import tidy_line, tidy_markdown
from posts.content import Status

LAST_TIME = datetime(2200, 1, 1, tzinfo=UTC).timestamp()
MAX_SCORE = 10**9
GONE = {"[deleted]": Status.DELETED, "[removed]": Status.REMOVED}


class BadRow(Exception):
    """The message completes "skipped, because ..."."""


@dataclass
class Row:
    kind: int
    id: int
    post_id: int
    parent_id: int | None
    community: str
    author: str | None
    created: float
    edited: float | None
    score: int
    status: str
    body: str
    title: str = ""
    url: str = ""
    nsfw: bool = False

    def unescape(self) -> None:
        """Undo exactly the three escapes that Reddit's API applies, once."""
        for name in ("title", "body", "url"):
            setattr(
                self,
                name,
                getattr(self, name).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"),
            )


def parse_row(data: Any) -> Row:
    if not isinstance(data, dict) or not ("title" in data or {"link_id", "body"} <= data.keys()):
        raise BadRow("it is neither a post (with title) nor a comment (with link_id and body)")
    is_post = "title" in data
    pk, created = _id(data, "id"), _time(data.get("created_utc"))
    if created is None:
        raise BadRow("its created_utc is not a time in seconds since 1970")
    post_id = pk if is_post else _id(data, "link_id")
    body = tidy_markdown(_text(data, "selftext" if is_post else "body"))
    row = Row(
        kind=Kind.POST if is_post else Kind.COMMENT,
        id=pk,
        post_id=post_id,
        parent_id=None if is_post else _parent(data, post_id),
        community=tidy_line(_text(data, "subreddit")),
        author=_author(data),
        created=created,
        edited=created if data.get("edited") is True else _time(data.get("edited")),
        score=_score(data.get("score")),
        status=_status(data, body),
        body=body,
    )
    if is_post:
        _add_post_fields(row, data)
    if row.status != Status.VISIBLE:
        # A dump is a snapshot, and can still hold text that was later taken down.
        row.title = row.body = row.url = ""
    return row


def _add_post_fields(row: Row, data: dict[str, Any]) -> None:
    if (
        not re.fullmatch("[A-Za-z0-9][A-Za-z0-9_.:-]{0,49}", row.community)
        or row.community.lower() in SITE_LISTINGS
    ):
        raise BadRow("its subreddit is missing or cannot be a community's name")
    row.title, row.nsfw = tidy_line(_text(data, "title")), data.get("over_18") is True
    if not row.title and row.status == Status.VISIBLE:
        raise BadRow("its title is empty")
    url = tidy_line(_text(data, "url"))
    if data.get("is_self") or (data.get("is_self") is None and f"/comments/{data['id']}/" in url):
        return
    if _is_safe_link(url):
        row.url = url
    elif url:
        row.body = f"{row.body}\n\n    {url}".lstrip("\n")


def _is_safe_link(url: str) -> bool:
    try:
        return urlsplit(url).scheme in {"http", "https"} or url.startswith("/r/")
    except ValueError:
        return False


def _text(data: dict[str, Any], key: str) -> str:
    value = data.get(key)
    if value is not None and not isinstance(value, str):
        raise BadRow(f"its {key} is not text")
    return value or ""


def _id(data: dict[str, Any], key: str) -> int:
    match = re.fullmatch(f"(?:[tT][13]_)?({BASE36})", _text(data, key).strip())
    if not match or not int(match[1], 36):
        raise BadRow(f"its {key} is not a base-36 id")
    return int(match[1], 36)


def _parent(data: dict[str, Any], post_id: int) -> int | None:
    value = data.get("parent_id")
    if value is None:
        return None
    if type(value) is int and 0 < value < 36**12:
        return value
    try:
        parent = ThingId.parse(str(value).strip())
    except ValueError:
        raise BadRow("its parent_id is not an id such as t1_abc12") from None
    if parent.kind == Kind.POST and parent.pk != post_id:
        raise BadRow("its parent_id and link_id name different posts")
    return parent.pk if parent.kind == Kind.COMMENT else None


def _author(data: dict[str, Any]) -> str | None:
    name = tidy_line(_text(data, "author"))
    return None if not name or name in GONE else re.sub("[^A-Za-z0-9_.-]", "_", name)[:64]


def _time(value: Any) -> float | None:
    try:
        seconds = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return seconds if 1 < seconds < LAST_TIME else None


def _score(value: Any) -> int:
    try:
        score = int(float(0 if value in (None, "") else value))
    except (TypeError, ValueError, OverflowError):
        raise BadRow("its score is not a number") from None
    if abs(score) > MAX_SCORE:
        raise BadRow("its score is beyond a billion")
    return score


def _status(data: dict[str, Any], body: str) -> Status:
    meta = data["_meta"] if isinstance(data.get("_meta"), dict) else {}
    cause = data.get("removed_by_category")
    if meta.get("was_deleted_later"):
        cause = meta.get("removal_type") or "deleted"
    if cause:
        return Status.DELETED if cause in ("deleted", "author") else Status.REMOVED
    return GONE.get(body, Status.VISIBLE)
