"""The short cuts of the PostgreSQL back end give what ranking every match would."""

import math
import time
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.postgres import sql
from search.backends import best_matches
from search.indexing import settle_bulk
from search.models import CommentEntry
from tests.doors import work
from tests.search.steps import every_found, found

WORDS = {"ant": 30, "bee": 12, "cow": 4, "dog": 1}
QUERIES = ["ant", "cow", "dog", "ant bee", "bee ant", "cow dog", "ant ant", "ant -bee", '"bee cow" ant']


def bonus(row, words):
    title, body, phrase = row["title"].split(), row["selftext"].split(), f" {' '.join(words)} "
    ways = {
        7: len(words) > 1 and phrase in f" {row['title']} ",
        5: set(words) <= set(title),
        4: len(words) > 1 and phrase in f" {row['selftext']} ",
        1: all((title + body).count(word) > 1 for word in words),
    }
    return max((points for points, holds in ways.items() if holds), default=0)


def matches(row, q):
    words = f"{row['title']} {row['selftext']}".split()
    if '"' in q:
        return "ant" in words and ("bee cow" in row["title"] or "bee cow" in row["selftext"])
    return all((word.strip("-") in words) != word.startswith("-") for word in q.split())


@pytest.mark.slow
@pytest.mark.parametrize(("walk", "counted"), [(8, 3), (20, 12), (40, 12), (40, 500)])
def test_every_page_is_what_ranking_all_would_give(import_rows, visitor, monkeypatch, walk, counted):
    def text(most):
        return " ".join(random.choices(list(WORDS), list(WORDS.values()), k=random.randint(1, most)))

    random = Random(walk + counted)
    rows = [
        {"id": f"p{n:03}", "title": text(2), "selftext": text(5)}
        | {
            "score": random.choice([-2, 0, 1, 1, 1, 2, 15, 16, 17, 30, 120, 90_000]),
            "created_utc": int(time.time()) // 10**4 * 10**4 - n % 7 * 6 * 10**6,
        }
        for n in range(90)
    ]
    import_rows(*rows)
    monkeypatch.setattr(best_matches, "LONGEST_WALK", walk)
    monkeypatch.setattr("search.selectors.MOST_COUNTED", counted)
    for q in QUERIES:
        words = [word for word in q.replace('"', "").split() if word[0] != "-"]
        for sort, value in {
            "relevance": lambda row, words=words: bonus(row, words) + math.asinh(row["score"]) / math.log(10),
            "top": lambda row: row["score"],
            "new": lambda row: row["created_utc"],
        }.items():
            ranked = sorted(((value(row), row["id"]) for row in rows if matches(row, q)), reverse=True)
            assert every_found(visitor, q, sort=sort, limit=9) == [f"t3_{id}" for _, id in ranked], (q, sort)
        this_year = {row["id"] for row in rows if row["created_utc"] > time.time() - 365 * 86400}
        newest = [f"t3_{id}" for _, id in ranked if id in this_year]
        assert every_found(visitor, q, sort="new", t="year", limit=9) == newest, q


def test_a_high_score_below_the_walk_is_weighed_against_better_matches(import_rows, visitor, monkeypatch):
    rows = {
        "walked": ("tea", 900),
        "high": ("tea", 17),
        "justhigh": ("tea", 16),
        "justlow": ("tea", 15),
        "twice": ("tea tea", 2),
        "low": ("tea", 1),
    }
    import_rows(
        *({"id": id, "title": "Hm", "selftext": text, "score": n} for id, (text, n) in rows.items()),
    )
    monkeypatch.setattr(best_matches, "LONGEST_WALK", 1)
    monkeypatch.setattr("search.selectors.MOST_COUNTED", 2)
    in_order = [f"t3_{id}" for id in ("walked", "twice", "high", "justhigh", "justlow", "low")]
    for limit in (1, 2):
        assert every_found(visitor, "tea", limit=limit) == in_order
        assert every_found(visitor, "tea", sort="top", limit=limit) == [f"t3_{id}" for id in rows]


@pytest.mark.parametrize("t", ["day", "month", "year"])
def test_the_newest_in_a_time_window_asks_nothing_twice(import_rows, visitor, t):
    import_rows({"id": "p", "title": "Tea", "created_utc": int(time.time())})
    with CaptureQueriesContext(connection) as queries:
        assert every_found(visitor, "tea", sort="new", t=t, limit=9) == ["t3_p"]
    rankings = [query["sql"] for query in queries if "OFFSET 0" in query["sql"]]
    assert len(rankings) == len(set(rankings)) > 0


def test_a_count_of_many_matches_has_each_once(import_rows, visitor, monkeypatch):
    import_rows(*({"id": f"p{n}", "title": "Tea", "score": n} for n in range(7)))
    monkeypatch.setattr(best_matches, "LONGEST_WALK", 4)
    for counted, total, is_exact in [(5, 5, False), (9, 7, True)]:
        monkeypatch.setattr("search.selectors.MOST_COUNTED", counted)
        monkeypatch.setattr("search.facets.MOST_COUNTED", counted)
        page = visitor.read("search", q="tea", limit=1)
        assert (page["total"], page["totalIsExact"]) == (total, is_exact)


def test_pairs_of_words_that_share_a_number_are_told_apart(import_rows, visitor, monkeypatch):
    monkeypatch.setattr("search.backends.lexemes.PAIR_NUMBERS", 1)
    import_rows({"id": "a", "title": "Green tea"}, {"id": "b", "title": "Tea green"})
    assert (found(visitor, '"green tea"'), found(visitor, 'tea -"green tea"')) == (["t3_a"], ["t3_b"])


def test_a_search_leaves_no_setting_behind_and_gives_up_in_the_end(post_id, visitor, monkeypatch):
    work()
    assert found(visitor, "oolong") == [post_id]
    assert sql.rows("SHOW statement_timeout") + sql.rows("SHOW enable_seqscan") == [("0",), ("on",)]
    monkeypatch.setattr(best_matches, "PATIENCE", "50ms")
    monkeypatch.setattr(best_matches.Search, "run", lambda *arguments: sql.rows("SELECT pg_sleep(60)"))
    visitor.read("search", q="oolong", expect=503)


def test_an_import_merges_the_pending_list_as_it_goes_and_at_its_end(import_rows, monkeypatch):
    def pages_waiting():
        return sql.rows("SELECT gin_clean_pending_list('commententry_lexemes')")[0][0]

    def add(batch):
        words = " ".join(f"w{n}" for n in range(400))
        import_rows(
            {"id": "p", "title": "Holder"}, *({"id": f"{batch}{n}", "body": words} for n in range(20))
        )

    add("a")
    assert pages_waiting() == 0
    monkeypatch.setattr("search.backends.postgres.USUAL_PENDING", "64kB")
    monkeypatch.setattr("interop.archives.loader.settle_bulk", lambda: None)
    add("b")
    assert pages_waiting() > 8
    add("c")
    settle_bulk(while_adding=True)
    assert (pages_waiting(), CommentEntry.objects.count()) == (0, 60)
