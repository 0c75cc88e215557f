"""The live process. It serves only the streams of threads; gunicorn serves the rest."""

import gc
import os

import django
from django.urls import get_resolver
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reddit.settings")
os.environ["UPTHREAD_SERVING"] = "on"
django.setup()
application = import_string("comments.live.server.LiveServer")()

get_resolver().check()
# A collection stops every stream while it runs.
gc.freeze()
gc.set_threshold(50_000)
