"""The last copy of each visitor's page, for when PostgreSQL is away.

nginx could serve its own stale copy, but it cannot know that something on that has since been removed.
Here one sorted set holds when each tag last ended, and a copy that is older than any of its tags is not used.
"""

import hashlib
import time
from dataclasses import dataclass
from typing import Self

import orjson
from django.http import HttpRequest, HttpResponse
from django_redis import get_redis_connection
from isal import igzip
from redis.client import Pipeline

from core.release import release

KEPT_FOR = 600  # seconds since it was drawn or last used
OLDEST = 3600
ENDED = "spare pages ended"
# Its score is minus the time since which the set is complete, so a flush or an eviction hides no ending.
SINCE = "since"
HEADERS = ("Content-Type", "Content-Security-Policy", "X-Frame-Options")
UNCACHED = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding"}


@dataclass(frozen=True)
class Spare:
    drawn_at: float
    tags: list[str]
    headers: dict[str, str]
    gzipped: bytes

    def packed(self) -> bytes:
        return b"\n".join([orjson.dumps([self.drawn_at, self.tags, self.headers]), self.gzipped])

    @classmethod
    def unpacked(cls, raw: bytes) -> Self:
        facts, _, gzipped = raw.partition(b"\n")
        drawn_at, tags, headers = orjson.loads(facts)
        return cls(drawn_at, tags, headers, gzipped)


def keep(request: HttpRequest, response: HttpResponse, *, drawn_at: float) -> None:
    is_packed = "Content-Encoding" in response
    gzipped = response.content if is_packed else igzip.compress(response.content, compresslevel=1)
    headers = {name: response[name] for name in HEADERS if name in response}
    spare = Spare(drawn_at, response["Cache-Tag"].split(","), headers, gzipped)
    pipeline = get_redis_connection().pipeline(transaction=False)
    pipeline.zadd(ENDED, {SINCE: -drawn_at}, nx=True)
    pipeline.set(_key(request), spare.packed(), ex=KEPT_FOR).execute()


def find(request: HttpRequest) -> HttpResponse | None:
    client = get_redis_connection()
    if not (raw := client.getex(_key(request), ex=KEPT_FOR)):
        return None
    spare = Spare.unpacked(raw)
    since, *endings = client.zmscore(ENDED, [SINCE, *spare.tags])
    if since is None or spare.drawn_at < max(-since, time.time() - OLDEST, *filter(None, endings)):
        return None
    if "gzip" not in request.META.get("HTTP_ACCEPT_ENCODING", ""):
        return HttpResponse(igzip.decompress(spare.gzipped), headers=spare.headers | UNCACHED)
    return HttpResponse(spare.gzipped, headers=spare.headers | UNCACHED | {"Content-Encoding": "gzip"})


def end(pipeline: Pipeline, tags: list[str]) -> None:
    """As of now, not of the write: until the caches are told, pages are still drawn from them."""
    if tags:
        pipeline.zadd(ENDED, dict.fromkeys(tags, time.time()), gt=True)
        pipeline.zremrangebyscore(ENDED, 0, time.time() - OLDEST)


def _key(request: HttpRequest) -> str:
    host, is_fragment = request.META.get("HTTP_HOST"), bool(request.META.get("HTTP_X_FRAGMENT"))
    page = ascii([request.scheme, host, request.get_full_path(), is_fragment])
    return f"spare page:{release()}:{hashlib.sha256(page.encode()).hexdigest()}"
