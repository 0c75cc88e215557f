"""Slows the guessing of passwords, without letting a guesser lock the owner out.

Guesses at a name count for each address, and also for all strange addresses together. An address stops being
strange once the password has been given or set from it. Everything goes by the name as it was typed, so a
name that nobody has is treated no differently.
"""

from datetime import timedelta

from django.utils.crypto import salted_hmac
from django_redis import get_redis_connection

from core.breakers import breaker
from core.ratelimits import forgive, throttle

KNOWN_FOR = timedelta(days=90)


def count_guess(name: str, address: str) -> None:
    throttle("login", address)
    throttle("password", _guesser(name, address))
    if not _is_known(name, address):
        throttle("account", name.upper())


def trust(name: str, address: str) -> None:
    forgive("password", _guesser(name, address))
    breaker.attempt(get_redis_connection().set, _key(name, address), 1, ex=KNOWN_FOR)


def _is_known(name: str, address: str) -> bool:
    return bool(breaker.attempt(get_redis_connection().exists, _key(name, address)))


def _guesser(name: str, address: str) -> str:
    return f"{address} {name.upper()}"


def _key(name: str, address: str) -> str:
    """Redis is no place for a list of who has been where."""
    return f"known:{salted_hmac('accounts.guessing', _guesser(name, address)).hexdigest()}"
