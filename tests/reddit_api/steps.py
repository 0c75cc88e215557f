from contextlib import contextmanager
from itertools import takewhile

import pytest
from praw.exceptions import RedditAPIException


@contextmanager
def refused(code, field=...):
    with pytest.raises(RedditAPIException) as caught:
        yield
    first = caught.value.items[0]
    assert (first.error_type, first.field) == (code, first.field if field is ... else field), first.message


def names(things):
    return [thing.fullname for thing in things]


def news(stream):
    """What a stream with `pause_after=-1` has for one poll."""
    return list(takewhile(lambda item: item is not None, stream))


def fresh(reddit, thing):
    return next(reddit.info(fullnames=[str(getattr(thing, "fullname", thing))]))
