"""The arithmetic that the signs share."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from math import log
from statistics import mean, pstdev

BURST = 30 * 60  # seconds
STEADY = 0.7
RAREST = 0.02  # no sample is trusted to show that something never happens


def evidence(found: int, among: int, usual: float) -> float:
    """The log of how much likelier that many are at their own rate than at the usual one. 0 if no more."""
    share, usual = found / among, max(usual, RAREST)
    if share <= usual:
        return 0
    rest = (among - found) * log((1 - share) / (1 - usual)) if found < among else 0
    return found * log(share / usual) + rest


def densest_run(marks: Sequence[bool], share: float) -> slice:
    """The stretch in which marks most exceed that share, by Kadane's algorithm."""
    best, best_gain, start, gain = slice(0, 0), 0.0, 0, 0.0
    for index, is_marked in enumerate(marks):
        if gain <= 0:
            start, gain = index, 0
        gain += is_marked - share
        if gain > best_gain:
            best, best_gain = slice(start, index + 1), gain
    return best


def busiest(times: Sequence[float]) -> slice:
    """The most of these sorted times that fit in one burst."""
    bursts = (slice(start, bisect_right(times, time + BURST)) for start, time in enumerate(times))
    return max(bursts, key=lambda burst: burst.stop - burst.start, default=slice(0, 0))


def is_steady(times: Sequence[float]) -> bool:
    """Whether sorted times keep one hand's pace. The gaps between strangers vary by as much as their mean."""
    gaps = [later - earlier for earlier, later in pairwise(times)]
    return len(gaps) < 2 or pstdev(gaps) <= STEADY * mean(gaps)
