"""Has the kernel hold a decoding child to its time and memory."""

import resource


def limit(kind: int, most: int) -> None:
    """Within any limit that the operator has set."""
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (most if hard == resource.RLIM_INFINITY else min(most, hard), hard))
