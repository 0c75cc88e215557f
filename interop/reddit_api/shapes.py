"""The envelopes and spellings that all of the API shares."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.utils.http import int_to_base36

from core.ids import BASE36

Json = dict[str, Any]

OK: Json = {"json": {"errors": []}}
ACCOUNT, MESSAGE, COMMUNITY = "t2", "t4", "t5"
DELETED = "[deleted]"


def form_data(data: Json) -> Json:
    return {"json": {"errors": [], "data": data}}


def form_things(things: Iterable[Json]) -> Json:
    return form_data({"things": list(things)})


def wrapped(kind: str, data: Any) -> Json:
    return {"kind": kind, "data": data}


def listing(children: Iterable[Json], after: str | None = None) -> Json:
    children = list(children)
    paging = {"after": after, "before": None, "dist": len(children), "modhash": None}
    return wrapped("Listing", {"children": children, **paging})


def fullname(kind: str, pk: int) -> str:
    return f"{kind}_{int_to_base36(pk)}"


def number_in(name: str, kind: str) -> int | None:
    """None unless it is a fullname of that kind."""
    match = re.fullmatch(f"{kind}_({BASE36})", name.lower())
    return int(match[1], 36) if match else None


def seconds(moment: datetime) -> float:
    return float(int(moment.timestamp()))


def created(moment: datetime) -> Json:
    return dict.fromkeys(["created", "created_utc"], seconds(moment))


def markup(html: str | None) -> str | None:
    return f'<div class="md">{html}</div>' if html else None
