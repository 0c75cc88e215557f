"""Whatever hides or changes text has to purge every page that showed it."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.utils import timezone

from core.events import drain
from core.models import OutboxEvent
from tests.articles.steps import write
from tests.doors import work
from tests.factories import PASSWORD


@pytest.fixture
def cdn(settings):
    class Cdn(BaseHTTPRequestHandler):
        def do_PURGE(self):
            server.purges.append(set(self.headers["Cache-Tag"].split(",")))
            self.send_response(server.status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Cdn) as server:
        server.purges, server.status = [], 200
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def connect():
            settings.PURGE_URL = f"http://127.0.0.1:{server.server_port}"
            listening = settings.EVENT_CONSUMERS["purges"] | {"events": ["PurgeWanted"]}
            settings.EVENT_CONSUMERS = settings.EVENT_CONSUMERS | {"purges": listening}

        server.connect = connect
        yield server
        server.shutdown()


ACTS = {
    "remove the post": lambda c: c.moderator.api("PUT", f"removals/{c.post}"),
    "delete the post": lambda c: c.author.api("DELETE", f"posts/{c.post}"),
    "edit the post": lambda c: c.author.api("PATCH", f"posts/{c.post}", {"body": "Other"}),
    "remove the comment": lambda c: c.moderator.api("PUT", f"removals/{c.comment}"),
    "delete the comment": lambda c: c.author.api("DELETE", f"comments/{c.comment}"),
    "edit the comment": lambda c: c.author.api("PUT", f"comments/{c.comment}", {"body": "Other"}),
    "remove the article": lambda c: c.moderator.api("PUT", f"removals/{c.article}"),
    "go private": lambda c: c.moderator.api("PATCH", "communities/tea", {"access": "private"}),
    "delete the account": lambda c: c.author.api("DELETE", "me", {"password": PASSWORD}),
}
WORDS = ("Titleword", "Bodyword", "Commentword", "Articleword", "/u/author/", "titleword", "articleword")


@pytest.mark.slow
@pytest.mark.parametrize("act", ACTS)
def test_every_page_that_loses_a_word_is_purged(tea, author, moderator, stranger, visitor, cdn, act):
    post = author.submit(title="Titleword", body="Bodyword")
    comment = author.comment(post["postId"], "Commentword")
    stranger.comment(post["postId"], parent=comment["commentId"])
    stranger.api("POST", "communities", {"name": "other"})
    copy = stranger.submit("other", crosspostOf=post["postId"])
    moderator.comment(post["postId"])  # whose pages show the post in no other way
    article = write(author, "Articleword", community="tea")
    work()
    paths = ["/", "/r/all/", "/r/tea/", "/r/other/", "/r/tea+other/", "/r/tea/.rss", "/r/other/.rss"]
    paths += ["/r/tea/sitemap.xml", "/r/other/sitemap.xml"]
    paths += [
        f"/u/{name}/{tab}"
        for name in ("author", "stranger", moderator.user.username)
        for tab in ("", "comments/", ".rss", "articles/")
    ]
    paths += [
        post["permalink"],
        f"{post['permalink']}.rss",
        comment["permalink"],
        copy["permalink"],
        article["url"],
    ]
    before = {path: visitor.get(path) for path in paths}
    cdn.connect()
    cast = {"post": post["postId"], "comment": comment["commentId"], "article": article["articleId"]}
    ACTS[act](type("Cast", (), cast | {"author": author, "moderator": moderator}))
    for queue in ("slow", "fast", "slow", "purges"):
        while drain(queue):
            pass
    changed = [
        path
        for path, old in before.items()
        if any(word in old.text and word not in visitor.get(path).text for word in WORDS)
    ]
    purged = set().union(*cdn.purges)
    assert changed
    assert [path for path in changed if not purged & set(before[path]["Cache-Tag"].split(","))] == []
    assert [tag for tag in purged if tag.startswith(("session", "token", "inbox"))] == []


def test_a_purge_is_repeated_until_it_is_taken_and_once_more_afterwards(post_id, moderator, cdn):
    cdn.connect()
    moderator.api("PUT", f"removals/{post_id}")
    purges = OutboxEvent.objects.filter(consumer="purges")
    for cdn.status in [503] * 4 + [200]:
        drain("purges")
    assert (len(cdn.purges), purges.update(due_at=timezone.now())) == (5, 1)
    drain("purges")
    assert [post_id in tags for tags in cdn.purges] == [True] * 6
    assert not purges
