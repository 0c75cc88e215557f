"""The ranking formulas, written out again in plain Python for the models to use."""

from datetime import UTC, datetime
from math import copysign, log10, sqrt


def hot(ups, downs, created):
    net = ups - downs
    since = created - datetime(2005, 12, 8, 7, 46, 43, tzinfo=UTC)
    return copysign(log10(max(abs(net), 1)), net) + since.total_seconds() / 45000


def best(ups, downs, z=1.96):
    if not ups:
        return 0
    n = ups + downs
    p = ups / n
    return (p + z * z / (2 * n) - z * sqrt((p * (1 - p) + z * z / (4 * n)) / n)) / (1 + z * z / n)


def controversy(ups, downs):
    return (ups + downs) * min(ups, downs) / max(ups, downs) if ups and downs else 0
