"""The scheduler. It only sends the names of tasks, so it saves 40 MB by loading no app."""

import logging.config
import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reddit.settings")
logging.config.dictConfig(settings.LOGGING)
logging.captureWarnings(True)

app = Celery("upthread", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")

if __name__ == "__main__":
    app.Beat(quiet=True).run()
