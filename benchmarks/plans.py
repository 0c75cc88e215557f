"""Has PostgreSQL explain every statement behind the busy requests and the workers' rounds."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from django.db import connection
from django.test import Client
from django_redis import get_redis_connection
from psycopg.errors import Diagnostic

from benchmarks.calls import Answer, Call
from benchmarks.loads import SORTED_LISTINGS, Loads
from benchmarks.report import Row, Target
from comments.models import Comment
from comments.threads.walk import SORTS
from core.events import drain
from core.postgres import sql
from listings.ordering.ranked_sets import RankedSet
from listings.ordering.rankings import KEPT_IN_REDIS
from listings.services import sweep
from ops.stack.progress import console
from votes.tally import tally

SMALL_TABLE = 1000  # rows; below this, reading all of it can be the best plan
PASSES = 3  # PostgreSQL considers a generic plan only after five runs of a statement
AUTO_EXPLAIN = """
    LOAD 'auto_explain';
    SET auto_explain.log_analyze = on; SET auto_explain.log_timing = off; SET auto_explain.log_format = json;
    SET auto_explain.log_level = notice; SET auto_explain.log_min_duration = 0
"""
TABLE_SIZES = "SELECT relname, reltuples FROM pg_class WHERE relkind = 'r'"


@dataclass(frozen=True)
class Scan:
    statement: str
    table: str
    rows: int
    is_whole: bool


class Explainer:
    """Collects the plans that statements really run with, which for a prepared one may be generic."""

    def __init__(self) -> None:
        self.sizes: dict[str, float] = dict(sql.rows(TABLE_SIZES))
        self.statement = ""
        self.statements: set[str] = set()
        self.scans: list[Scan] = []

    @contextmanager
    def listening(self) -> Iterator[None]:
        sql.rows(AUTO_EXPLAIN)
        connection.connection.add_notice_handler(self._explained)
        try:
            with connection.execute_wrapper(self._execute):
                yield
        finally:
            connection.connection.remove_notice_handler(self._explained)
            sql.rows("RESET auto_explain.log_min_duration")

    def _execute(self, execute: Callable[..., Any], statement: str, *rest: Any) -> Any:
        self.statement = statement
        return execute(statement, *rest)

    def _explained(self, notice: Diagnostic) -> None:
        plan = json.loads(str(notice.message_primary).partition("plan:")[2])["Plan"]
        self.statements.add(self.statement)
        self.scans += self._scans(self.statement, plan)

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
    with explainer.listening():
        for call in busy_calls(loads) * PASSES:
            get_redis_connection().flushdb()
            in_this_process(call).checked()
        longest = max(explainer.scans, key=lambda scan: scan.rows)
        for ranking in KEPT_IN_REDIS:
            for community_id in (None, loads.busiest.community_id):
                RankedSet(community_id, ranking).rebuild()
        tally()
        drain("fast")
        sweep()
    whole = {scan.statement: scan for scan in explainer.scans if scan.is_whole}
    for scan in whole.values():
        console.print(
            f"Reads {scan.rows:,} rows of {scan.table}: ... {scan.statement.partition(' FROM ')[2]}"
        )
    # The big thread is a small part of its table, so reading all of it has to be looked for apart.
    half_a_thread = Comment.objects.filter(post=loads.busiest).count() // 2
    yield Row(
        "Query plans, caches empty",
        {"statements": len(explainer.statements), "whole_scans": len(whole), "most_rows": longest.rows},
        f"{len(whole)} of {len(explainer.statements)} statements read a whole table; a request's longest "
        f"scan is {longest.rows:,} rows of {longest.table}",
        [
            Target("whole_scans", "=", 0, "none"),
            Target("most_rows", "<", half_a_thread, "{} half the big thread"),
        ],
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
