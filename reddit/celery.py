import gc
import logging
import os

from celery import Celery
from celery.signals import task_prerun, worker_ready
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reddit.settings")
os.environ["UPTHREAD_SERVING"] = "on"
# Django's checks import every view, which a worker has no use for.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

logging.captureWarnings(True)

app = Celery("upthread")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@worker_ready.connect
def collect_less(**details: object) -> None:
    """Otherwise each large batch has the collector walk all of Django again."""
    gc.freeze()
    gc.set_threshold(10_000)


@task_prerun.connect
def check_connections(**details: object) -> None:
    """One that is old, or that its server has ended, is replaced before the task needs it."""
    close_old_connections()
