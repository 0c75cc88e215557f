"""Celery. Tasks only poll PostgreSQL, so one that is lost or late costs nothing but time."""

from reddit.settings.product import PURGE_URL
from reddit.settings.stores import BROKER_REDIS_URL, REPLICAS

CELERY_BROKER_URL = BROKER_REDIS_URL.replace("unix://", "redis+socket://").replace("?db=", "?virtual_host=")
if CELERY_BROKER_URL.startswith("rediss:"):
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required"}
# Without these, a broker whose machine has vanished is waited on for ever.
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 5, "socket_connect_timeout": 5}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Celery would reconnect to PostgreSQL for every task. `reddit.celery` keeps connections as requests do.
CELERY_DB_REUSE_MAX = 10**12
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    f"{task} on {queue}": {
        "task": task,
        "args": args,
        "schedule": seconds,
        "options": {"queue": queue, "expires": seconds * 2},
    }
    for task, args, queue, seconds in [
        ("votes.tasks.tally_and_drain", [], "fast", 1),
        ("core.tasks.drain_outbox", ["slow"], "slow", 1),
        *([("core.tasks.send_purges", [], "slow", 1)] if PURGE_URL else []),
        *([("core.tasks.watch_replicas", [], "slow", 1)] if REPLICAS else []),
        ("search.tasks.index_changes", [], "slow", 1),
        ("search.tasks.index_backlog", [], "slow", 2),
        ("posts.tasks.convert_video", [], "slow", 1),
        ("moderation.screening.tasks.train_classifier", [], "slow", 10),
        ("moderation.brigades.tasks.look_for_brigades", [], "slow", 10),
        ("awards.tasks.pay_allowances", [], "slow", 600),
        ("posts.tasks.forget_unposted_uploads", [], "slow", 3600),
        ("posts.tasks.forget_stray_files", [], "slow", 600),
        ("listings.tasks.sweep", [], "slow", 60),
        ("core.tasks.forget_expired", [], "slow", 3600),
        ("articles.tasks.forget_old_meters", [], "slow", 3600),
        ("interop.oauth.tasks.forget_expired", [], "slow", 3600),
    ]
}
