"""Reddit's addresses, with only the host swapped."""

import pytest

from tests.archives.steps import comment, post

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("community", ["reddit.com", "de", "u_Ada-1"])
def test_each_shape_of_permalink_opens_its_comment_or_thread(load, visitor, community):
    load([row | {"subreddit": community} for row in (post(), comment("c1"), comment("c2"))])
    usual = f"/r/{community.lower()}/comments/p1"
    for base in (usual, "/comments/p1", "/user/Ada-1/comments/p1", "/u/Ada-1/comments/p1"):
        for rest in ("", "/", "/größe_茶/", "/slug?utm_source=share"):
            page = visitor.page(base + rest, follow=True)
            assert ("Comment c1" in page, "Comment c2" in page) == (True, True), base + rest
        newer = ("//c2/", "/slug/comment/c2/") if base == usual else ()
        for rest in ("/größe_茶/c2/", "/_/c2", "/comment/c2/?context=3&utm_medium=web2x", *newer):
            page = visitor.page(base + rest, follow=True)
            assert ("Comment c1" in page, "Comment c2" in page) == (False, True), base + rest
    for address in (f"/r/{community}/", "/gallery/p1", "/user/ada"):
        assert "First flight" in visitor.page(address, follow=True)
    visitor.page("/comments/p9/", expect=404)
