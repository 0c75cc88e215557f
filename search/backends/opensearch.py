"""OpenSearch, through its REST API. `opensearch_json` says what the requests hold."""

import ssl
from collections.abc import Sequence
from typing import Any

import httpx
import orjson
from django.core.cache import cache

from core.breakers import breaker
from search.backends import opensearch_json as written
from search.backends.interface import (
    Document,
    Found,
    Hit,
    Question,
    SearchFailed,
    SearchIsDown,
    Sort,
    Subject,
)

# A reader's search holds a web worker, so it may not wait long.
SEARCHING = httpx.Timeout(3, connect=1)
WRITING = httpx.Timeout(30, connect=1)
# After one wait that ran out, nobody waits again until the worker's regular check has had an answer.
HANGS = "opensearch hangs"
DEEPEST = 10_000  # results, by relevance: OpenSearch's default limit
DRIFT = 100  # places that a result may have fallen between two pages
AFTER_AN_OUTAGE = {401, 403, 404, 408, 409, 429}  # with 5xx: the same request can succeed later


class OpenSearchBackend:
    def __init__(self, url: str, prefix: str) -> None:
        self.http = httpx.Client(base_url=url, trust_env=False, verify=ssl.create_default_context())
        self.aliases = {subject: f"{prefix}-{subject}" for subject in Subject}
        self.address = f"{self.http.base_url.copy_with(userinfo=b'')} {prefix}"

    def is_prepared(self) -> bool:
        return not self._missing()

    def prepare(self) -> None:
        # Writes go to an alias, since OpenSearch would make a missing index itself, with no mapping.
        for subject in self._missing():
            alias = self.aliases[subject]
            try:
                self._call("PUT", f"{alias}-1", written.index(subject) | {"aliases": {alias: {}}}, WRITING)
            except SearchFailed:
                if subject in self._missing():  # or else another process has just made it
                    raise

    def write(self, subject: Subject, documents: Sequence[Document], *, gone: Sequence[int]) -> None:
        alias = self.aliases[subject]
        if documents:
            lines = [line for document in documents for line in written.bulk_lines(subject, document)]
            answer = self._call("POST", f"{alias}/_bulk", lines, WRITING, refresh=True, require_alias=True)
            for item in answer["items"] if answer["errors"] else ():
                _require_success(item["index"]["status"], item["index"].get("error"))
        outdated = written.outdated(subject, documents, gone)
        self._call("POST", f"{alias}/_delete_by_query", outdated, WRITING, refresh=True)

    def stored_ids(self, subject: Subject, *, after: int, most: int) -> list[int]:
        body = {"query": {"range": {"id": {"gt": after}}}, "sort": ["id"], "size": most, "_source": False}
        found = self._call("POST", f"{self.aliases[subject]}/_search", body, WRITING)
        return [int(hit["_id"]) for hit in found["hits"]["hits"]]

    def find(self, question: Question, *, after: Hit | None, hits: int, counted: int) -> Found:
        if question.sort != Sort.RELEVANCE:
            best, some = self._search(question, written.in_order(question, after, hits), counted)
            return Found(best, some)
        # BM25 shifts with every write, so a hit's value is its place, and each page ranks from the top.
        depth = min(hits + (max(0, int(after.value)) + DRIFT if after else 0), DEEPEST)
        best, some = self._search(question, written.by_relevance(question, depth), counted)
        ranked = [hit._replace(value=place) for place, hit in enumerate(best, 1)]
        return Found(ranked[_continuation(ranked, after) if after else 0 :][:hits], some)

    def _search(self, question: Question, best: written.Json, counted: int) -> tuple[list[Hit], list[int]]:
        header, path = written.search_header(question), f"{self.aliases[question.subject]}/_msearch"
        lines = [header, best, header, written.any_matches(question, counted)]
        answers = self._call("POST", path, lines, SEARCHING)["responses"]
        for answer in answers:
            _require_success(answer["status"], answer.get("error"))
        hits, some = (answer["hits"]["hits"] for answer in answers)
        ids = [int(hit["_id"]) for hit in some]
        return [Hit._make(hit["sort"] + hit["fields"]["score"]) for hit in hits], ids

    def _missing(self) -> list[Subject]:
        path = f"{','.join(self.aliases.values())}/_alias"
        indexes = self._send("GET", path, None, WRITING, ignore_unavailable=True)
        breaker.attempt(cache.delete, HANGS)
        present = {alias for index in indexes.values() for alias in index["aliases"]}
        return [subject for subject, alias in self.aliases.items() if alias not in present]

    def _call(self, method: str, path: str, body: object, timeout: httpx.Timeout, **params: bool) -> Any:
        if breaker.attempt(cache.get, HANGS):
            raise SearchIsDown("OpenSearch has stopped answering.")
        return self._send(method, path, body, timeout, **params)

    def _send(self, method: str, path: str, body: object, timeout: httpx.Timeout, **params: bool) -> Any:
        """A list is sent as lines of JSON."""
        lines = body if isinstance(body, list) else [body] if body else []
        content = b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines)
        headers = {"Content-Type": "application/json"}
        try:
            response = self.http.request(
                method, path, content=content, params=params, headers=headers, timeout=timeout
            )
        except httpx.RequestError as error:
            if isinstance(error, httpx.TimeoutException):
                breaker.attempt(cache.set, HANGS, True, 600)
            raise SearchIsDown(f"OpenSearch cannot be reached: {error!r}.") from error
        _require_success(response.status_code, None if response.is_success else response.text)
        try:
            return orjson.loads(response.content)
        except ValueError as error:
            raise SearchIsDown("What answers at UPTHREAD_SEARCH_URL is not OpenSearch.") from error


def _continuation(ranked: list[Hit], last: Hit) -> int:
    """After the last hit, unless votes have moved it or it is gone. Its old place then stands in."""
    place = max(1, int(last.value))
    now = next((hit for hit in ranked if hit.pk == last.pk), None)
    if now and now.score == last.score:
        return int(now.value)
    return place if now and now.value <= place else place - 1


def _require_success(status: int, error: object) -> None:
    if status >= 300:
        is_final = 400 <= status < 500 and status not in AFTER_AN_OUTAGE
        raise (SearchFailed if is_final else SearchIsDown)(
            f"OpenSearch answered {status}: {str(error)[:500]}."
        )
