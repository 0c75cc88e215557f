"""The wiki, through PRAW."""

import json

import pytest
from django.db import connection
from prawcore import Conflict, Forbidden, NotFound, SpecialError

from moderation.wiki import texts
from moderation.wiki.texts import MAX_BYTES
from tests.factories import PASSWORD
from tests.reddit_api.steps import refused

CONFIG = "config/automoderator"
FROM_REDDIT = "7f0c1c9e-5a1b-11ee-8c99-0242ac120002"


@pytest.fixture
def wiki(mod):
    return mod.subreddit("tea").wiki


def test_a_bot_writes_a_page_that_every_door_reads(wiki, reader, visitor):
    text = "# R&D\r\n\r\n*hot*  \n"
    wiki.create(name="Guides/Green Tea", content=text, reason="Begun")
    wiki["index"].edit(content="")
    page = reader.subreddit("TEA").wiki["guides/green_tea"]
    assert (page.content_md, page.revision_by.name, page.may_revise) == (text, "moderator", False)
    assert page.content_html == '<div class="md"><h1>R&amp;D</h1>\n<p><em>hot</em></p></div>'
    assert [(one.name, one.may_revise) for one in wiki] == [("guides/green_tea", True), ("index", True)]
    assert "<em>hot</em>" in visitor.page("/r/tea/wiki/guides/green_tea")
    assert visitor.get("/r/tea/wiki/guides/green_tea/.json").json()["data"]["revision_id"] == page.revision_id
    assert visitor.get("/r/tea/wiki.json").json()["data"]["content_md"] == ""
    assert [entry.details for entry in wiki.subreddit.mod.log(action="wikirevise")] == [
        "index",
        "guides/green_tea: Begun",
    ]


def test_a_page_is_rendered_before_its_transaction_begins(wiki, monkeypatch):
    depths, render = [], texts.render_markdown

    def noting_depth(text):
        depths.append(len(connection.atomic_blocks))
        return render(text)

    monkeypatch.setattr(texts, "render_markdown", noting_depth)
    wiki["faq"].edit(content="One")
    wiki["faq"].revision(wiki["faq"].revision_id).mod.revert()
    assert depths == [len(connection.atomic_blocks)] * 2


def test_what_is_refused_leaves_the_page_as_it_was(wiki, mod, reader):
    with pytest.raises(NotFound) as missing:
        assert wiki["faq"].content_md
    assert missing.value.response.json()["reason"] == "PAGE_NOT_FOUND"
    page = wiki.create(name="faq", content="Kept")
    with pytest.raises(Forbidden):
        reader.subreddit("tea").wiki["faq"].edit(content="Mine")
    with refused("TOO_LONG"):
        page.edit(content="x" * (MAX_BYTES + 1))
    with refused("NO_TEXT", "content"):
        page.edit(content=None)
    with refused("INVALID_OPTION", "page"):
        wiki["config/sidebar"].edit(content="Not the sidebar")
    for not_offered in (lambda: page.mod.add("author"), lambda: list(page.discussions())):
        with pytest.raises(NotFound):
            not_offered()
    assert [revision["page"].content_md for revision in wiki.revisions()] == ["Kept"]


def test_a_stale_edit_is_told_what_to_start_from(wiki):
    first = wiki.create(name="faq", content="One").revision_id
    wiki["faq"].edit(content="Two", previous=first)
    for stale in (first, FROM_REDDIT):
        with pytest.raises(Conflict) as conflict:
            wiki["faq"].edit(content="Three", previous=stale)
    theirs = conflict.value.response.json()
    wiki["faq"].edit(content=theirs["newcontent"] + " and three", previous=theirs["newrevision"])
    assert wiki["faq"].content_md == "Two and three"


def test_revisions_are_listed_paged_and_gone_back_to(wiki, mod):
    for number, page in enumerate(["faq", CONFIG, "faq", CONFIG, "other"]):
        wiki[page].edit(content=f"# {number}", reason=str(number))
    every = list(wiki.revisions(limit=None))
    assert [(one["reason"], one["page"].content_md) for one in every] == [(n, f"# {n}") for n in "43210"]
    assert {one["author"].name for one in every} == {"moderator"}
    assert list(wiki.revisions(limit=None, request_limit=2)) == every
    assert list(wiki.revisions(params={"before": f"WikiRevision_{every[3]['id']}"})) == every[:3]
    for page, text in (("faq", "# 0"), (CONFIG, "# 1")):
        _, oldest = wiki[page].revisions()
        wiki[page].revision(oldest["id"]).mod.revert()
        assert wiki[page].content_md == text
    for wrong in (every[0]["id"], every[1]["id"], FROM_REDDIT):
        with pytest.raises(NotFound):
            wiki["faq"].revision(wrong).mod.revert()


def test_a_deleted_account_is_nobodys_name(wiki, moderator, reader):
    wiki.create(name="faq", content="Left behind")
    moderator.api("DELETE", "me", {"password": PASSWORD})
    page = reader.subreddit("tea").wiki["faq"]
    assert (page.revision_by, next(page.revisions())["author"]) == (None, None)


def test_a_bots_data_stays_with_the_moderators_until_it_is_opened(wiki, reader):
    notes = json.dumps({"ver": 6, "blob": "é<&>"}, ensure_ascii=False)
    page, theirs = wiki.create(name="usernotes", content=notes), reader.subreddit("tea").wiki
    assert (page.content_md, page.mod.settings()) == (notes, {"permlevel": 2, "listed": True, "editors": []})
    assert list(theirs) == list(theirs.revisions()) == []
    with pytest.raises(NotFound):
        assert theirs["usernotes"].content_md
    with pytest.raises(Forbidden):
        theirs["usernotes"].mod.update(permlevel=0, listed=True)
    assert page.mod.update(permlevel=0, listed=False) == {"permlevel": 0, "listed": False, "editors": []}
    assert (theirs["usernotes"].content_md, list(theirs)) == (notes, [])


def test_automoderator_is_configured_through_its_page(wiki, reader, author, post_id):
    wiki[CONFIG].edit(content="body: kettle\naction: remove")
    with pytest.raises(SpecialError) as refusal:
        wiki[CONFIG].edit(content=wiki[CONFIG].content_md + "\n---\naction: explode")
    assert (refusal.value.reason, "line 4" in refusal.value.special_errors[0]) == ("SPECIAL_ERRORS", True)
    assert author.comment(post_id, "A kettle")["status"] == "removed"
    with pytest.raises(Forbidden):
        assert reader.subreddit("tea").wiki[CONFIG].content_md
