"""/metrics, for Prometheus."""

from collections.abc import Iterator, Mapping
from math import inf

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from accounts.authentication import bearer_token
from core.postgres.replicas import State
from ops.monitoring.health import health
from ops.monitoring.traffic import counted

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def scrape(request: HttpRequest) -> HttpResponse:
    headers = {"Cache-Control": "private, no-store"}
    if not ((token := bearer_token(request)) and constant_time_compare(token, settings.METRICS_TOKEN)):
        refusal = "Metrics need UPTHREAD_METRICS_TOKEN, as a bearer token.\n"
        return HttpResponse(refusal, "text/plain", 401, headers=headers | {"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(Everything()), CONTENT_TYPE, headers=headers)


class Everything(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from counted()
        site = health()
        yield _gauge("store_up", "Whether it answers this machine.", "store", site.stores)
        in_step = {name: state == State.IN_STEP for name, state in site.replicas.items()}
        yield _gauge("replica_in_step", "Whether it is up and under a second behind.", "replica", in_step)
        silences = {queue: inf if seconds is None else seconds for queue, seconds in site.silences.items()}
        yield _gauge("worker_silence_seconds", "Since a worker last took a turn.", "queue", silences)
        for name, words, fact in [
            ("outbox_lag_seconds", "How long the oldest waiting event has been due.", "lag"),
            ("outbox_waiting_events", "Events that are due.", "waiting"),
            ("outbox_parked_events", "Events that failed three times.", "parked"),
        ]:
            yield _gauge(name, words, "consumer", {c: getattr(one, fact) for c, one in site.backlogs.items()})
        if site.deltas is not None:
            yield GaugeMetricFamily("upthread_waiting_deltas", "Changes not yet in the totals.", site.deltas)
        yield GaugeMetricFamily("upthread_disk_free_bytes", "In the data folder.", site.free_bytes)


def _gauge(name: str, words: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"upthread_{name}", words, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
