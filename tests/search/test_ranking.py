"""The contract of both back ends: order and paging."""

import json
import re
from collections import Counter
from random import Random

import pytest
from django.core.management import call_command

from comments.models import Comment
from core.markdown import plain_text
from search.words import stems
from tests.doors import Caller, work
from tests.search.steps import every_found, found, keys_in, titles

pytestmark = pytest.mark.usefixtures("each_backend")


def test_a_title_beats_a_text_and_a_phrase_beats_its_words(import_rows, visitor):
    import_rows(
        {"id": "a", "title": "Green tea notes", "selftext": "nothing more here"},
        {"id": "b", "title": "Tea green notes", "selftext": "nothing more here"},
        {"id": "c", "title": "Some other notes", "selftext": "green tea here"},
        {"id": "d", "title": "Some other notes", "selftext": "tea tea is green green", "score": 20},
        {"id": "e", "title": "Some other notes", "selftext": "tea here is green too", "score": 20},
        {"id": "f", "title": "Some other notes", "selftext": "tea here is green too"},
    )
    assert found(visitor, "green tea") == [f"t3_{name}" for name in "abcdef"]


def test_new_and_top(import_rows, visitor):
    scores = {"a": 5, "b": -3, "c": 900, "d": 0}
    import_rows(
        *(
            {"id": id, "title": "Kettle", "score": n, "created_utc": 1_400_000_000 + ord(id)}
            for id, n in scores.items()
        )
    )
    for sort, order in (("new", "dcba"), ("top", "cadb"), ("relevance", "cadb")):
        assert every_found(visitor, "kettle", sort=sort, limit=1) == [f"t3_{name}" for name in order]


def test_votes_move_a_result(tea, author, stranger, visitor):
    older, newer = (author.submit(title="Kettle")["postId"] for _ in range(2))
    work()
    assert found(visitor, "kettle", sort="top") == [newer, older]
    stranger.vote(older, 1)
    work()
    assert found(visitor, "kettle", sort="top") == found(visitor, "kettle") == [older, newer]
    assert [result["myVote"] for result in stranger.read("search", q="kettle")["results"]] == [1, 0]


def test_an_old_favourite_leads_more_matches_than_are_counted(import_rows, visitor):
    crowd = (
        {
            "id": f"n{n}",
            "title": "The news",
            "selftext": "the",
            "score": n % 40,
            "created_utc": 1_700_000_000 + n,
        }
        for n in range(600)
    )
    import_rows({"id": "a", "title": "The favourite", "selftext": "the", "score": 9000}, *crowd)
    answer = visitor.read("search", q="the")
    assert answer["results"][0]["title"] == "The favourite"
    assert (answer["total"], answer["totalIsExact"]) == (500, False)
    assert "500+ results" in visitor.page("/search/?q=the")


@pytest.mark.parametrize("sort", ["relevance", "top", "new"])
def test_equal_results_each_appear_once_while_the_site_goes_on(import_rows, tea, author, visitor, sort):
    import_rows(*({"id": f"k{n}", "title": "Kettle"} for n in range(60)))
    first = visitor.read("search", q="kettle", sort=sort)
    for _ in range(3):
        author.submit(title="Something else, which makes the word rarer")
        Caller.new().vote(keys_in(first)[-1], 1)
    work()
    rest = every_found(visitor, "kettle", sort=sort, after=first["after"], limit=7)
    assert Counter(keys_in(first) + rest) == Counter(f"t3_k{n}" for n in range(60))


@pytest.mark.parametrize("sort", ["relevance", "top", "new"])
def test_paging_continues_after_a_result_that_is_gone(import_rows, tea, author, staff, sort):
    import_rows(*({"id": f"k{n}", "title": "Kettle"} for n in range(60)))
    first = author.read("search", q="kettle", sort=sort)
    staff.api("PUT", f"removals/{keys_in(first)[-1]}")
    author.submit(title="Something else, which makes the word rarer")
    work()
    rest = every_found(author, "kettle", sort=sort, after=first["after"])
    assert Counter(keys_in(first) + rest) == Counter(f"t3_k{n}" for n in range(60))


def test_a_cursor_is_for_one_sort(import_rows, visitor):
    import_rows({"id": "a", "title": "Kettle"}, {"id": "b", "title": "Kettle"})
    after = visitor.read("search", q="kettle", limit=1)["after"]
    for wrong in ({"after": after, "sort": "new"}, {"after": after, "type": "comments"}, {"after": "é"}):
        assert list(visitor.read("search", q="kettle", expect=400, **wrong)["errors"]) == ["after"]


def test_communities_complete_with_the_exact_name_first(moderator, stranger, author, visitor):
    described = {"teapots": "", "tea": "", "GreenTea": "", "steam": "", "leaves": "All about teas"}
    for name, title in described.items():
        moderator.api("POST", "communities", {"name": name, "title": title})
    for caller, name in ((stranger, "teapots"), (author, "teapots"), (author, "GreenTea")):
        caller.api("PUT", f"communities/{name}/subscription")
    work()

    def suggested(q):
        return [one["name"] for one in visitor.read("search/suggestions", q=q)["communities"]]

    assert suggested("te") == ["teapots", "GreenTea", "tea"]
    assert suggested(" /r/TEA ") == ["tea", "teapots", "GreenTea"]
    assert suggested("greent") == ["GreenTea"]
    assert suggested("") == suggested("tea pots") == []
    exact, *begun, described = found(visitor, "tea", type="communities")
    assert (exact, set(begun), described) == ("tea", {"teapots", "GreenTea"}, "leaves")
    assert found(visitor, "green tea", type="communities") == ["GreenTea"]
    assert found(visitor, "teap", type="communities") == ["teapots"]

    moderator.api("PATCH", "communities/steam", {"description": "For *engines*"})
    work()
    [result] = visitor.read("search", q="engine", type="communities")["results"]
    assert (result["name"], result["snippet"]) == ("steam", "For <mark>engines</mark>")
    assert titles(visitor, "engine") == []


@pytest.mark.slow
def test_a_remembered_phrase_finds_its_comment_in_a_real_thread(samples, visitor):
    call_command("import_archive", *samples.glob("2011_announcements_*"), verbosity=0)
    texts = {str(one.thing_id): plain_text(one.body_html) for one in Comment.objects.filter(status="visible")}
    everything = json.dumps([" ".join(stems(text)) for text in texts.values()], ensure_ascii=False)
    random, phrases = Random(7), {}
    for comment_id in random.sample(sorted(texts), len(texts)):
        # Four words in a row that no other comment has in that order, however common each is.
        runs = re.findall(r"(?<!\S)[A-Za-z]+(?: [A-Za-z]+){3}(?!\S)", texts[comment_id])
        if own := [run for run in runs if everything.count(" ".join(stems(run))) == 1]:
            phrases[comment_id] = random.choice(own)
        if len(phrases) == 20:
            break
    assert len(phrases) == 20
    for comment_id, phrase in phrases.items():
        assert comment_id in found(visitor, phrase, type="comments", limit=3), phrase
        assert found(visitor, f'"{phrase}"', type="comments") == [comment_id]
