import os

from reddit.settings import *  # noqa: F403
from reddit.settings import CACHES, DATA_DIR, REDIS_URL, STORAGES

if os.environ.get("UPTHREAD_THROWAWAY") != "on":
    raise RuntimeError("The tests flush Redis. Run them with ./run test, which starts throwaway servers.")

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES = {**STORAGES, "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}

# Each pytest-xdist worker has a Redis database of its own, as it has a PostgreSQL one.
WORKER = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
CACHES = {alias: {**cache, "LOCATION": f"{REDIS_URL}?db={WORKER}"} for alias, cache in CACHES.items()}
PAGES_ROOT = DATA_DIR / f"pages-{WORKER}"

# Only the tests of previews fetch anything, and only from their own servers.
LINK_PREVIEWS_ON = False
