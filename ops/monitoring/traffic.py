"""What this machine has served since it was started."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from prometheus_client import REGISTRY, Metric
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead


class Route(NamedTuple):
    name: str
    requests: int
    failed: int
    median: float  # seconds; the upper end of the bucket that it falls in
    p99: float


class CacheUse(NamedTuple):
    name: str
    reads: int
    hits: float  # per cent


class Traffic(NamedTuple):
    routes: list[Route]
    caches: list[CacheUse]
    live_connections: int


def counted() -> list[Metric]:
    if not (folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR")):
        return [metric for metric in REGISTRY.collect() if metric.name.startswith("upthread_")]
    for file in Path(folder).glob("gauge_livesum_*.db"):
        if not psutil.pid_exists(pid := int(file.stem.rpartition("_")[2])):
            with suppress(FileNotFoundError):  # another scrape was first
                mark_process_dead(pid)
    return list(MultiProcessCollector(None).collect())


def traffic() -> Traffic:
    buckets: defaultdict[str, Counter[float]] = defaultdict(Counter)
    sums: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, labels, value, *_ in (sample for metric in counted() for sample in metric.samples):
        if name == "upthread_request_seconds_bucket":
            buckets[labels["route"]][float(labels["le"])] += int(value)
        elif name == "upthread_request_seconds_count":
            sums[labels["status"]][labels["route"]] += int(value)
        else:
            sums[name][labels.get("cache", "")] += int(value)
    routes = [
        Route(route, max(counts.values()), sums["5xx"][route], *_bounds(counts, (0.5, 0.99)))
        for route, counts in buckets.items()
    ]
    caches = [
        CacheUse(cache, reads, 100 - 100 * sums["upthread_cache_misses_total"][cache] / reads)
        for cache, reads in sums["upthread_cache_reads_total"].most_common()
        if reads
    ]
    routes.sort(key=lambda route: -route.requests)
    return Traffic(routes, caches, sums["upthread_live_connections"][""])


def _bounds(counts: Counter[float], shares: Iterable[float]) -> list[float]:
    total = max(counts.values())
    return [min(bound for bound, count in counts.items() if count >= share * total) for share in shares]
