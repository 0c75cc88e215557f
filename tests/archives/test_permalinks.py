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


def test_links_to_a_communitys_other_pages_open_ours(post_id, moderator):
    moderator.api("PATCH", "communities/tea", {"rules": [{"title": "Be kind"}]})
    for link, ours in {
        "/r/tea/about": "/r/tea/#about",
        "/r/tea/about/sidebar": "/r/tea/#about",
        "/r/tea/about/rules": "/r/tea/#about-rules",
        "/r/tea/about/moderators": "/r/tea/#about-moderators",
        "/r/tea/about/modqueue": "/mod/r/tea/queue/",
        "/r/tea/about/reports": "/mod/r/tea/queue/",
        "/r/tea/about/banned": "/mod/r/tea/people/",
        "/r/tea/about/contributors": "/mod/r/tea/members/",
        "/r/tea/about/log": "/r/tea/about/log/",
        "/r/mod/about/modqueue": "/mod/queue/",
        "/r/tea/submit?selftext=true": "/r/tea/submit/?selftext=true",
        "/r/tea/wiki": "/r/tea/wiki/",
        "/r/tea/search?q=title&restrict_sr=on": "/search/?q=title&restrict_sr=on&community=tea",
        "/r/all/search?q=title": "/search/?q=title",
        "/user/author/submitted": "/u/author/posts/",
        "/user/author/comments": "/u/author/comments/",
        "/message/compose?to=/r/tea": "/r/tea/about/message/?to=%2Fr%2Ftea",
        "/message/compose?to=author": "/message/compose/?to=author",
        "/message/inbox": "/inbox/",
        "/subreddits": "/communities/",
    }.items():
        answer = moderator.get(link, follow=True)
        assert answer.status_code == 200, link
        assert ours in [address for address, _ in answer.redirect_chain], link
        if anchor := ours.partition("#")[2]:
            assert f'id="{anchor}"' in answer.text
    assert moderator.get("/r/tea/about/rules.json").json()["rules"][0]["short_name"] == "Be kind"
