"""Reads a `Row` from a dump's fields. Their types drift from year to year, so all is decided by value."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.utils.crypto import salted_hmac

from accounts.preferences import CommentSort
from communities.models import MODERATORS_CHOOSE, SITE_LISTINGS, Access
from core.ids import BASE36, FIRST_OWN_ID
from core.text import tidy_line, tidy_markdown
from interop.archives.rows import COMMENT, POST, VISIBLE, Row
from posts.content import Status

LAST_TIME = datetime(2200, 1, 1, tzinfo=UTC).timestamp()
MAX_SCORE = 10**9
GONE = {"[deleted]": Status.DELETED.value, "[removed]": Status.REMOVED.value}
# Reddit's staff leave these in place of a title or a text.
TAKEN_BY_REDDIT = re.compile(r"\[ Removed by (?:Reddit|moderator)[^\n]{0,200} \]", re.IGNORECASE)
ID = re.compile(f"(?:[tT]([13])_)?({BASE36})")
COMMUNITY = re.compile("(?:/?[rR]/)?([A-Za-z0-9][A-Za-z0-9_.:-]{0,49})/?")
NOT_IN_NAME = re.compile("[^A-Za-z0-9_.-]")
PRIVATE_TYPES = ("private", "gold_only", "employees_only")
OWN_FIELDS = "upthread"  # under this key, an export has what Reddit's fields cannot say


class BadRow(Exception):
    """The message completes "skipped, because ..."."""


@cache
def site_mark() -> str:
    return salted_hmac("interop.archives.site_mark", "").hexdigest()[:12]


def looks_taken_down(text: str) -> bool:
    return text in GONE or bool(TAKEN_BY_REDDIT.fullmatch(text))


def shows_no_escaping(data: Any) -> bool:
    """Most dumps escape these two, so one literal bracket shows that a whole file does not."""
    for key in ("body", "selftext", "title") if isinstance(data, dict) else ():
        if isinstance(text := data.get(key), str) and ("<" in text or ">" in text):
            return True
    return False


@lru_cache(maxsize=4096)
def community_name(typed: str) -> str | None:
    match = COMMUNITY.fullmatch(tidy_line(typed))
    return match[1] if match and match[1].lower() not in SITE_LISTINGS else None


def parse_row(data: Any) -> Row:
    if not isinstance(data, dict) or not ("title" in data or ("link_id" in data and "body" in data)):
        raise BadRow("it is neither a post (with title) nor a comment (with link_id and body)")
    # A table of both kinds, written out as rows, gives each the other's keys with nulls.
    is_post = "title" in data and not data.get("link_id")
    pk, created = _id(data, "id"), _time(data.get("created_utc"))
    if created is None:
        raise BadRow("its created_utc is not a time in seconds since 1970")
    post_id = pk if is_post else _id(data, "link_id")
    body = tidy_markdown(_text(data, "selftext" if is_post else "body"))
    own, meta, edited = _part(data, OWN_FIELDS), _part(data, "_meta"), data.get("edited")
    row = Row(
        POST if is_post else COMMENT,
        pk,
        post_id,
        None if is_post else _parent(data, post_id),
        created,
        _status(data, meta, "" if own.get("verbatim") else body),
        _community(data, required=is_post),
        _access(data, own),
        _author(data),
        created if _is_true(edited) or (meta.get("is_edited") is True and not edited) else _time(edited),
        _time(meta.get("retrieved_2nd_on") or data.get("retrieved_on") or data.get("retrieved_utc")),
        *_votes(data.get("score"), own),
        _is_true(data.get("locked")),
        data.get("distinguished") in ("moderator", "admin"),
        _is_true(data.get("stickied")),
        body,
        _label(data, "author_flair_text"),
    )
    if is_post:
        row = _with_post_fields(row, data, verbatim=bool(own.get("verbatim")))
    # A dump is a snapshot, and can still hold text that was later taken down.
    if row.status == VISIBLE:
        return row
    return row.without_text(row.status)._replace(hidden_here=own.get("hidden_on") == site_mark())


def _with_post_fields(row: Row, data: dict[str, Any], *, verbatim: bool) -> Row:
    title = tidy_line(_text(data, "title"))
    if not title and row.status == VISIBLE:
        raise BadRow("its title is empty")
    if row.status == VISIBLE and not verbatim and TAKEN_BY_REDDIT.fullmatch(title):
        row = row._replace(status=Status.REMOVED.value)
    sort = _label(data, "suggested_sort").replace("confidence", CommentSort.BEST)
    row = row._replace(
        title=title,
        nsfw=_is_true(data.get("over_18")),
        spoiler=_is_true(data.get("spoiler")),
        suggested_sort=sort if sort in CommentSort.values else "",
        flair_text=_label(data, "link_flair_text"),
        flair_class=_label(data, "link_flair_css_class"),
    )
    # What is only an ornament is left out where it is unusable, and the post is kept.
    with suppress(ValueError):
        row = row._replace(flair_id=str(UUID(_label(data, "link_flair_template_id"))))
    with suppress(BadRow):
        row = row._replace(crosspost_of=_id(data, "crosspost_parent"))
    with suppress(BadRow):
        row = _with_poll(row, _part(data, "poll_data"))
    return _with_link(row, data)


def _with_poll(row: Row, poll: dict[str, Any]) -> Row:
    listed = poll["options"] if isinstance(poll.get("options"), list) else []
    options = [
        (_label(one, "text"), abs(_score(one.get("vote_count")))) for one in listed if isinstance(one, dict)
    ]
    ends = _time(poll.get("voting_end_timestamp"), unit=0.001)
    return row._replace(poll=options, poll_ends=ends) if len(options) > 1 else row


def _with_link(row: Row, data: dict[str, Any]) -> Row:
    url, is_self = tidy_line(_text(data, "url")), data.get("is_self")
    if row.poll or _is_true(is_self) or (is_self is None and f"/comments/{data['id']}/" in url):
        return row
    if url.startswith("/r/") and row.crosspost_of and row.crosspost_of < FIRST_OWN_ID:
        url = f"https://www.reddit.com{url}"  # for as long as the original is not here
    if _is_safe_link(url) or (row.status != VISIBLE and is_self is False):
        return row._replace(url=url, is_link=True)
    return row._replace(body=f"{row.body}\n\n    {url}".lstrip("\n")) if url else row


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


def _label(data: dict[str, Any], key: str) -> str:
    return tidy_line(value) if isinstance(value := data.get(key), str) else ""


def _part(data: dict[str, Any], key: str) -> dict[str, Any]:
    return value if isinstance(value := data.get(key), dict) else {}


def _is_true(value: Any) -> bool:
    return bool(value) and value in (True, "true", "True", "TRUE")


def _id(data: dict[str, Any], key: str) -> int:
    match = ID.fullmatch(_text(data, key).strip())
    if not match or not (pk := int(match[2], 36)):
        raise BadRow(f"its {key} is not a base-36 id")
    return pk


def _parent(data: dict[str, Any], post_id: int) -> int | None:
    value = data.get("parent_id")
    if value is None or value == "":
        return None
    if isinstance(value, str) and value.isdecimal() and 8 <= len(value) < 20:
        value = int(value)  # the API's number as text: no id of Reddit's has that many digits in base 36
    if type(value) in (int, float) and 0 < value < 36**12 and value == int(value):
        return int(value)
    match = ID.fullmatch(str(value).strip())
    if not match or not match[1] or not (pk := int(match[2], 36)):
        raise BadRow("its parent_id is not an id such as t1_abc12")
    if match[1] == "3" and pk != post_id:
        raise BadRow("its parent_id and link_id name different posts")
    return pk if match[1] == "1" else None


def _community(data: dict[str, Any], *, required: bool) -> str:
    typed = _text(data, "subreddit")
    if not (name := community_name(typed)) and (required or typed.strip()):
        raise BadRow("its subreddit is missing or cannot be a community's name")
    return name or ""


def _access(data: dict[str, Any], own: dict[str, Any]) -> str:
    if data.get("subreddit_type") in PRIVATE_TYPES:
        return Access.PRIVATE.value
    return own["access"] if own.get("access") in MODERATORS_CHOOSE else ""


def _author(data: dict[str, Any]) -> str | None:
    value = data.get("author")
    name = str(value) if type(value) is int else _text(data, "author")  # a name can be all digits
    if NOT_IN_NAME.search(name):
        name = tidy_line(name)
        name = "" if name in GONE else NOT_IN_NAME.sub("_", name)
    return name[:64] or None


def _time(value: Any, unit: float = 1) -> float | None:
    if not value:
        return None
    try:
        seconds = float(value) * unit
    except (TypeError, ValueError, OverflowError):
        return None
    return seconds if 1 < seconds < LAST_TIME else None


def _votes(value: Any, own: dict[str, Any]) -> tuple[int, int]:
    """Reddit's own `ups` and `downs` are blurred on purpose, where they are there at all."""
    score = _score(value)
    downs = max(-score, min(_score(own.get("downs")), MAX_SCORE // 10) if own else 0, 0)
    return score + downs, downs


def _score(value: Any) -> int:
    try:
        score = int(float(0 if value in (None, "") else value))
    except (TypeError, ValueError, OverflowError):
        raise BadRow("its score is not a number") from None
    if abs(score) > MAX_SCORE:
        raise BadRow("its score is beyond a billion")
    return score


def _status(data: dict[str, Any], meta: dict[str, Any], body: str) -> str:
    cause = data.get("removed_by_category")
    if meta.get("was_deleted_later"):
        cause = meta.get("removal_type") or "deleted"
    if cause:
        return GONE["[deleted]" if cause in ("deleted", "author") else "[removed]"]
    if not body.startswith("["):
        return VISIBLE
    return Status.REMOVED.value if TAKEN_BY_REDDIT.fullmatch(body) else GONE.get(body, VISIBLE)
