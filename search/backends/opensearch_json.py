"""The OpenSearch back end's indexes, documents and queries. Text arrives as stems, so it is only split."""

import zlib
from collections.abc import Sequence
from typing import Any

from core.cursors import microseconds
from search.backends.interface import Bonus, Document, Hit, Question, Sort, Subject
from search.words import Phrase

Json = dict[str, Any]

SHARDS = {Subject.POSTS: 4, Subject.COMMENTS: 4, Subject.COMMUNITIES: 1}
ROUTED_BY = {Subject.POSTS: "community", Subject.COMMENTS: "post", Subject.COMMUNITIES: "community"}
TITLE_WEIGHT = 2
MOST_WEIGHED = 50  # words. Each takes three of the 1,024 clauses that a query may have.
MOST_TERMS = 65_536  # in one `terms` clause
# The text's relevance and asinh(score) in powers of ten. The 10 keeps it above zero, as Lucene demands.
RELEVANCE = """
    double votes = doc['score'].value;
    double size = Math.abs(votes);
    return _score + 10 + Math.signum(votes) * Math.log10(size + Math.sqrt(size * size + 1));
"""


def index(subject: Subject) -> Json:
    text = {"type": "text", "analyzer": "whitespace", "similarity": "BM25"}
    fields = {name: {"type": "long"} for name in ("id", "community", "created", "score")}
    fields |= {"title": text, "body": text, "labels": {"type": "keyword"}, "copy": {"type": "keyword"}}
    settings: Json = {"number_of_shards": SHARDS[subject], "auto_expand_replicas": "0-1"}
    if subject == Subject.COMMUNITIES:
        fields["name"] = {"type": "keyword"}
        fields["names"] = {"type": "text", "analyzer": "starts", "search_analyzer": "keyword"}
        settings["analysis"] = {
            "filter": {"starts": {"type": "edge_ngram", "min_gram": 1, "max_gram": 50}},
            "analyzer": {"starts": {"tokenizer": "keyword", "filter": ["starts"]}},
        }
    routing = {"required": True}
    return {
        "settings": settings,
        "mappings": {"dynamic": "strict", "_routing": routing, "properties": fields},
    }


def bulk_lines(subject: Subject, document: Document) -> tuple[Json, Json]:
    source = {
        "id": document.pk,
        "community": document.community_id,
        "created": microseconds(document.created_at),
        "score": document.score,
        "title": " ".join(document.title),
        "body": " ".join(document.body),
        "labels": [*map(str, document.labels)],
        "copy": _copy(subject, document),
    }
    names = {"name": document.names[0], "names": document.names} if document.names else {}
    action = {"_id": str(document.pk), "routing": _routing(subject, document)}
    return {"index": action}, source | names


def outdated(subject: Subject, documents: Sequence[Document], gone: Sequence[int]) -> Json:
    """After a restore, an id can be routed differently, and so have left a copy in another shard."""
    ids = {"terms": {"id": [*gone, *(document.pk for document in documents)]}}
    current = {"terms": {"copy": [_copy(subject, document) for document in documents]}}
    return {"query": {"bool": {"filter": ids, "must_not": current}}}


def search_header(question: Question) -> Json:
    # A word is weighed by its frequency in all the shards that are asked, and not in each by itself.
    header: Json = {"search_type": "dfs_query_then_fetch", "allow_partial_search_results": False}
    header["preference"] = f"{zlib.crc32(str(question.wanted).encode())}"  # replicas' frequencies can differ
    for group in question.filters:
        if group[0].field == ROUTED_BY[question.subject]:
            header["routing"] = ",".join(str(label.value) for label in group)
    return header


def by_relevance(question: Question, count: int) -> Json:
    return _sorted(_scored(question), "_score", count)


def in_order(question: Question, after: Hit | None, count: int) -> Json:
    body = _sorted(_matching(question), "created" if question.sort == Sort.NEW else "score", count)
    return body | ({"search_after": [int(after.value), after.pk]} if after else {})


def any_matches(question: Question, most: int) -> Json:
    return _request(_matching(question), most) | {"sort": ["_doc"]}


def _routing(subject: Subject, document: Document) -> str:
    return next(str(label.value) for label in document.labels if label.field == ROUTED_BY[subject])


def _copy(subject: Subject, document: Document) -> str:
    return f"{document.pk} {_routing(subject, document)}"


def _sorted(query: Json, field: str, size: int) -> Json:
    return _request(query, size) | {"sort": [{field: "desc"}, {"id": "desc"}], "docvalue_fields": ["score"]}


def _request(query: Json, size: int) -> Json:
    return {"query": query, "size": size, "_source": False, "track_total_hits": False}


def _matching(question: Question) -> Json:
    required = [*map(_phrase, question.wanted)]
    if question.name:
        by_words = [{"bool": {"filter": required}}] if required else []
        required = [{"bool": {"should": [*by_words, {"term": {"names": question.name}}]}}]
    required += [{"terms": {"labels": [*map(str, group)]}} for group in question.filters]
    if question.since:
        required.append({"range": {"created": {"gt": microseconds(question.since)}}})
    barred = [*map(_phrase, question.unwanted), {"terms": {"labels": [*map(str, question.without)]}}]
    closed = [*question.closed]
    barred += [
        {"terms": {"community": closed[at : at + MOST_TERMS]}} for at in range(0, len(closed), MOST_TERMS)
    ]
    return {"bool": {"filter": required, "must_not": barred}}


def _scored(question: Question) -> Json:
    ways: dict[int, Json] = {}
    stems = question.stems
    words = " ".join([*dict.fromkeys(stems)][:MOST_WEIGHED])
    if question.name:
        ways[Bonus.NAME] = {"term": {"name": question.name}}
        ways[Bonus.START_OF_NAME] = {"term": {"names": question.name}}
    if stems:
        ways[Bonus.TITLE] = {"match": {"title": {"query": words, "operator": "and"}}}
    if len(stems) > 1:
        ways[Bonus.PHRASE] = _phrase(stems)
        ways[Bonus.PHRASE_IN_TITLE] = {"match_phrase": {"title": " ".join(stems)}}
    bonuses = [{"constant_score": {"filter": way, "boost": int(bonus)}} for bonus, way in ways.items()]
    weighed = {"query": words, "type": "most_fields", "fields": [f"title^{TITLE_WEIGHT}", "body"]}
    should = [{"dis_max": {"queries": bonuses}}] if bonuses else []
    query = {"bool": {"filter": _matching(question), "should": [*should, {"multi_match": weighed}]}}
    return {"script_score": {"query": query, "script": {"source": RELEVANCE}}}


def _phrase(phrase: Phrase) -> Json:
    return {"multi_match": {"query": " ".join(phrase), "type": "phrase", "fields": ["title", "body"]}}
