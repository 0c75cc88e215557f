"""Fetches an address that a user gave, without letting it reach the site's own network.

Each host is resolved once, every answer is checked, and the connection goes to a checked address. So neither
a redirect nor a second DNS answer can lead anywhere else.
"""

import asyncio
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx
from django.conf import settings

MAX_SECONDS = 10
MAX_REDIRECTS = 5
# The rest of IPv6 is local, or a wrapping for an IPv4 address that may be.
GLOBAL_UNICAST, SIX_TO_FOUR = ip_network("2000::/3"), ip_network("2002::/16")
# Uncompressed, so that the limit on bytes is a limit on memory.
HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Upthread link preview)", "Accept-Encoding": "identity"}


class NotFetched(Exception):
    pass


@dataclass(frozen=True)
class Fetched:
    url: httpx.URL
    content_type: str
    content: bytes


def fetch(url: str, *, base: httpx.URL | None = None, limits: Mapping[str, int]) -> Fetched:
    """`limits` has the bytes to read for each start of a content type. Any other type is left unread."""
    try:
        return asyncio.run(
            asyncio.wait_for(_follow(base.join(url) if base else httpx.URL(url), limits), MAX_SECONDS)
        )
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
        raise NotFetched(repr(error)) from error


def is_allowed(address: IPv4Address | IPv6Address) -> bool:
    if any(address in network for network in settings.PREVIEW_NETWORKS):
        return True
    if address.version == 6 and (address not in GLOBAL_UNICAST or address in SIX_TO_FOUR):
        return False
    return address.is_global and not address.is_multicast


async def _follow(url: httpx.URL, limits: Mapping[str, int]) -> Fetched:
    for _hop in range(MAX_REDIRECTS + 1):
        target, host = url.copy_with(host=await _checked_address(url)), url.raw_host.decode()
        headers = HEADERS | {"Host": url.netloc.decode()}
        async with (
            httpx.AsyncClient(trust_env=False, timeout=None) as client,
            client.stream("GET", target, headers=headers, extensions={"sni_hostname": host}) as response,
        ):
            if not response.has_redirect_location:
                return await _read(url, response.raise_for_status(), limits)
            url = url.join(response.headers["Location"])
    raise NotFetched("too many redirects")


async def _checked_address(url: httpx.URL) -> str:
    if url.scheme not in {"http", "https"} or not url.host or not 0 <= (url.port or 0) <= 65535:
        raise NotFetched("not a web address")
    answers = await asyncio.get_running_loop().getaddrinfo(
        url.raw_host.decode(), None, type=socket.SOCK_STREAM
    )
    addresses = [ip_address(answer[4][0]) for answer in answers]
    if not all(map(is_allowed, addresses)):
        raise NotFetched("not a public address")
    return str(addresses[0])


async def _read(url: httpx.URL, response: httpx.Response, limits: Mapping[str, int]) -> Fetched:
    content_type, content = response.headers.get("Content-Type", "").lower(), bytearray()
    if not (limit := next((most for start, most in limits.items() if content_type.startswith(start)), 0)):
        raise NotFetched(f"unwanted type {content_type[:50]!r}")
    async for chunk in response.aiter_raw():
        content += chunk
        if len(content) >= limit:
            break
    return Fetched(url, content_type, bytes(content[:limit]))
