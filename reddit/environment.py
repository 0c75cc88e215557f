"""Reads the site's own settings. A bad one stops the start, with a line that names it."""

import json
import os
import re
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any, TypeVar
from urllib.parse import urlsplit

import limits
from environ import Env

T = TypeVar("T")

SWITCH = {
    **dict.fromkeys(["on", "true", "yes", "1"], True),
    **dict.fromkeys(["off", "false", "no", "0"], False),
}


def switch(name: str, default: str) -> bool:
    return _read(name, default, lambda text: SWITCH[text.lower()], "on or off")


def whole_number(name: str, *, default: int = 0, least: int = 0, most: int) -> int:
    expected = f"a whole number {f'from {least}' if least else 'up'} to {most:,}"
    return _read(name, str(default), lambda text: least + range(least, most + 1).index(int(text)), expected)


def allowance(name: str, default: str) -> str:
    def checked(text: str) -> str:
        limits.parse(text)
        return text

    return _read(name, default, checked, f"written like {default!r}")


def json_object(name: str) -> dict[str, Any]:
    return _read(name, "{}", lambda text: {**json.loads(text)}, "a JSON object")


def site_address(name: str) -> str:
    def checked(text: str) -> str:
        if text and not re.fullmatch(r"https?://[\w.:\[\]-]+/?", text, re.IGNORECASE):
            raise ValueError(text)
        return text.lower().removesuffix("/")

    return _read(name, "", checked, "an address with no path, such as https://forum.example.org")


def server_address(name: str) -> str:
    def checked(text: str) -> str:
        parts = urlsplit(text)
        if text and not (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0):
            raise ValueError(text)
        return text

    return _read(name, "", checked, "written like https://user:password@search.example.org:9200")


def link(name: str) -> str:
    def checked(text: str) -> str:
        if text and not re.fullmatch(r"(https?://|mailto:|/(?!/))\S+", text, re.IGNORECASE):
            raise ValueError(text)
        return text

    return _read(name, "", checked, "an address, such as https://pay.example.org/join")


def plain_name(name: str, default: str) -> str:
    def checked(text: str) -> str:
        if not re.fullmatch("[a-z0-9][a-z0-9_-]{0,99}", text.lower()):
            raise ValueError(text)
        return text.lower()

    return _read(name, default, checked, "made of letters, digits, hyphens and underscores")


def mail_server(name: str) -> dict[str, Any]:
    def checked(text: str) -> dict[str, Any]:
        if text and not re.match(r"smtp(\+tls|\+ssl)?://[^/]", text):
            raise ValueError(text)
        return {key: value for key, value in Env.email_url_config(text).items() if value} if text else {}

    return _read(name, "", checked, "written like smtp+tls://user:password@mail.example.org:587")


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    def checked(text: str) -> list[IPv4Network | IPv6Network]:
        return [ip_network(network) for network in text.replace(",", " ").split()]

    return _read(name, "", checked, "a list of networks such as 10.1.0.0/16")


def _read(name: str, default: str, parse: Callable[[str], T], expected: str) -> T:
    try:
        return parse(os.environ.get(name, "").strip() or default)
    except (ValueError, KeyError, TypeError):
        raise SystemExit(f"The setting {name} has to be {expected}.") from None
