import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reddit.settings")
# Django's checks import every view, which a worker has no use for.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("upthread")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
