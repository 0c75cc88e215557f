"""What a page costs must not depend on how much is on it."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.doors import Caller, work
from tests.factories import CommentFactory, CommunityFactory, PostFactory, image_file

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_rate_limits")]

# With Redis empty, and then warm.
LISTINGS = {
    "/r/tea/": (18, 1),
    "/r/tea/new/": (12, 2),
    "/r/all/top/": (15, 1),
    "/r/popular/": (11, 1),
    "/": (10, 1),
    "/u/author/": (13, 6),
    "/u/author/posts/": (12, 5),
    "/v1/feed": (8, 1),
    "/v1/communities/tea/posts": (15, 1),
    "/v1/communities": (5, 2),
}


def cold_and_warm(redis, caller, path, text):
    redis.flushdb()
    counts = []
    for _ in range(2):
        with CaptureQueriesContext(connection) as queries:
            assert text in caller.page(path)
        counts.append(len(queries))
    return tuple(counts)


@pytest.mark.slow
@pytest.mark.parametrize("size", [1, 25])
def test_listings(tea, author, moderator, redis, size):
    for _ in range(size):
        post = author.submit(title="A tea image", mediaId=author.upload(image_file()).json()["mediaId"])
        moderator.vote(post["postId"], 1)
        elsewhere = PostFactory(community=CommunityFactory(), ups=1).community
        moderator.api("PUT", f"communities/{elsewhere.name}/subscription")
    texts = {path: "subscribers" if path == "/v1/communities" else "A tea image" for path in LISTINGS}
    assert {path: cold_and_warm(redis, moderator, path, text) for path, text in texts.items()} == LISTINGS


@pytest.mark.parametrize("size", [1, 8])
def test_the_inbox(post_id, author, redis, size):
    for _ in range(size):
        other = Caller.new()
        other.comment(post_id, "For the author")
        other.submit(body="u/author")
        other.write_to("author", "For the author")
    work()
    paths = ("/inbox/", "/v1/inbox", "/inbox/messages/")
    counts = [cold_and_warm(redis, author, path, "For the author") for path in paths]
    assert counts == [(15, 9), (11, 8), (9, 3)]


@pytest.mark.parametrize(("width", "depth"), [(1, 1), (25, 12)])
def test_threads(tea, author, stranger, redis, width, depth):
    post = PostFactory(community=tea)
    for _ in range(width):
        comment = None
        for _ in range(depth):
            comment = CommentFactory(post=post, parent=comment, author=author.user, body="In the tree")
    calls = [
        (Caller(), post.get_absolute_url()),
        (stranger, post.get_absolute_url()),
        (stranger, f"/v1/posts/{post.thing_id}/comments"),
        (stranger, "/u/author/comments/"),
    ]
    counts = [cold_and_warm(redis, caller, path, "In the tree") for caller, path in calls]
    assert counts == [(7, 0), (14, 2), (11, 2), (12, 5)]
