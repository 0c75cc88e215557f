"""The site's own settings, and what it tells feed readers, crawlers and browsers."""

import re
from xml.etree import ElementTree

import pytest
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from accounts.models import Invitation, Site, User
from core.markdown import excerpt, render_markdown
from core.web.display import abbreviated
from tests.doors import Caller, field_errors, work
from tests.factories import PASSWORD, image_file

pytestmark = pytest.mark.django_db

AWKWARD = 'R&D <b> "q" ]]> a&#12;b <http://a.example/%08x> \x08\x00 \ufffe'


def configure(staff, **changes):
    site = Site.objects.first() or Site.objects.create()
    fields = {"name": "Upthread", "sign_up": "open"} | changes
    assert staff.post(f"/admin/accounts/site/{site.pk}/change/", fields).status_code == 302


def sign_up(name, status, **more):
    return Caller().api("POST", "accounts", {"username": name, "password": PASSWORD, **more}, expect=status)


def feed(caller, path):
    return ElementTree.fromstring(caller.page(path)).findall("channel/item")


def head(caller, path):
    document = LexborHTMLParser(caller.page(path))
    tags = {tag.attributes["property"]: tag.attributes["content"] for tag in document.css("meta[property]")}
    return tags | {tag.attributes["rel"]: tag.attributes["href"] for tag in document.css("link")}


def test_staff_name_and_describe_the_site(staff, visitor):
    assert "· Upthread</title>" in visitor.page("/")
    configure(staff, name=" Tea <& Co>\x08 ", description="All about leaves")
    assert all(text in visitor.page("/") for text in ("· Tea &lt;&amp; Co&gt;</title>", "All about leaves"))
    rules = {"signUp": "open", "onlyStaffCreateCommunities": False}
    assert visitor.read("site") == {"name": "Tea <& Co>", "description": "All about leaves", **rules}
    manifest = visitor.get(head(visitor, "/")["manifest"]).json()
    assert (manifest["name"], len(manifest["icons"])) == ("Tea <& Co>", 2)


def test_a_closed_site_takes_nobody(staff, visitor):
    code = staff.api("POST", "invitations")["invitation"]
    configure(staff, sign_up="closed")
    sign_up("mira", 403, invitation=code)
    assert visitor.post("/accounts/signup/", {"username": "mira", "password": PASSWORD}).status_code == 403
    assert "/accounts/signup/" not in visitor.page("/") + visitor.page("/accounts/login/")


def test_an_invitation_admits_one_person_while_it_lasts(staff, stranger, visitor):
    configure(staff, sign_up="invitation")
    stranger.api("POST", "invitations", expect=403)
    staff.page("/admin/accounts/invitation/add/")
    link = re.search(
        r"http://\S+invitation=\w+", staff.post("/admin/accounts/invitation/add/", follow=True).text
    )[0]
    code = link.rpartition("=")[2]
    assert f'value="{code}"' in visitor.page(link)
    sign_up("mira", 403)
    sign_up("x", 400, invitation=code)
    sign_up("mira", 201, invitation=f" {link.upper()} ")
    refused = visitor.post(
        "/accounts/signup/", {"username": "omar", "password": PASSWORD, "invitation": code}
    )
    assert "used" in field_errors(refused)["invitation"]
    late = staff.api("POST", "invitations")["invitation"]
    Invitation.objects.update(expires_at=timezone.now())
    sign_up("omar", 400, invitation=late)
    orphan = staff.api("POST", "invitations")["invitation"]
    staff.api("DELETE", "me", {"password": PASSWORD})
    sign_up("omar", 400, invitation=orphan)
    assert not User.objects.filter(username="omar")


def test_feeds_are_valid_whatever_was_typed(tea, author, visitor):
    post = author.submit(
        title=AWKWARD, body=f"{AWKWARD} r/tea", mediaId=author.upload(image_file()).json()["mediaId"]
    )
    comment = author.comment(post["postId"], AWKWARD)
    for path in ("/.rss", "/r/tea/.rss", "/r/tea/top/.rss?t=all", "/r/all/.rss"):
        [item] = feed(visitor, path)
        assert (item.findtext("title"), item.findtext("link")) == (
            post["title"],
            f"http://testserver{post['permalink']}",
        )
        text = item.findtext("description")
        assert all(
            part in text for part in ("&lt;b&gt;", 'href="http://testserver/r/tea', 'src="http://testserver/')
        )
    for page in (post["permalink"], "/u/author/"):
        items = feed(visitor, head(visitor, page)["alternate"])
        assert [item.findtext("link") for item in items] == [
            f"http://testserver{one['permalink']}" for one in (comment, post)
        ]


def test_what_a_page_would_blur_is_in_no_feed_or_card(tea, author, visitor):
    media_id = author.upload(image_file()).json()["mediaId"]
    posts = [
        author.submit(body="the butler", spoiler=True),
        author.submit(body="the butler", nsfw=True, mediaId=media_id),
    ]
    told = visitor.page("/r/tea/.rss") + "".join(str(head(visitor, post["permalink"])) for post in posts)
    assert not any(secret in told for secret in ("butler", media_id))


def test_a_feed_is_a_visitors_whoever_asks(post_id, moderator):
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    moderator.page("/r/tea/.rss", expect=403)
    moderator.page(f"/r/tea/comments/{post_id[3:]}/.rss", expect=404)
    assert feed(moderator, "/u/author/.rss") == []
    assert "alternate" not in head(moderator, "/r/tea/")


def test_a_thread_names_its_one_address_and_describes_itself(tea, author, visitor, settings):
    settings.SITE_URL = "https://forum.example"
    media = author.upload(image_file()).json()
    post = author.submit(title=AWKWARD, body="It was **>!him!<**", mediaId=media["mediaId"])
    tags = head(visitor, f"/r/x/comments/{post['postId'][3:]}/anything/?sort=new")
    assert tags["canonical"] == tags["og:url"] == f"https://forum.example{post['permalink']}"
    assert (tags["og:title"], tags["og:description"]) == (post["title"], "It was")
    assert tags["og:image"] == f"https://forum.example{media['previewUrl']}"


def test_the_sitemap_leads_to_every_public_post(post_id, author, moderator, visitor):
    def locations(address):
        return [loc.text for loc in ElementTree.fromstring(visitor.page(address)).findall(".//{*}loc")]

    moderator.api("POST", "communities", {"name": "shut", "access": "private"})
    moderator.api("PUT", f"removals/{author.submit()['postId']}")
    work()
    [community] = locations(re.search(r"Sitemap: (\S+)", visitor.page("/robots.txt"))[1])
    permalink = visitor.read(f"posts/{post_id}")["permalink"]
    assert locations(community) == ["http://testserver/r/tea/", f"http://testserver{permalink}"]


@pytest.mark.parametrize("path", ["/", "/nowhere/", "/admin/", "/v1/docs"])
def test_every_answer_forbids_inline_script_and_outside_hosts(staff, path):
    policy = staff.get(path)["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert not re.search(r"unsafe|\*|http|script-src", policy)


@pytest.mark.parametrize(
    ("source", "opening"),
    [
        ("# One\n\n*R&D* `a<b`\n\n- two\n- three", "One R&D a<b two three"),
        ("Before\n\n>!a quoted ending", "Before"),
        ("word " * 300, "word " * 43 + "word…"),
        ("茶" * 900, "茶" * 220 + "…"),
    ],
    ids=range(4),
)
def test_an_excerpt_is_plain_words(source, opening):
    assert excerpt(render_markdown(source)) == opening


def test_large_scores_are_abbreviated():
    numbers = (9999, 10_000, 12_345, -45_678, 999_499, 999_500, 2_340_000)
    assert " ".join(map(abbreviated, numbers)) == "9999 10k 12.3k -45.7k 999k 1m 2.34m"


def test_staff_can_keep_the_creating_of_communities_to_themselves(staff, stranger, visitor):
    def offers(caller):
        return ["/communities/create/" in caller.page(path) for path in ("/", "/communities/", "/submit/")]

    assert (offers(stranger), "/communities/create/" in visitor.page("/")) == ([True] * 3, True)
    configure(staff, only_staff_create_communities="on")
    assert (offers(stranger), offers(staff)) == ([False] * 3, [True] * 3)
    assert "/communities/create/" not in visitor.page("/")
    assert "Anyone with an account" not in stranger.page("/communities/")
    assert visitor.read("site")["onlyStaffCreateCommunities"] is True
    assert "only staff" in stranger.api("POST", "communities", {"name": "spam"}, expect=403)["detail"]
    assert "only staff" in stranger.page("/communities/create/", expect=403)
    staff.api("POST", "communities", {"name": "news"})
    draft = stranger.api("POST", "drafts", {"title": "On my own page", "body": "Words"})
    stranger.api("POST", f"drafts/{draft['draftId']}/publish", {"version": 1})
