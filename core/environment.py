"""Reads the site's own settings. A bad one stops the start, with a line that names it.

django-environ only splits addresses here: its own readers take a misspelt `on` for off, and name no setting.
"""

import gettext
import json
import os
import re
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

import django
import limits
from django.utils.translation import to_locale
from environ import Env

T = TypeVar("T")

SWITCH = {
    **dict.fromkeys(["on", "true", "yes", "1"], True),
    **dict.fromkeys(["off", "false", "no", "0"], False),
}

names_read: set[str] = set()  # so that a misspelt setting can be pointed out


def announced(file: Path) -> dict[str, str]:
    """The settings of a running site, as its launcher has written them down."""
    try:
        lines = [line.partition("=") for line in file.read_text().splitlines()]
    except FileNotFoundError:
        return {}
    return {name: json.loads(text) if text.startswith('"') else text for name, _, text in lines}


def adopt(file: Path) -> None:
    """Take those, except for any that this process was given itself."""
    for name, text in announced(file).items():
        os.environ.setdefault(name, text)


def as_given(name: str) -> str:
    names_read.add(name)
    return os.environ.get(name, "")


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


def headers(name: str) -> dict[str, str]:
    """Checked here, since the error of a request with a bad one would put its secret into a log."""

    def checked(text: str) -> dict[str, str]:
        given = {**json.loads(text, parse_int=str)}
        found = {str.strip(header): str.strip(value) for header, value in given.items()}
        if not all(re.fullmatch(r"[\w-]+\n[ -~]*", "\n".join(pair), re.ASCII) for pair in found.items()):
            raise ValueError(text)
        return found

    return _read(name, "{}", checked, 'written like {"X-Purge-Key": "a secret"}, in ASCII')


def site_address(name: str) -> str:
    def checked(text: str) -> str:
        if text and not re.fullmatch(r"https?://[\w.:\[\]-]+/?", text, re.IGNORECASE):
            raise ValueError(text)
        return text.lower().removesuffix("/")

    return _read(name, "", checked, "an address with no path, such as https://forum.example.org")


def server_address(name: str) -> str:
    def checked(text: str) -> str:
        parts = _split(text)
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


def language(name: str, translations: Path) -> str:
    def checked(text: str) -> str:
        code, folders = (
            text.lower().replace("_", "-"),
            [translations, Path(django.__path__[0], "conf/locale")],
        )
        is_translated = any(gettext.find("django", folder, [to_locale(code)]) for folder in folders)
        if not (is_translated and re.fullmatch(r"[a-z]{2,3}(-\w+)*", code)):
            raise ValueError(text)
        return code

    return _read(name, "en", checked, f"the code of a language that Django or {translations} has, such as de")


def databases(name: str, default: str = "") -> list[dict[str, Any]]:
    def checked(text: str) -> list[dict[str, Any]]:
        # A comma can also stand between the hosts of one address.
        addresses = re.split(r"[\s,]+(?=\w+://)", text.rstrip(", ")) if text else []
        if not all(re.match("(postgres|postgresql|psql|pgsql)://", address) for address in addresses):
            raise ValueError(text)
        found = [Env.db_url_config(address) for address in addresses]
        if not all(re.fullmatch("[^@/]+/?", database["NAME"]) for database in found):
            raise ValueError(text)
        return found

    return _read(name, default, checked, "written like postgres://user:password@db.example.org:5432/upthread")


def redis_address(name: str, default: str) -> str:
    def checked(text: str) -> str:
        if re.match("unix://.", text):
            return text
        parts = _split(text)
        if not (re.match("rediss?://.", text) and parts.port != 0 and re.fullmatch(r"/?\d*/?", parts.path)):
            raise ValueError(text)
        return parts._replace(path=parts.path.rstrip("/")).geturl()

    return _read(name, default, checked, "written like redis://:password@redis.example.org:6379/0")


def bucket(name: str) -> dict[str, str]:
    """As options of django-storages."""

    def checked(text: str) -> dict[str, str]:
        if not text:
            return {}
        parts = _split(text)
        (name, _, folder), query = parts.path.strip("/").partition("/"), dict(parse_qsl(parts.query))
        if not (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and name):
            raise ValueError(text)
        if query.keys() - {"region"}:
            raise ValueError(text)
        options = {
            "endpoint_url": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
            "access_key": unquote(parts.username or ""),
            "secret_key": unquote(parts.password or ""),
            "region_name": query.get("region", ""),
            "bucket_name": name,
            "location": folder,
        }
        return {option: value for option, value in options.items() if value}

    expected = "written like https://key:secret@s3.example.org/bucket?region=eu-west-1, percent-encoded"
    return _read(name, "", checked, expected)


def mail_server(name: str) -> dict[str, Any]:
    def checked(text: str) -> dict[str, Any]:
        if text and not (re.match(r"smtp(\+tls|\+ssl)?://", text) and _split(text).netloc):
            raise ValueError(text)
        return {key: value for key, value in Env.email_url_config(text).items() if value} if text else {}

    return _read(name, "", checked, "written like smtp+tls://user:password@mail.example.org:587")


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    def checked(text: str) -> list[IPv4Network | IPv6Network]:
        return [ip_network(network) for network in text.replace(",", " ").split()]

    return _read(name, "", checked, "a list of networks such as 10.1.0.0/16")


def _split(address: str) -> SplitResult:
    if "@" in (parts := urlsplit(address)).path:  # a password with a bare slash, which would be misread
        raise ValueError(address)
    return parts


def _read(name: str, default: str, parse: Callable[[str], T], expected: str) -> T:
    try:
        return parse(as_given(name).strip() or default)
    except (ValueError, KeyError, TypeError):
        raise SystemExit(f"The setting {name} has to be {expected}.") from None
