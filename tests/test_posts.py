import html
import re
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from posts.models import Post
from tests.doors import Caller, cache_clock, field_errors, in_threads
from tests.factories import image_file

pytestmark = pytest.mark.django_db


def test_a_new_post_comes_back_whole_with_its_authors_upvote(tea, author, visitor):
    post = author.submit(title="Hello", body="*hi*")
    number = post["postId"].removeprefix("t3_")
    assert 36**9 <= int(number, 36) < 36**10
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z", post["createdAt"])
    expected = {
        "community": "tea",
        "author": "author",
        "kind": "text",
        "title": "Hello",
        "body": "*hi*",
        "url": None,
        "bodyHtml": "<p><em>hi</em></p>",
        "permalink": f"/r/tea/comments/{number}/hello/",
        "status": "visible",
        "score": 1,
        "ups": 1,
        "downs": 0,
        "commentCount": 0,
        "myVote": 1,
        "edited": False,
    }
    assert {key: post[key] for key in expected} == expected
    assert visitor.read(f"posts/{post['postId']}") == post | {"myVote": 0}


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("example.org/tea", "https://example.org/tea"),
        ("  http://example.org/?a=1&b=2 \n", "http://example.org/?a=1&b=2"),
        ("HTTPS://example.org/A b", "https://example.org/A%20b"),
        ("example.org:8080/x?to=http://other.example", "https://example.org:8080/x?to=http://other.example"),
        ("my_blog.example.org/a_b\u200b", "https://my_blog.example.org/a_b"),
        ("//example.org", "https://example.org"),
        ("\u00a0bücher.example/é", "https://bücher.example/é"),
    ],
)
def test_links_are_accepted_as_people_type_them(tea, author, typed, stored):
    post = author.submit(url=typed)
    assert (post["kind"], post["url"]) == ("link", stored)


@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)",
        "data:text/html,x",
        "mailto:a@example.org",
        "ftp://example.org",
        "tea",
        "http://[x",
    ],
)
def test_other_addresses_are_refused(tea, author, url):
    refusal = author.api("POST", "communities/tea/posts", {"title": "Link", "url": url}, expect=400)
    assert list(refusal["errors"]) == ["url"]


@pytest.mark.parametrize(("field", "limit"), [("title", 300), ("body", 40_000)])
def test_limits_are_exact_and_named(tea, author, field, limit):
    author.submit(**{field: "é" * limit})
    refusal = author.api(
        "POST", "communities/tea/posts", {"title": "x", field: "é" * (limit + 1)}, expect=400
    )
    assert f"{limit:,}" in refusal["errors"][field][0]


def test_line_ends_controls_and_stray_spaces_make_no_difference(tea, author):
    post = author.submit(title="\ufeff Two\n words\x00 ", body="\r\n one\r\n\r\ntw\x08o\x00 \r\n")
    assert (post["title"], post["body"]) == ("Two words", "one\n\ntwo")
    assert author.submit(body="\n    code")["bodyHtml"] == "<pre><code>code\n</code></pre>"
    author.api("POST", "communities/tea/posts", {"title": " \x00\u200b\u2060 "}, expect=400)


def test_every_bad_field_is_named_at_once(tea, author):
    refusal = author.api(
        "POST", "communities/tea/posts", {"title": "", "body": "x" * 40_001, "url": "?"}, expect=400
    )
    assert set(refusal["errors"]) == {"title", "body", "url"}


def test_editing_and_saving_twice_leaves_the_source_unchanged(tea, author):
    source = "`Vec<T>` & [x](https://example.org/?a=1&b=2) &amp; </textarea>"
    post = author.submit(title="R&D <b>", body=source)
    for _ in range(2):
        editor = author.page(f"/things/{post['postId']}/edit/")
        shown = html.unescape(re.search(r"<textarea[^>]*>\n(.*?)</textarea>", editor, re.S)[1])
        author.post(f"/things/{post['postId']}/edit/", {"body": shown})
    saved = author.read(f"posts/{post['postId']}")
    assert (saved["title"], saved["body"], saved["edited"]) == ("R&D <b>", source, False)
    page = author.page(saved["permalink"])
    assert "R&amp;D &lt;b&gt;" in page
    assert "<code>Vec&lt;T&gt;</code>" in page


def test_only_its_author_edits_or_deletes_a_post(post_id, author, moderator, visitor):
    for caller, status in ((visitor, 401), (moderator, 403)):
        caller.api("PATCH", f"posts/{post_id}", {"body": "Mine now"}, expect=status)
        caller.api("DELETE", f"posts/{post_id}", expect=status)
    edited = author.api("PATCH", f"posts/{post_id}", {"body": "Better"})
    assert (edited["bodyHtml"], edited["edited"]) == ("<p>Better</p>", True)


def test_a_deleted_post_is_a_placeholder_above_its_comments(post_id, author, stranger):
    stranger.comment(post_id, "Still here")
    for _ in range(2):
        author.api("DELETE", f"posts/{post_id}", expect=204)
    post = author.read(f"posts/{post_id}")
    assert [post[key] for key in ("author", "title", "body", "bodyHtml", "url", "media")] == [None] * 6
    assert post["status"] == "deleted"
    assert "Still here" in stranger.page(post["permalink"])
    assert list(Post.objects.values_list("title", "body", "body_html")) == [("", "", "")]
    author.api("PATCH", f"posts/{post_id}", {"body": "Back"}, expect=403)
    stranger.comment(post_id, expect=403)
    assert author.listed("users/author/posts") == author.listed("communities/tea/posts", sort="new") == []


def test_a_thread_opens_under_any_slug_or_none(post_id, visitor):
    for ending in ("", "_/", "other-words/", "café/", "?sort=confidence"):
        assert "Oolong at 90" in visitor.page(f"/r/TEA/comments/{post_id[3:]}/{ending}")
    assert visitor.get(f"/r/tea/comments/{post_id[3:]}").status_code == 301


def test_a_refused_form_shows_why_beside_the_field_and_keeps_the_text(tea, author):
    refused = author.post("/r/tea/submit/", {"title": "My title", "body": "My text", "url": "not a link"})
    assert refused.status_code == 400
    assert list(field_errors(refused)) == ["url"]
    assert all(text in refused.text for text in ("Enter a web address", "My title", "My text", "not a link"))


def test_text_is_handed_back_when_the_form_itself_cannot_be_shown(tea, post_id, author, moderator):
    typed = {"title": "My title", "body": "My <text>"}
    logged_out = Caller().post("/r/tea/submit/", typed)
    expired = Caller(author.user, enforce_csrf_checks=True, HTTP_COOKIE=f"csrftoken={'x' * 32}")
    stale = expired.post("/r/tea/submit/", typed)
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    shut_out = author.post(f"/things/{post_id}/reply/", typed)
    assert [response.status_code for response in (logged_out, stale, shut_out)] == [401, 403, 404]
    assert all("My &lt;text&gt;" in response.text for response in (logged_out, stale, shut_out))


def test_archiving_is_off_by_default_and_freezes_votes_and_comments(post_id, author, stranger, settings):
    Post.objects.update(created_at=timezone.now() - timedelta(days=181))
    cache_clock.advance(3600)
    comment_id = stranger.comment(post_id)["commentId"]
    settings.ARCHIVE_AFTER_DAYS = 182
    stranger.vote(post_id, 1)
    settings.ARCHIVE_AFTER_DAYS = 180
    stranger.vote(post_id, 0, expect=403)
    author.vote(comment_id, 1, expect=403)
    assert "archived" in author.comment(post_id, parent=comment_id, expect=403)["detail"]
    stranger.api("PUT", f"comments/{comment_id}", {"body": "Changed"}, expect=403)
    assert "This post is archived" in author.page(author.read(f"posts/{post_id}")["permalink"])
    stranger.api("DELETE", f"comments/{comment_id}", expect=204)


@pytest.mark.django_db(transaction=True)
def test_a_form_that_is_sent_twice_writes_once(post_id, author):
    for address, typed in (
        ("/r/tea/submit/", {"title": "Twice", "url": "example.org"}),
        (f"/things/{post_id}/reply/", {"body": "Twice"}),
    ):
        form, callers = author.form_at(address) | typed, [Caller(author.user) for _ in range(4)]
        targets = in_threads(lambda caller, a=address, f=form: caller.post(a, f).url, callers)
        assert len(set(targets)) == 1
        changed = form | {"body": "Another", "repost": "example.org"}
        assert author.post(address, changed).url != targets[0]
    assert len(author.read("users/author/activity")["items"]) == 5


@pytest.mark.django_db(transaction=True)
def test_a_reply_that_a_script_sends_again_under_one_name_is_stored_once(post_id, author):
    def send(caller, **name):
        fields = {"body": "Twice", "csrfmiddlewaretoken": "the page's", **name}
        answer = caller.post(f"/things/{post_id}/reply/", fields, headers={"X-Fragment": "1"})
        assert (answer.status_code, "Twice" in answer.text, "/edit/" in answer.text) == (201, True, True)
        return re.search(r'id="(t1_\w+)"', answer.text)[1]

    [first] = set(in_threads(partial(send, sending="one"), [Caller(author.user) for _ in range(4)]))
    assert len({first, send(author, sending="two"), send(author), send(author)}) == 4
    assert len(author.read("users/author/activity")["items"]) == 5


def test_files_on_another_tab_are_not_dropped_without_a_word(tea, author):
    media_id = author.upload(image_file()).json()["mediaId"]
    refused = author.post("/r/tea/submit/", {"title": "Cup", "kind": "text", "media_id": media_id})
    assert (refused.status_code, "There are files under" in refused.text) == (400, True)


@pytest.mark.parametrize(
    ("taken", "tabs", "refused"),
    [
        ("any", ["text", "link", "media", "poll"], None),
        ("link", ["link", "media"], {"kind": "text"}),
        ("text", ["text", "poll"], {"kind": "link", "url": "https://example.org/"}),
    ],
)
def test_only_the_kinds_that_a_community_takes_are_offered(tea, author, moderator, taken, tabs, refused):
    moderator.api("PATCH", "communities/tea", {"postKinds": taken})
    pages = [author.page("/r/tea/submit/")]
    if refused:
        pages.append(author.post("/r/tea/submit/", {"title": "Hello", **refused}).text)
        assert "r/tea takes only" in pages[1]
    for page in pages:
        assert re.findall(r'name="kind" value="(\w+)"', page) == tabs
        assert (f'value="{tabs[0]}" checked' in page, ">Article<" in page) == (True, "text" in tabs)

    author.api("POST", "communities", {"name": "coffee"})
    chooser = author.page(f"/submit/?crosspost={author.submit('coffee')['postId']}")
    assert ("/r/tea/submit/" in chooser) == (taken != "text")
