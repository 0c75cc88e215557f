"""What a page costs must not depend on how much is on it."""

import pytest

from tests.doors import Caller
from tests.factories import CommentFactory, CommunityFactory, PostFactory, image_file

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_rate_limits")]

# For a logged-in reader, once Redis is warm. Two of each are the session and the user.
LISTINGS = {
    "/r/tea/": 8,
    "/r/tea/new/": 8,
    "/r/all/top/": 6,
    "/r/popular/": 8,
    "/": 9,
    "/u/author/": 6,
    "/v1/feed": 6,
    "/v1/communities/tea/posts": 5,
    "/v1/communities": 4,
}


@pytest.mark.parametrize("size", [1, 25])
def test_listings(tea, author, moderator, django_assert_num_queries, size):
    for _ in range(size):
        post = author.submit(title="An image", mediaId=author.upload(image_file()).json()["mediaId"])
        moderator.vote(post["postId"], 1)
        elsewhere = PostFactory(community=CommunityFactory(), ups=1).community
        moderator.api("PUT", f"communities/{elsewhere.name}/subscription")
    for path, queries in LISTINGS.items():
        moderator.get(path)
        with django_assert_num_queries(queries, info=path):
            page = moderator.page(path)
        assert "An image" in page or path == "/v1/communities"


@pytest.mark.parametrize(("width", "depth"), [(1, 1), (25, 12)])
def test_threads(tea, author, django_assert_num_queries, width, depth):
    post = PostFactory(community=tea)
    for _ in range(width):
        comment = None
        for _ in range(depth):
            comment = CommentFactory(post=post, parent=comment, author=author.user, body="In the tree")
    for caller, path, queries in (
        (Caller(), post.get_absolute_url(), 8),
        (author, post.get_absolute_url(), 12),
        (author, f"/v1/posts/{post.thing_id}/comments", 8),
        (author, "/u/author/comments/", 5),
    ):
        with django_assert_num_queries(queries, info=path):
            assert "In the tree" in caller.page(path)
