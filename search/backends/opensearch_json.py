"""The OpenSearch back end's indexes, documents and queries. Text arrives as stems, so it is only split."""

from typing import Any

from core.cursors import EPOCH, MICROSECOND
from search.backends.interface import Bonus, Document, Hit, Question, Sort, Subject
from search.words import Phrase

Json = dict[str, Any]

SHARDS = {Subject.POSTS: 4, Subject.COMMENTS: 4, Subject.COMMUNITIES: 1}
ROUTED_BY = {Subject.POSTS: "community", Subject.COMMENTS: "post"}
SORTED_BY = {Sort.RELEVANCE: "_score", Sort.TOP: "score", Sort.NEW: "created"}
TITLE_WEIGHT = 2
MOST_WEIGHED = 50  # words. Each takes three of the 1,024 clauses that a query may have.
# The text's relevance and asinh(score) in powers of ten. The 10 keeps it above zero, as Lucene demands.
RELEVANCE = """
    double votes = params.containsKey('score') ? params.score : doc['score'].value;
    double size = Math.abs(votes);
    return _score + 10 + Math.signum(votes) * Math.log10(size + Math.sqrt(size * size + 1));
"""


def index(subject: Subject) -> Json:
    text = {"type": "text", "analyzer": "whitespace", "similarity": "BM25"}
    fields = {name: {"type": "long"} for name in ("id", "community", "created", "score")}
    fields |= {"title": text, "body": text, "labels": {"type": "keyword"}}
    settings: Json = {"number_of_shards": SHARDS[subject], "auto_expand_replicas": "0-1"}
    if subject == Subject.COMMUNITIES:
        fields["name"] = {"type": "keyword"}
        fields["names"] = {"type": "text", "analyzer": "starts", "search_analyzer": "keyword"}
        settings["analysis"] = {
            "filter": {"starts": {"type": "edge_ngram", "min_gram": 1, "max_gram": 50}},
            "analyzer": {"starts": {"tokenizer": "keyword", "filter": ["starts"]}},
        }
    routing = {"required": subject in ROUTED_BY}
    return {
        "settings": settings,
        "mappings": {"dynamic": "strict", "_routing": routing, "properties": fields},
    }


def bulk_lines(subject: Subject, document: Document) -> tuple[Json, Json]:
    source = {
        "id": document.pk,
        "community": document.community_id,
        "created": (document.created_at - EPOCH) // MICROSECOND,
        "score": document.score,
        "title": " ".join(document.title),
        "body": " ".join(document.body),
        "labels": [*map(str, document.labels)],
    }
    names = {"name": document.names[0], "names": document.names} if document.names else {}
    routes = [str(label.value) for label in document.labels if label.field == ROUTED_BY.get(subject)]
    return {"index": {"_id": str(document.pk), **({"routing": routes[0]} if routes else {})}}, source | names


def search_header(question: Question) -> Json:
    # A word is weighed by its frequency in all the shards that are asked, and not in each by itself.
    header: Json = {"search_type": "dfs_query_then_fetch", "allow_partial_search_results": False}
    for group in question.filters:
        if group[0].field == ROUTED_BY.get(question.subject):
            header["routing"] = ",".join(str(label.value) for label in group)
    return header


def best(question: Question, after: Hit | None, count: int) -> Json:
    by_relevance = question.sort == Sort.RELEVANCE
    body = _request(_scored(question) if by_relevance else _matching(question), count)
    body |= {"sort": [{SORTED_BY[question.sort]: "desc"}, {"id": "desc"}], "docvalue_fields": ["score"]}
    return body | (
        {"search_after": [after.value if by_relevance else int(after.value), after.pk]} if after else {}
    )


def rescoring(question: Question, hit: Hit) -> Json:
    """With the votes that it had, or a vote would move the place that a reader has reached."""
    # Filtered afterwards: a shard that can see that it lacks the id would leave its words uncounted.
    return _request(_scored(question, score=hit.score), 1) | {"post_filter": {"term": {"id": hit.pk}}}


def any_matches(question: Question, most: int) -> Json:
    return _request(_matching(question), most) | {"sort": ["_doc"]}


def _request(query: Json, size: int) -> Json:
    return {"query": query, "size": size, "_source": False, "track_total_hits": False}


def _matching(question: Question) -> Json:
    required = [*map(_phrase, question.wanted)]
    if question.name:
        by_words = [{"bool": {"filter": required}}] if required else []
        required = [{"bool": {"should": [*by_words, {"term": {"names": question.name}}]}}]
    required += [{"terms": {"labels": [*map(str, group)]}} for group in question.filters]
    if question.since:
        required.append({"range": {"created": {"gt": (question.since - EPOCH) // MICROSECOND}}})
    barred = [*map(_phrase, question.unwanted), {"terms": {"labels": [*map(str, question.without)]}}]
    return {"bool": {"filter": required, "must_not": [*barred, {"terms": {"community": [*question.closed]}}]}}


def _scored(question: Question, **params: int) -> Json:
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
    return {"script_score": {"query": query, "script": {"source": RELEVANCE, "params": params}}}


def _phrase(phrase: Phrase) -> Json:
    return {"multi_match": {"query": " ".join(phrase), "type": "phrase", "fields": ["title", "body"]}}
