"""The contract of both back ends: filters and facets."""

import time

import pytest

from tests.doors import Caller, work
from tests.search.steps import facets, found, titles

pytestmark = pytest.mark.usefixtures("each_backend")


@pytest.fixture
def flair_id(tea, moderator, author, stranger):
    moderator.api("POST", "communities", {"name": "coffee"})
    here, there = (
        moderator.api("POST", f"communities/{name}/flair", {"text": "Need help"})["flairId"]
        for name in ("tea", "coffee")
    )
    author.submit(title="a", body="kettle", flairId=here)
    author.submit("coffee", title="b", body="kettle", url="https://www.Shop.example.org/x", flairId=there)
    stranger.submit(title="c", body="kettle", url="https://notexample.org/")
    stranger.submit(title="d", body="pot", url="https://bücher.example/")
    work()
    return here


def test_filters_as_parameters_and_as_typed(flair_id, visitor):
    for field, value, expected in (
        ("community", "tea", "ac"),
        ("community", "r/Coffee", "b"),
        ("community", "tea+coffee", "abc"),
        ("community", "nowhere", ""),
        ("author", "AUTHOR", "ab"),
        ("author", "u/stranger", "c"),
        ("author", "nobody", ""),
        ("kind", "Link", "bc"),
        ("flair", "need  HELP", "ab"),
        ("flair", flair_id, "a"),
        ("flair", "need", ""),
        ("site", "example.org", "b"),
        ("site", "https://www.shop.example.org/other", "b"),
        ("site", "other.example.org", ""),
    ):
        assert sorted(titles(visitor, "kettle", **{field: value})) == [*expected], (field, value)
        assert sorted(titles(visitor, f'{field}:"{value}" kettle')) == [*expected], (field, value)
        assert sorted(titles(visitor, f'kettle -{field}:"{value}"')) == sorted({*"abc"} - {*expected})
    for q, expected in (
        ("Subreddit:tea", "acd"),
        ("subreddit:tea  author:stranger", "cd"),
        ("subreddit:tea subreddit:coffee -pot", "abc"),
        ("site:xn--bcher-kva.example", "d"),
        ("subreddit:tea ???", ""),
        ("", ""),
    ):
        assert sorted(titles(visitor, q)) == [*expected], q
    assert titles(visitor, "subreddit:tea", community="coffee") == []


def test_facets_count_every_match_on_every_page(flair_id, visitor):
    after = visitor.read("search", q="kettle", limit=1)["after"]
    assert facets(visitor, "kettle", limit=1, after=after) == {
        "community": {"tea": 2, "coffee": 1},
        "author": {"author": 2, "stranger": 1},
        "kind": {"link": 2, "text": 1},
        "flair": {"Need help": 2},
    }
    answer = visitor.read("search", q="kettle", community="tea", limit=1)
    assert (answer["total"], answer["totalIsExact"]) == (2, True)


def test_a_change_of_flair_is_followed(flair_id, moderator, author, visitor):
    [post_id] = found(visitor, "", flair=flair_id)
    moderator.api("PATCH", f"communities/tea/flair/{flair_id}", {"text": "Solved"})
    assert found(visitor, "flair:solved") == [post_id]
    author.api("PATCH", f"posts/{post_id}", {"flairId": ""})
    work()
    assert found(visitor, "flair:solved") == []


def test_time(import_rows, visitor):
    ages = {"hour": 0.5, "day": 5, "week": 100, "month": 500, "year": 5000, "all": 50_000}
    import_rows(
        *(
            {"id": t, "title": "Kettle", "created_utc": int(time.time() - age * 3600)}
            for t, age in ages.items()
        )
    )
    for count, t in enumerate(ages, 1):
        assert found(visitor, "kettle", t=t, sort="new") == [f"t3_{name}" for name in list(ages)[:count]]
    import_rows({"id": "ahead", "title": "Kettle", "created_utc": int(time.time()) + 3600})
    assert found(visitor, "kettle", t="hour", sort="new") == ["t3_ahead", "t3_hour"]


def test_within_one_thread(post_id, author, stranger, visitor):
    here = stranger.comment(post_id, "My kettle")["commentId"]
    there = author.comment(author.submit()["postId"], "Your kettle")["commentId"]
    work()
    assert found(visitor, "kettle", postId=post_id) == [here]
    assert found(visitor, "kettle author:author", type="comments") == [there]
    assert facets(visitor, "kettle", type="comments") == {
        "community": {"tea": 2},
        "author": {"author": 1, "stranger": 1},
    }
    assert found(visitor, "kettle", postId="t3_zzz") == []
    assert list(visitor.read("search", postId=here, expect=400)["errors"]) == ["postId"]


def test_an_imported_author_is_not_the_local_one_of_that_name(import_rows, tea, visitor):
    import_rows({"id": "a", "title": "Kettle"})
    assert found(visitor, "author:ada") == ["t3_a"]
    local = Caller.new(username="Ada").submit(title="Kettle")["postId"]
    work()
    assert facets(visitor, "kettle")["author"] == {"Ada": 1, "reddit:Ada": 1}
    assert found(visitor, "author:ada") == [local]
    assert found(visitor, "author:reddit:Ada") == ["t3_a"]
