"""The staff's status page."""

import socket
from collections.abc import Iterator

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from core.postgres.replicas import State
from ops.monitoring.health import LONG_LAG, Health, health
from ops.monitoring.traffic import traffic

BUSIEST = 25
LITTLE_SPACE = 2**30


@admin.site.admin_view
def status(request: HttpRequest) -> HttpResponse:
    site, served = health(), traffic()
    context = {
        "title": _("Status"),
        "health": site,
        "troubles": list(_troubles(site)),
        "busy_consumers": {name: backlog for name, backlog in site.backlogs.items() if any(backlog)},
        "machine": socket.gethostname(),
        "traffic": served._replace(routes=served.routes[:BUSIEST]),
    }
    return render(request, "admin/ops/status.html", admin.site.each_context(request) | context)


def _troubles(site: Health) -> Iterator[str]:
    for name, is_up in site.stores.items():
        if not is_up:
            yield _("{store} does not answer.").format(store=name)
    for name, state in site.replicas.items():
        if state != State.IN_STEP:
            yield _("{replica} is {state}, so it takes no reads.").format(replica=name, state=state.label)
    for queue, seconds in site.silences.items():
        if seconds is None or seconds > LONG_LAG:
            yield _("No worker is taking turns at the {queue} queue.").format(queue=queue)
    for name, backlog in site.backlogs.items():
        if backlog.lag > LONG_LAG:
            yield _("Events for {name} are {lag:.0f} s behind.").format(name=name, lag=backlog.lag)
        if backlog.parked:
            yield _("Parked events for {name}: {count}.").format(name=name, count=backlog.parked)
    if site.free_bytes < LITTLE_SPACE:
        yield _("The data folder’s disk is nearly full.")
