"""What `images` and `reencoding` share. It stands apart, so that reading it loads no codec."""

from enum import StrEnum

MAX_BYTES = 30 * 2**20
MAX_PIXELS = 120_000_000
MAX_SIDE = 100_000  # each row costs memory and time of its own, however short it is
MAX_FRAMES = 1000
MAX_MEMORY = 2 * 2**30
MAX_SECONDS = 50  # of a processor; gunicorn gives a request 60


class Problem(StrEnum):
    UNKNOWN_FORMAT = "unknown format"
    DAMAGED = "damaged"
    TOO_MANY_PIXELS = "too many pixels"
    TOO_LONG_A_SIDE = "too long a side"
    TOO_MANY_FRAMES = "too many frames"
    TOO_COSTLY = "too costly"
