"""OpenSearch, through its REST API. `opensearch_json` says what the requests hold."""

import ssl
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import httpx
import orjson
from django.core.cache import cache
from redis import RedisError

from search.backends import opensearch_json as written
from search.backends.interface import Document, Found, Hit, Question, SearchIsDown, Sort, Subject

# A reader's search holds a web worker, so it may not wait long.
SEARCHING = httpx.Timeout(3, connect=1)
WRITING = httpx.Timeout(30, connect=1)
# And after one such wait, none does until `prepare`, which the worker keeps calling, has had an answer.
HANGS = "opensearch hangs"
AFTER_AN_OUTAGE = {401, 403, 404, 408, 409, 429}  # with 5xx: the same request can succeed later


class Rejected(Exception):
    """OpenSearch will never take this request."""


class OpenSearchBackend:
    def __init__(self, url: str, prefix: str) -> None:
        self.http = httpx.Client(base_url=url, trust_env=False, verify=ssl.create_default_context())
        self.aliases = {subject: f"{prefix}-{subject}" for subject in Subject}
        self.address = f"{self.http.base_url.copy_with(userinfo=b'')} {prefix}"

    def prepare(self) -> bool:
        # Writes go to an alias, since OpenSearch would make a missing index itself, with no mapping.
        names = ",".join(self.aliases.values())
        indexes = self._call("GET", f"{names}/_alias", None, WRITING, ignore_unavailable=True)
        with suppress(RedisError):
            cache.delete(HANGS)
        present = {alias for index in indexes.values() for alias in index["aliases"]}
        missing = [subject for subject, alias in self.aliases.items() if alias not in present]
        for subject in missing:
            alias = self.aliases[subject]
            self._call("PUT", f"{alias}-1", written.index(subject) | {"aliases": {alias: {}}}, WRITING)
        return bool(missing)

    def write(self, subject: Subject, documents: Sequence[Document], *, gone: Sequence[int]) -> None:
        alias = self.aliases[subject]
        if gone:
            # By query, as the routing of a document is not known from its id.
            query = {"query": {"terms": {"id": gone}}}
            self._call("POST", f"{alias}/_delete_by_query", query, WRITING, refresh=True)
        if documents:
            lines = [line for document in documents for line in written.bulk_lines(subject, document)]
            answer = self._call("POST", f"{alias}/_bulk", lines, WRITING, refresh=True, require_alias=True)
            for item in answer["items"] if answer["errors"] else ():
                _require_success(item["index"]["status"], item["index"].get("error"))

    def stored_ids(self, subject: Subject, *, after: int, most: int) -> list[int]:
        body = {"query": {"range": {"id": {"gt": after}}}, "sort": ["id"], "size": most, "_source": False}
        found = self._call("POST", f"{self.aliases[subject]}/_search", body, WRITING)
        return [int(hit["_id"]) for hit in found["hits"]["hits"]]

    def find(self, question: Question, *, after: Hit | None, hits: int, counted: int) -> Found:
        if after and question.sort == Sort.RELEVANCE:
            # BM25 shifts with every document added, so the last hit's value is worked out afresh.
            [again] = self._search(question, written.rescoring(question, after))
            after = after._replace(value=again[0]["_score"]) if again else after
        best, some = self._search(
            question, written.best(question, after, hits), written.any_matches(question, counted)
        )
        return Found(
            [Hit._make(hit["sort"] + hit["fields"]["score"]) for hit in best],
            [int(hit["_id"]) for hit in some],
        )

    def _search(self, question: Question, *bodies: dict[str, Any]) -> list[list[dict[str, Any]]]:
        with suppress(RedisError):
            if cache.get(HANGS):
                raise SearchIsDown("OpenSearch has stopped answering.")
        lines = [line for body in bodies for line in (written.search_header(question), body)]
        answers = self._call("POST", f"{self.aliases[question.subject]}/_msearch", lines, SEARCHING)[
            "responses"
        ]
        for answer in answers:
            _require_success(answer["status"], answer.get("error"))
        return [answer["hits"]["hits"] for answer in answers]

    def _call(self, method: str, path: str, body: object, timeout: httpx.Timeout, **params: bool) -> Any:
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
                with suppress(RedisError):
                    cache.set(HANGS, True, 60)
            raise SearchIsDown(f"OpenSearch cannot be reached: {error!r}.") from error
        _require_success(response.status_code, None if response.is_success else response.text)
        try:
            return orjson.loads(response.content)
        except ValueError as error:
            raise SearchIsDown("What answers at UPTHREAD_SEARCH_URL is not OpenSearch.") from error


def _require_success(status: int, error: object) -> None:
    if status >= 300:
        is_final = 400 <= status < 500 and status not in AFTER_AN_OUTAGE
        raise (Rejected if is_final else SearchIsDown)(f"OpenSearch answered {status}: {str(error)[:500]}.")
