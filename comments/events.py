import secrets
from dataclasses import dataclass, field
from enum import StrEnum

from core.events import Event


class Change(StrEnum):
    """These are the names of the live stream's events too."""

    COMMENT = "comment"  # written, restored, or back as a placeholder
    EDIT = "edit"
    REMOVE = "remove"  # by a moderator, or deleted
    SCORE = "score"


@dataclass(frozen=True)
class CommentChanged(Event):
    post_id: int
    comment_id: int
    change: str
    # Tells an event that is handled twice from two that are alike.
    token: str = field(default_factory=lambda: secrets.token_hex(8))
