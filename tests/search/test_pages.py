"""Snippets, the page and the refusals, which are the same whatever the back end."""

import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from search import snippets, words
from tests.doors import work
from tests.search.steps import found

FILLER = "Nothing to see in this sentence. " * 30


@pytest.mark.parametrize(
    ("body", "q", "snippet"),
    [
        ("Brewing **Cafés** au lait", "brew cafe", "<mark>Brewing</mark> <mark>Cafés</mark> au lait"),
        ("Tea, green tea", '"green tea"', "Tea, <mark>green tea</mark>"),
        ("我喜欢绿茶和红茶", "绿茶", "我喜欢<mark>绿茶</mark>和红茶"),
        (
            "`<script>a & b</script>`",
            "script",
            "&lt;<mark>script</mark>&gt;a &amp; b&lt;/<mark>script</mark>&gt;",
        ),
        ("`<mark>` tea &lt;b&gt;", "tea", "&lt;mark&gt; <mark>tea</mark> &lt;b&gt;"),
        ("The end: >!the *butler* did it!< really", "butler", "The end: [spoiler] really"),
        ("Look\n\n>! The butler\n\nand see", "look", "<mark>Look</mark> [spoiler] and see"),
    ],
)
def test_a_snippet_is_escaped_and_marks_what_matched(post_id, author, visitor, body, q, snippet):
    author.comment(post_id, body)
    work()
    [result] = visitor.read("search", q=q, type="comments")["results"]
    assert (result["snippet"], result["postTitle"]) == (snippet, "Oolong at 90 degrees")
    assert f">{snippet}</p>" in visitor.get("/search/", {"q": q, "type": "comments"}).text


def test_a_snippet_is_the_passage_with_the_most_of_the_query(tea, author, visitor):
    author.submit(title="<b>A</b> samovar", body=f"A kettle. {FILLER} The kettle is on the stove. {FILLER}")
    work()
    [result] = visitor.read("search", q="stove kettle")["results"]
    passage = r"…\w[\w. ]+ The <mark>kettle</mark> is on the <mark>stove</mark>\. [\w. ]+…"
    assert re.fullmatch(passage, result["snippet"])
    assert len(result["snippet"]) < 280
    [result] = visitor.read("search", q="samovar")["results"]
    assert result["snippet"] == result["titleHtml"] == "&lt;b&gt;A&lt;/b&gt; <mark>samovar</mark>"


def test_a_text_that_is_made_to_match_everywhere_costs_no_more(tea, author, visitor, monkeypatch):
    author.submit(title="Zebra", body="a " * 19_999)
    author.submit(body=f"green {'= ' * 19_000}tea")
    work()
    spans = []
    monkeypatch.setattr(
        snippets, "Span", lambda *facts, span=snippets.Span: spans.append(facts) or span(*facts)
    )
    assert len(found(visitor, " ".join(["zebra", *("-".join("a" * n) for n in range(1, 21))]))) == 1
    assert 0 < len(spans) < 12_000
    assert len(visitor.read("search", q='"green tea"')["results"][0]["snippet"]) < 700


def test_a_result_is_the_usual_object_with_extras(post_id, author):
    work()
    [result] = author.read("search", q="oolong")["results"]
    extras = {name: result.pop(name) for name in ("type", "snippet", "titleHtml")}
    assert (result, extras["type"]) == (author.read(f"posts/{post_id}"), "post")


def test_an_overlong_query_is_refused_and_stays_in_its_box(visitor):
    assert found(visitor, "a" * 512) == []
    reason = "The limit is 512 characters, and this has 513."
    assert visitor.read("search", q="a" * 513, expect=400)["errors"] == {"q": [reason]}
    page = visitor.page(f"/search/?q={'a' * 513}", expect=400)
    assert reason in page
    assert f'value="{"a" * 513}"' in page


@pytest.mark.parametrize("field", ["type", "sort", "t", "kind", "limit", "postId"])
def test_a_bad_parameter_is_named(visitor, field):
    assert list(visitor.read("search", q="tea", expect=400, **{field: "nonsense"})["errors"]) == [field]
    assert f"{field}: " in visitor.page(f"/search/?q=tea&{field}=nonsense", expect=400)


def test_searches_are_rate_limited(settings, visitor, author):
    settings.RATE_LIMITS_ON, settings.RATE_LIMITS = True, settings.RATE_LIMITS | {"search": "1 per minute"}
    assert found(visitor, "tea") == found(author, "tea") == []
    visitor.read("search", q="tea", expect=429)
    assert 'value="tea"' in visitor.page("/search/?q=tea", expect=429)


def test_every_page_has_a_box_which_keeps_to_its_community(post_id, visitor):
    thread = visitor.read(f"posts/{post_id}")["permalink"]
    scoped = {
        "/": False,
        "/communities/": False,
        "/accounts/login/": False,
        "/search/": False,
        "/nowhere/": False,
    }
    for address, is_scoped in (scoped | {"/r/tea/": True, thread: True}).items():
        page = visitor.get(address).text
        assert page.count("data-js-search") == 1, address
        assert ('name="community" value="tea"' in page) == is_scoped, address
    assert f'name="postId" value="{post_id}"' in page


def test_the_pages_links_narrow_widen_and_continue(tea, author, stranger, visitor):
    def follow(page, pattern):
        return visitor.page("/search/" + html.unescape(re.search(f'href="([^"]*)"{pattern}', page)[1]))

    def shown(page):
        return re.findall(r'class="result" id="(\w+)"', page)

    theirs = stranger.submit(title="R&D kettle")["postId"]
    mine = author.submit(title="R&D kettle")["postId"]
    work()
    page = visitor.page("/search/?q=R%26D&limit=1")
    assert shown(page) == [mine]
    assert shown(visitor.page("/search/" + html.unescape(re.search('rel="next" href="(.*?)"', page)[1]))) == [
        theirs
    ]
    narrowed = follow(page, "><bdi>u/stranger")
    assert shown(narrowed) == [theirs]
    assert shown(follow(narrowed, ' title="Remove this filter"')) == [mine]
    assert "Nothing found" in follow(page, ">Comments<")
    assert ">r/tea<" in follow(visitor.page("/search/?q=tea&author=nobody"), ">Search communities<")


def test_the_query_stays_text(visitor):
    attack = '"><script>alert(1)</script>'
    assert (
        "<script>alert" not in visitor.get("/search/", dict.fromkeys(["q", "author", "flair"], attack)).text
    )


@pytest.mark.parametrize("kind", ["posts", "comments"])
def test_the_number_of_queries_does_not_grow_with_the_results(import_rows, stranger, kind):
    def queries(limit):
        with CaptureQueriesContext(connection) as captured:
            assert (
                stranger.page(f"/search/?q=kettle&type={kind}&limit={limit}").count('class="result"') == limit
            )
        return len(captured)

    import_rows(
        *({"id": f"p{n}", "title": "Kettle", "author": f"user{n}"} for n in range(30)),
        *(
            {"id": f"c{n}", "link_id": f"t3_p{n}", "parent_id": f"t3_p{n}", "body": "Kettle"}
            for n in range(30)
        ),
    )
    queries(1)
    assert queries(1) == queries(25)


@pytest.mark.parametrize(
    ("language", "q", "is_found"),
    [("de-at", "haus", True), ("en", "haus", False), ("tlh", "haus", False), ("ru", "новая", True)],
)
def test_stemming_follows_the_sites_language(request, settings, import_rows, visitor, language, q, is_found):
    for remembered in (words.stemmer_language, words._stemmer, words._stem):
        remembered.cache_clear()
        request.addfinalizer(remembered.cache_clear)
    settings.LANGUAGE_CODE = language
    import_rows({"id": "a", "title": "Alte Häuser, новый"})
    assert found(visitor, q) == ["t3_a"] * is_found
