from enum import StrEnum


class Problem(StrEnum):
    """What `core.media.transcoding` can say of a file. It stands apart, so that reading it loads no codec."""

    DAMAGED = "damaged"
    NO_PICTURE = "no picture"
    TOO_LONG = "too long"
    TOO_WIDE = "too wide"
    TOO_COSTLY = "too costly"
