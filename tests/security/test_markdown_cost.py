"""Markdown that is within the limit on length, and would still cost minutes or gigabytes."""

import gc
import subprocess
import sys
from html import escape

import pytest
from selectolax.lexbor import LexborHTMLParser

from articles.models import Article
from articles.rerendering import render_again
from core.markdown import budget, render_or_refuse
from tests.archives import steps as archives
from tests.articles.steps import publish, start, write

TANGLED, CONTAINERS, PIECES = "too tangled", "20,000 lists and quotes", "500,000 pieces"
NESTED_LISTS = "- " * 16 + "a\n"
REREAD_QUOTES = "> #\na\n"
WIKI_PAGE = 512 * 1024


def repeated(unit, length):
    return unit * (length // len(unit))


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        repeated(REREAD_QUOTES, 10_000),
        repeated("> #\n" * 50 + "a\n", 10_000),
        ">" * 16 + repeated("a\n", 9900),
        repeated("![[[a]]](/b", 10_000),
        repeated("a````[", 10_000),
    ],
    ids=["short quotes", "long quotes", "lazy lines", "open links", "open labels"],
)
def test_a_text_that_is_read_over_and_over_is_refused_and_stays_in_the_form(post_id, author, source):
    assert TANGLED in author.comment(post_id, source, expect=400)["errors"]["body"][0]
    for address in (f"/things/{post_id}/reply/", "/r/tea/submit/"):
        refused = author.post(address, {"title": "Knots", "body": source})
        assert (refused.status_code, TANGLED in refused.text) == (400, True)
        assert source.strip() in [
            box.text().strip() for box in LexborHTMLParser(refused.text).css("textarea")
        ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("unit", "reason"), [(NESTED_LISTS, CONTAINERS), ("a|a\n-|-\n", PIECES), ("a >!", TANGLED)], ids=ascii
)
def test_an_article_is_refused_with_the_limit_that_it_breaks_and_stays_a_draft(author, unit, reason):
    draft = start(author, source := repeated(unit, 300_000))
    assert reason in publish(author, draft, 400)["errors"]["body"][0]
    assert author.read(f"drafts/{draft}")["body"] == source
    assert gc.isenabled()


def test_what_cannot_be_refused_is_shown_whole_as_it_was_typed(tea, moderator, visitor, tmp_path):
    source = repeated(REREAD_QUOTES, 6000) + "<b>The end"
    (tmp_path / "dump").write_bytes(archives.lines([archives.post(selftext=source)]))
    archives.run(tmp_path / "dump")
    page = moderator.api("PUT", "communities/tea/wiki/pages/data", {"body": source})
    for shown in (visitor.read("posts/t3_p1"), page):
        assert (shown["body"], shown["bodyHtml"]) == (source, f"<pre>{escape(source)}</pre>")


def test_a_published_article_that_is_past_the_limit_can_still_be_rendered_again(author, visitor):
    article = write(author)
    Article.objects.update(body=repeated(REREAD_QUOTES, 6000) + "The end")
    render_again(Article.objects.get().pk)
    assert "The end</pre>" in visitor.read(f"articles/{article['articleId']}/rest")["html"]


REAL = {
    "table": ("Year|Team|Won|Lost\n-|-|-|-\n", "2019|Harbour FC|12|7\n", "<tr>"),
    "directory": ("", "* r/oolongtea\n", "<li>"),
    "outline": ("", "* Green teas\n    * From Japan\n        * **Sencha**, steamed\n", "<strong>"),
    "links": ("", "[Week 12](/r/tea/comments/abc12/) | ", "<a "),
    "interview": ("", "> And how hot should it be?\n\nNot *boiling*.\n\n", "<blockquote>"),
    "verse": ("", "The kettle sings  \n", "sings"),
}


@pytest.mark.parametrize("name", REAL)
def test_the_limits_leave_room_for_the_longest_page_of_a_real_kind(name, monkeypatch):
    """At an eighth of the size, and so of each limit."""
    for limit in ("MAX_CONTAINERS", "MAX_TOKENS", "MAX_STEPS"):
        monkeypatch.setattr(budget, limit, getattr(budget, limit) // 8)
    head, unit, mark = REAL[name]
    count = WIKI_PAGE // 8 // len(unit)
    assert render_or_refuse(head + unit * count).count(mark) >= count


UNDER_A_CAP = """
import re, resource, sys, django
django.setup()
from core.markdown import render_markdown
in_use = int(re.search(r"VmData:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
resource.setrlimit(resource.RLIMIT_DATA, (in_use + 300 * 2**20,) * 2)
print(render_markdown(sys.stdin.read())[:5])
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [repeated(NESTED_LISTS, WIKI_PAGE), "a|b\n-|-\n" + repeated("a|b\n", WIKI_PAGE)],
    ids=["lists", "cells"],
)
def test_the_densest_page_fits_in_300_mb(source):
    child = subprocess.run([sys.executable, "-c", UNDER_A_CAP], input=source, capture_output=True, text=True)
    assert child.stdout == "<pre>\n", child.stderr[-500:]
