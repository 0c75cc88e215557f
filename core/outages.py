"""Failures that say nothing about the request or the event that met them, and that pass."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

import redis
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _
from psycopg.errors import ProgramLimitExceeded, ReadOnlySqlTransaction

from core.refusals import Unavailable

OUTAGES = (
    *(redis.ConnectionError, redis.TimeoutError, redis.ReadOnlyError, redis.OutOfMemoryError),
    *(OperationalError, InterfaceError, ConnectionError, TimeoutError),
)
# Redis's states that its client has no class for. Before Redis 7, a script's error quotes them after a dash.
REDIS_STATES = "MISCONF|BUSY|NOREPLICAS|MASTERDOWN|OOM|READONLY"
DISK_TROUBLE = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO}


class StorageIsDown(ConnectionError):
    pass


def is_outage(error: BaseException) -> bool:
    # PostgreSQL reports a value that is too large for it as an operational error too.
    if isinstance(error, OUTAGES):
        return not isinstance(error.__cause__, ProgramLimitExceeded)
    if isinstance(error, redis.ResponseError):
        return bool(re.search(rf"^({REDIS_STATES}) |: -({REDIS_STATES}) ", f"{error.status_code} {error}"))
    return _is_of_files(error) or isinstance(error.__cause__, ReadOnlySqlTransaction)


@contextmanager
def if_possible() -> Iterator[None]:
    """Around a write that a page can be read without."""
    try:
        yield
    except Exception as error:
        if not is_outage(error):
            raise


def apology(error: BaseException, *, is_write: bool) -> Unavailable:
    if _is_of_files(error):
        return Unavailable(_("Files cannot be stored or fetched just now. Try again in a minute."))
    if is_write:
        return Unavailable(_("The site cannot save this just now. Try again in a few seconds."))
    return Unavailable(_("The site cannot show this just now. Try again in a few seconds."))


def _is_of_files(error: BaseException) -> bool:
    return isinstance(error, StorageIsDown) or (isinstance(error, OSError) and error.errno in DISK_TROUBLE)
