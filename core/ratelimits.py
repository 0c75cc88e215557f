"""Rate limits, counted in Redis. The allowances are `settings.RATE_LIMITS`."""

import ipaddress
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import NamedTuple

import limits
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django_redis import get_redis_connection

from core.breakers import breaker
from core.refusals import RateLimited
from core.web.display import span

_paid_for: ContextVar[tuple[str, object] | None] = ContextVar("paid for", default=None)
_own_limiter = limits.strategies.FixedWindowRateLimiter(limits.storage.MemoryStorage())


def throttle(action: str, who: object) -> None:
    """Spend one of `who`'s allowance for the action, or refuse."""
    if not settings.RATE_LIMITS_ON or _paid_for.get() == (action, who):
        return
    allowance = limits.parse(settings.RATE_LIMITS[action])
    # Without Redis each process counts for itself, so that guessing passwords stays slow.
    if (reset := breaker.attempt(_spend, _limiter(), allowance, action, str(who))) is None:
        reset = _spend(_own_limiter, allowance, action, str(who))
    if not reset:
        return
    seconds = max(1, math.ceil(reset - time.time()))
    wait = _("{count} s").format(count=seconds) if seconds < 120 else span(seconds + 59)
    message = _("You are doing that too often (the limit is {limit}). Try again in {wait}.")
    raise RateLimited(message.format(limit=settings.RATE_LIMITS[action], wait=wait), retry_after=seconds)


@contextmanager
def as_one(action: str, who: object) -> Iterator[None]:
    """For a batch of bounded size, which would otherwise run out of allowance part way."""
    throttle(action, who)
    before = _paid_for.set((action, who))
    try:
        yield
    finally:
        _paid_for.reset(before)


class Usage(NamedTuple):
    used: int
    remaining: int
    seconds_left: int


def usage(action: str, who: object) -> Usage | None:
    """None if nothing is being counted."""
    allowance = limits.parse(settings.RATE_LIMITS[action])
    if not settings.RATE_LIMITS_ON:
        return None
    if not (stats := breaker.attempt(_limiter().get_window_stats, allowance, action, str(who))):
        return None
    reset, remaining = stats
    return Usage(allowance.amount - remaining, remaining, max(1, math.ceil(reset - time.time())))


def is_within(action: str, who: object) -> bool:
    """`throttle`, for something that is to be left out and not refused."""
    try:
        throttle(action, who)
    except RateLimited:
        return False
    return True


def forgive(action: str, who: object) -> None:
    if settings.RATE_LIMITS_ON:
        allowance = limits.parse(settings.RATE_LIMITS[action])
        breaker.attempt(_limiter().clear, allowance, action, str(who))
        _own_limiter.clear(allowance, action, str(who))


def client_address(request: HttpRequest) -> str:
    """Whom an anonymous request counts against. Only the bundled nginx is believed about that."""
    address: str = request.META.get("HTTP_X_REAL_IP" if settings.BEHIND_NGINX else "REMOTE_ADDR", "")
    if ":" not in address:
        return address
    # One IPv6 customer has a whole /64.
    return str(
        ipaddress.IPv6Address(address).ipv4_mapped or ipaddress.ip_network(f"{address}/64", strict=False)
    )


def _spend(limiter: limits.strategies.RateLimiter, allowance: limits.RateLimitItem, *key: str) -> float:
    """0, or if the allowance is used up, the time at which it starts afresh."""
    return 0 if limiter.hit(allowance, *key) else limiter.get_window_stats(allowance, *key).reset_time


@cache
def _limiter() -> limits.strategies.RateLimiter:
    storage = limits.storage.RedisStorage("redis://", connection_pool=get_redis_connection().connection_pool)
    return limits.strategies.FixedWindowRateLimiter(storage)
