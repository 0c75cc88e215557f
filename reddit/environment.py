"""Reads the site's own settings. A bad one stops the start, with a line that names it."""

import json
import os
from collections.abc import Callable
from typing import Any, TypeVar

import limits

T = TypeVar("T")

SWITCH = {
    **dict.fromkeys(["on", "true", "yes", "1"], True),
    **dict.fromkeys(["off", "false", "no", "0"], False),
}


def switch(name: str, default: str) -> bool:
    return _read(name, default, lambda text: SWITCH[text.lower()], "on or off")


def whole_number(name: str, *, most: int) -> int:
    return _read(name, "0", lambda text: range(most + 1).index(int(text)), f"a whole number up to {most:,}")


def allowance(name: str, default: str) -> str:
    def checked(text: str) -> str:
        limits.parse(text)
        return text

    return _read(name, default, checked, f"written like {default!r}")


def json_object(name: str) -> dict[str, Any]:
    return _read(name, "{}", lambda text: {**json.loads(text)}, "a JSON object")


def _read(name: str, default: str, parse: Callable[[str], T], expected: str) -> T:
    try:
        return parse(os.environ.get(name, "").strip() or default)
    except (ValueError, KeyError, TypeError):
        raise SystemExit(f"The setting {name} has to be {expected}.") from None
