from functools import cache

from django.conf import settings

from search.backends.interface import Backend


def backend() -> Backend:
    return _backend(settings.SEARCH_URL, settings.SEARCH_PREFIX)


@cache
def _backend(url: str, prefix: str) -> Backend:
    # Imported here, so that no process carries the one that it does not use.
    from search.backends.postgres import PostgresBackend

    if not url:
        return PostgresBackend()
    from search.backends.opensearch import OpenSearchBackend

    return OpenSearchBackend(url, prefix)
