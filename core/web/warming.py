"""What gunicorn does once before it forks, so that no worker does it while the first readers wait."""

from django.urls import get_resolver

from core.hooks import hooks
from core.release import release
from core.web.jinja import site_environment

BUSIEST_PAGES = {"base.html", "comments/thread.html", "listings/listing.html"}


def warm_up() -> None:
    """It reads no store and no static file: the launcher is still preparing those."""
    get_resolver().check()  # imports the views
    for name in ("SCREENERS", "CONTENT_CHECKS", "CONTENT_JUDGES"):
        hooks(name)
    release()
    environment = site_environment()
    for name in environment.list_templates():
        is_a_part = name.rpartition("/")[2].startswith("_") and not name.startswith("django/")
        if is_a_part or name in BUSIEST_PAGES:
            environment.get_template(name)
