"""Searches of a million comments, one at a time, through nginx. Nothing caches their answers."""

import json
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from random import Random
from typing import Any
from urllib.parse import urlencode

from rich.progress import Progress

from benchmarks.calls import Call, Person, WrongAnswer
from benchmarks.corpus import COMMENTS_PER_POST, Corpus
from benchmarks.loads import Loads
from benchmarks.report import Row, Target
from benchmarks.stack import Site
from comments.models import Comment
from core.ids import Kind, ThingId
from core.postgres import sql
from ops.stack.progress import console, step
from search.words import stems
from votes.tally import tally_all

COMMENTS = 1_000_000
TRIES = 100
WRITES = 20
P95 = Target("p95", "<", 150, "p95 {} {} ms")

Query = dict[str, str]


def searches(site: Site, loads: Loads) -> Iterator[Row]:
    corpus = Corpus([community.pk for community in loads.data.communities], loads.data.users)
    began = time.perf_counter()
    with (
        step("Loading and indexing a million comments"),
        Progress(console=console, transient=True) as progress,
    ):
        task = progress.add_task("Comments", total=COMMENTS)
        corpus.load(COMMENTS, lambda rows: progress.advance(task, rows))
    rate = (COMMENTS + COMMENTS / COMMENTS_PER_POST) / (time.perf_counter() - began)
    with step("Vacuuming"):
        tally_all()
        sql.rows("VACUUM ANALYZE")
        sql.rows("CHECKPOINT")
    [(size,)] = sql.rows("SELECT pg_total_relation_size('search_commententry') / 1e6::float8")
    result = f"{rate:,.0f}/s; the index of {Comment.objects.count():,} comments is {size:,.0f} MB"
    yield Row("Search: storing and indexing", {"rate": rate, "megabytes": size}, result)
    searcher = Searcher(site.port, loads.readers)
    for name, queries in mixes(corpus, [community.name for community in loads.data.communities]).items():
        yield searcher.timed(name, queries)
    yield searcher.ranking(corpus)
    yield searcher.freshness(loads)


def mixes(corpus: Corpus, communities: Sequence[str]) -> dict[str, list[Query]]:
    random, words = Random(8), corpus.words
    long_enough = [text for _, text in corpus.quotable if len(text) >= 4]

    def run_of_words() -> str:
        text, length = random.choice(long_enough), random.randint(2, 4)
        return " ".join(text[(start := random.randint(0, len(text) - length)) : start + length])

    def narrowed(word: str) -> Query:
        choices = [{"t": t} for t in ("week", "month", "year")] + [{"sort": "new"}, {"sort": "top"}]
        return {"q": word} | random.choice([*choices, {"community": random.choice(communities)}])

    common_pairs = [f'"{one} {other}"' for one, other in product(words[:10], repeat=2)]
    return {
        "rare words": [{"q": word} for word in random.sample(words[5000:50_000], TRIES)],
        "middling words": [{"q": word} for word in random.sample(words[50:2000], TRIES)],
        "the commonest words": [{"q": word} for word in islice(cycle(words[:20]), TRIES)],
        "phrases from comments": [{"q": f'"{run_of_words()}"'} for _ in range(TRIES)],
        "phrases of the commonest words": [{"q": pair} for pair in common_pairs],
        "several words, unquoted": [{"q": run_of_words()} for _ in range(TRIES)],
        "common words with a filter or sort": [narrowed(random.choice(words[:200])) for _ in range(TRIES)],
        "posts, by common words": [{"q": word, "type": "posts"} for word in words[:TRIES]],
    }


class Searcher:
    def __init__(self, port: int, readers: Sequence[Person]) -> None:
        self.port, self.readers = port, cycle(readers)

    def timed(self, name: str, queries: list[Query]) -> Row:
        times, results = [], 0
        for query in queries:
            milliseconds, found = self._ask(query)
            times.append(milliseconds)
            results += len(found)
            wanted = set(stems(query["q"]))
            if not all(wanted <= set(stems(f"{one.get('title', '')} {one['body']}")) for one in found):
                raise WrongAnswer(f"A result of {query} lacks one of its words.")
        if not results:
            raise WrongAnswer(f"No search for {name} found anything.")
        times.sort()
        figures = {"median": times[len(times) // 2], "p95": times[len(times) * 95 // 100], "most": times[-1]}
        result = "p50 {median:.0f} ms, p95 {p95:.0f} ms, slowest {most:.0f} ms".format(**figures)
        return Row(f"Search: {name}", figures, f"{result}; {results / len(times):.0f} results each", [P95])

    def ranking(self, corpus: Corpus) -> Row:
        """Against what reading every row finds."""
        word = corpus.words[0]
        with_it = Comment.objects.filter(body__iregex=rf"\m{word}\M", status="visible")
        top = [
            str(ThingId(Kind.COMMENT, pk))
            for pk in with_it.order_by("-score", "-pk").values_list("pk", flat=True)[:25]
        ]
        found = [one["commentId"] for one in self._ask({"q": word, "sort": "top"})[1]]
        first = self._ask({"q": word, "type": "posts"})[1][0]["postId"]
        wrong = sum(one != other for one, other in zip(top, found, strict=True))
        leads = first == str(corpus.old_favourite.thing_id)
        return Row(
            "Search: ranking of the commonest word",
            {"leads": leads, "wrong": wrong},
            f"the six-year-old favourite is {'first' if leads else 'not first'}; "
            f"{wrong} of the top 25 of {with_it.count():,} comments are out of place",
            [Target("leads", "=", 1, "first"), Target("wrong", "=", 0, "none")],
        )

    def freshness(self, loads: Loads) -> Row:
        delays = []
        for number in range(WRITES):
            word, began = f"unheardof{number}", time.perf_counter()
            route = f"/v1/posts/{loads.busiest.thing_id}/comments"
            Call(route, loads.writers[number], "POST", {"body": word}, 201).send(self.port).checked()
            while not self._ask({"q": word})[1] and time.perf_counter() < began + 30:
                time.sleep(0.05)
            delays.append(time.perf_counter() - began)
        slowest = max(delays)
        return Row(
            "Search: until a new comment is found",
            {"slowest": slowest},
            f"at most {slowest:.1f} s, of {WRITES}",
            [Target("slowest", "<", 5, "{} {} s")],
        )

    def _ask(self, query: Query) -> tuple[float, list[dict[str, Any]]]:
        call = Call(f"/v1/search?{urlencode({'type': 'comments'} | query)}", next(self.readers))
        began = time.perf_counter()
        answer = call.send(self.port)
        taken = time.perf_counter() - began
        return taken * 1000, json.loads(answer.checked().text)["results"]
