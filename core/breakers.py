"""Lets a request go on without a Redis server, and not wait out a frozen one once for each thing it asks."""

import logging
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import redis
from django.conf import settings

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

REST_AFTER_FAILURE = 2

clock = time.time


class Breaker:
    resting_until = 0.0

    def attempt(self, call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """None if Redis fails, or has just failed."""
        return self.insist(call, *args, **kwargs) if clock() >= self.resting_until else None

    def insist(self, call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """None only if Redis fails now."""
        try:
            return call(*args, **kwargs)
        except redis.RedisError as error:
            logger.warning("Serving without Redis: %s", error)
            self.resting_until = clock() + REST_AFTER_FAILURE
            return None


breaker = Breaker()
listings_breaker = breaker if settings.CACHES["listings"] == settings.CACHES["default"] else Breaker()
