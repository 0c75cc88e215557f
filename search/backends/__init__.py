from functools import cache

from django.conf import settings

from search.backends.interface import Backend
from search.backends.opensearch import OpenSearchBackend
from search.backends.postgres import PostgresBackend


def backend() -> Backend:
    return _backend(settings.SEARCH_URL, settings.SEARCH_PREFIX)


@cache
def _backend(url: str, prefix: str) -> Backend:
    return OpenSearchBackend(url, prefix) if url else PostgresBackend()
