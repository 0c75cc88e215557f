"""Has PostgreSQL explain every statement behind the busy requests and the workers' rounds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from django.db import connection, transaction
from django.test import Client
from django_redis import get_redis_connection

from benchmarks.calls import Answer, Call
from benchmarks.loads import SORTED_LISTINGS, Loads
from benchmarks.report import Row, Target
from comments.walk import SORTS
from core import sql
from core.events import drain
from listings.services import sweep
from ops.stack.progress import console
from votes.tally import tally

SMALL_TABLE = 1000  # rows; below this, reading all of it can be the best plan
EXPLAINABLE = ("SELECT", "INSERT", "UPDATE", "DELETE", "WITH", "(")
TABLE_SIZES = "SELECT relname, reltuples FROM pg_class WHERE relkind = 'r'"


@dataclass(frozen=True)
class Scan:
    statement: str
    table: str
    rows: int
    is_whole: bool


class Explainer:
    """Wraps Django's execution of statements. Each is first run under EXPLAIN ANALYZE and rolled back."""

    def __init__(self) -> None:
        self.sizes: dict[str, float] = dict(sql.rows(TABLE_SIZES))
        self.statements: set[str] = set()
        self.scans: list[Scan] = []

    def __call__(self, execute: Callable[..., Any], statement: str, params: Any, *rest: Any) -> Any:
        if statement.lstrip().startswith(EXPLAINABLE):
            with transaction.atomic():
                [([explained],)] = sql.rows(f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", params)
                transaction.set_rollback(True)
            self.statements.add(statement)
            self.scans += self._scans(statement, explained["Plan"])
        return execute(statement, params, *rest)

    def _scans(self, statement: str, plan: dict[str, Any]) -> Iterator[Scan]:
        nodes = [plan]
        while nodes:
            nodes += (node := nodes.pop()).get("Plans", [])
            if "Scan" in node["Node Type"] and (table := node.get("Relation Name")):
                rows = (node["Actual Rows"] + node.get("Rows Removed by Filter", 0)) * node["Actual Loops"]
                # Walking most of an index is no better than reading the table.
                is_whole = self.sizes[table] >= SMALL_TABLE and (
                    (node["Node Type"] == "Seq Scan" and rows > 0) or rows > max(self.sizes[table] / 2, 2000)
                )
                yield Scan(" ".join(statement.split()), table, round(rows), is_whole)


def query_plans(loads: Loads) -> Iterator[Row]:
    explainer = Explainer()
    with connection.execute_wrapper(explainer):
        for call in busy_calls(loads):
            get_redis_connection().flushdb()
            in_this_process(call).checked()
        tally()
        drain("fast")
        sweep()
    whole = {scan.statement: scan for scan in explainer.scans if scan.is_whole}
    for scan in whole.values():
        console.print(
            f"Reads {scan.rows:,} rows of {scan.table}: ... {scan.statement.partition(' FROM ')[2]}"
        )
    longest = max(explainer.scans, key=lambda scan: scan.rows)
    yield Row(
        "Query plans, caches empty",
        {"statements": len(explainer.statements), "whole_scans": len(whole), "most_rows": longest.rows},
        f"{len(whole)} of {len(explainer.statements)} statements read a whole table; the longest scan is "
        f"{longest.rows:,} of {explainer.sizes[longest.table]:,.0f} rows in {longest.table}",
        [Target("whole_scans", "=", 0, "none")],
    )


def busy_calls(loads: Loads) -> list[Call]:
    largest, smallest = loads.data.communities[0], loads.data.communities[-1]
    names = ["all", "popular", largest.name, smallest.name, f"{largest.name}+{smallest.name}"]
    places = ["/", *(f"/r/{name}/" for name in names)]
    reads = [Call(place + listing) for place in places for listing in SORTED_LISTINGS]
    reads += [loads.thread(post, f"?sort={sort}") for post in loads.data.threads for sort in SORTS]
    focus = f"{loads.busiest.get_absolute_url()}{str(loads.best_comments[-1])[3:]}/?context=3"
    reads += [loads.tree(), loads.listing("/v1/feed"), Call(focus, items=2), Call("/communities/")]
    reads += [Call(f"/u/{loads.readers[1].name}/{tab}") for tab in ("", "comments/")]
    person, things = loads.readers[0], (loads.busiest.thing_id, loads.best_comments[0])
    writes = [loads.vote(person, thing, way, api=way > 0) for thing in things for way in (1, -1)]
    writes += [*loads.comments(6), *loads.comments(6, api=False)]
    return [*writes, *reads, *(replace(call, person=person) for call in reads)]


def in_this_process(call: Call) -> Answer:
    headers = call.headers
    content_type = headers.pop("Content-Type", "")
    response = Client().generic(call.method, call.path, call.body, content_type, headers=headers)
    return Answer(call, response.status_code, response.content, "Content-Encoding" in response.headers)
