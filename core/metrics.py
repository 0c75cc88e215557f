"""What this machine's processes count. The launcher gives them a folder through which to share it."""

from functools import cache

from prometheus_client import Counter, Gauge, Histogram

ROUTE = "upthread.route"  # in `request.META`, from a door that has a table of routes of its own

REQUEST_SECONDS = Histogram(
    "upthread_request_seconds",
    "From nginx passing a request on, its wait for a worker included, until Django has answered.",
    ["route", "kind", "status"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10),
)
CACHE_READS = Counter("upthread_cache_reads", "Values asked of a cache.", ["cache"])
CACHE_MISSES = Counter("upthread_cache_misses", "Values that had to be built.", ["cache"])
LIVE_CONNECTIONS = Gauge("upthread_live_connections", "Open streams.", multiprocess_mode="livesum")

# Finding a series by its labels takes longer than counting in it.
request_seconds = cache(REQUEST_SECONDS.labels)
cache_reads, cache_misses = cache(CACHE_READS.labels), cache(CACHE_MISSES.labels)
