"""The way in for `settings.SCREENERS`, which see a post or comment before anyone else does."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum

from core.hooks import hooks
from posts.content import Content


class Occasion(StrEnum):
    NEW = "new"
    EDIT = "edit"
    REPORT = "report"


@contextmanager
def screened(item: Content, occasion: Occasion) -> Iterator[None]:
    """Around the write, which shares a transaction with what follows from it.

    By the time of the write, a new item has the status that it is to be saved with.
    """
    with ExitStack() as stack:
        for screen in hooks("SCREENERS"):
            stack.enter_context(screen(item, occasion))
        yield
