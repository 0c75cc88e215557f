import gc
import os

from django.core.wsgi import get_wsgi_application

from core.web.warming import warm_up

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reddit.settings")
os.environ["UPTHREAD_SERVING"] = "on"
application = get_wsgi_application()

warm_up()
# A collection writes to every object that it visits, which would copy the shared pages into each worker.
gc.freeze()
# By default, drawing one thread would set off dozens of collections.
gc.set_threshold(10_000)
