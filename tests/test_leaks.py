"""Walks every registered route as each kind of reader, looking for text that they may not see."""

import itertools
import json
import re
from dataclasses import dataclass

import pytest
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.urls import URLResolver, get_resolver, path
from django.utils.http import int_to_base36

from accounts.first_administrator import issue_setup_link
from accounts.tokens import issue_token
from comments.models import Comment
from communities.models import Community, ModLogEntry
from core.ids import ThingId
from inbox.models import Conversation, Notice
from moderation.automod.models import Revision
from moderation.brigades.models import Incident
from moderation.wiki.models import Revision as WikiRevision
from posts.link_previews import keep_preview
from posts.models import Post
from tests.articles.steps import start, write
from tests.doors import Caller, work
from tests.factories import image_file

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_rate_limits")]

PRIVATE = {"privatetitle", "privatebody", "privatelink", "privatecomment", "privateabout", "privaterule"}
PRIVATE |= {"privateimage", "privatealt", "privateoption", "privateflair", "privatepreview", "privatewiki"}
REMOVED = {"removedtitle", "removedbody", "removedlink", "removedcomment", "removedleaf", "removedimage"}
REMOVED |= {"removedbecause", "removedalt", "removedoption", "removedpreview"}
DELETED = {"deletedtitle", "deletedbody", "deletedlink", "deletedcomment", "deletedimage"}
DELETED |= {"deletedalt", "deletedoption", "deletedpreview"}
MESSAGE = {"whispered"}
MODMAIL = {"appealed"}
TEAM = {"teamreport", "teamnote", "teamaside", "teamrule", "teamwiki", "teampast"}
PRIVATE |= {"privatearticle", "privaterest"}
REMOVED |= {"removedarticle", "removedrest"}
DELETED |= {"deletedarticle", "deletedrest"}
METERED = {"meteredrest"}
DRAFTED = {"draftedtitle", "draftedbody", "deletedarticle", "deletedrest"}  # a draft outlives its article
SECRETS = PRIVATE | REMOVED | DELETED | MESSAGE | MODMAIL | TEAM | METERED | DRAFTED
ENTITLED = {
    "visitor": set(),
    "stranger": set(),  # who moderates another community, and so gets into /mod/
    "former": set(),  # a subscriber whose approval was withdrawn
    "member": PRIVATE | MESSAGE | MODMAIL | METERED,  # who is a paying member too
    "author": PRIVATE | REMOVED | MESSAGE | METERED | DRAFTED,
    "moderator": PRIVATE | REMOVED | MODMAIL | TEAM | METERED,
    "staff": PRIVATE | REMOVED | MODMAIL | TEAM | METERED,
}
PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")
FORM = {"title": "x", "body": "x", "dir": 1, "access": "private", "username": "member"}
WRITES = ("POST", "PUT", "PATCH", "DELETE")


@dataclass
class World:
    callers: dict
    values: dict  # for each parameter name, the values to try
    images: dict  # the bytes of each secret image, and the word that stands for it


@pytest.fixture
def world(tea, visitor, stranger, author, moderator, staff, settings):
    settings.FREE_ARTICLES = 0
    member, former = Caller.new(username="member"), Caller.new(username="former")
    stranger.api("POST", "communities", {"name": "coffee"})
    moderator.api("POST", "communities", {"name": "cellar", "description": "privateabout"})
    moderator.api("PATCH", "communities/cellar", {"rules": [{"title": "privaterule"}]})
    for caller in (member, former, author):
        moderator.api("PUT", f"communities/cellar/members/{caller.user.username}")
        for name in ("cellar", "tea"):
            caller.api("PUT", f"communities/{name}/subscription")

    flair = moderator.api("POST", "communities/cellar/flair", {"text": "privateflair"})["flairId"]
    posts, images, media_ids, crossposts = {}, {}, [], []
    for word, community, colour in (
        ("private", "cellar", "red"),
        ("removed", "tea", "tan"),
        ("deleted", "tea", "blue"),
    ):
        media = author.upload(image_file(colour=colour)).json()
        media_ids.append(media["mediaId"])
        author.api("PATCH", f"media/{media['mediaId']}", {"alt": f"{word}alt"})
        images |= {
            author.get(media[key]).getvalue(): f"{word}image" for key in ("url", "previewUrl", "thumbnailUrl")
        }
        text = {
            "title": f"{word}title",
            "body": f"{word}body, for u/former u/stranger u/member",
            "flairId": flair if word == "private" else None,
        }
        kinds = ({"url": f"example.org/{word}link"}, {"mediaId": media["mediaId"]})
        kinds += ({"poll": {"options": [f"{word}option", "No"]}},)
        posts[word] = [author.submit(community, **text, **kind)["postId"] for kind in kinds]
        member.comment(posts[word][0], "A reply that outlives its post")
        keep_preview(ThingId.parse(posts[word][0]).pk, f"{word}preview", None)
        crossposts.append(
            stranger.submit("coffee", title=f"{word}title", crosspostOf=posts[word][0])["postId"]
        )
        stranger.comment(crossposts[-1], "A reply under a title that was copied")
    articles = {
        word: write(
            author,
            f"{word}article\n<!--more-->\n{word}rest",
            f"{'long ' * 13}{word}article",  # past the slug, which a 404 page repeats from the request
            community=community,
            metered=metered,
        )
        for word, community, metered in (
            ("private", "cellar", False),
            ("removed", "tea", False),
            ("deleted", "tea", False),
            ("metered", "tea", True),
        )
    }
    for word, article in articles.items():
        posts.setdefault(word, []).append(article["articleId"])
    crossposts.append(stranger.submit("coffee", crosspostOf=posts["metered"][0])["postId"])
    staff.api("PUT", "users/member/membership")
    for caller in (stranger, former, member):
        caller.api("PUT", "users/author/follow")
    drafts = [start(author, "draftedbody", "draftedtitle"), *(one["draftId"] for one in articles.values())]
    open_post = author.submit()["postId"]
    comments = {
        word: author.comment(open_post, f"{word} u/stranger")["commentId"]
        for word in ("removedcomment", "deletedcomment")
    }
    for parent in list(comments.values()):
        comments[parent] = member.comment(open_post, "A reply that outlives its parent", parent)["commentId"]
    comments["removedleaf"] = author.comment(open_post, "removedleaf u/former")["commentId"]
    comments["private"] = author.comment(posts["private"][0], "privatecomment u/former")["commentId"]
    member.write_to("author", "whispered")
    for thing_id in (
        posts["private"][0],
        comments["private"],
        posts["deleted"][0],
        comments["deletedcomment"],
    ):
        member.api("POST", f"reports/{thing_id}", {"reason": "teamreport"})
    note = moderator.api("POST", "communities/tea/people/author/notes", {"text": "teamnote"})
    modmail = member.api("POST", "communities/tea/modmail", {"subject": "appealed", "body": "appealed"})
    moderator.api("POST", f"modmail/{modmail['modmailId']}/messages", {"body": "teamaside", "note": True})

    for name, page, word, is_closed in (
        ("cellar", "index", "privatewiki", False),
        ("tea", "index", "teampast", True),
        ("tea", "index", "Opened since", False),
        ("tea", "usernotes", "teamwiki", None),
    ):
        edit = {"body": word, "reason": word, "moderatorsOnly": is_closed}
        moderator.api("PUT", f"communities/{name}/wiki/pages/{page}", edit)

    for thing_id in (*comments.values(), *itertools.chain(*posts.values()), *crossposts):
        for caller in (former, member):
            caller.api("PUT", f"saves/{thing_id}")
    former.api("PUT", f"hides/{posts['private'][0]}")

    # Fill every cache while all of this is public. No worker tidies up afterwards, and nothing ages.
    work()
    callers = {"visitor": visitor, "stranger": stranger, "former": former, "member": member}
    callers |= {"author": author, "moderator": moderator, "staff": staff}
    post_ids = [open_post, *itertools.chain(*posts.values()), *crossposts]
    names, sorts = (
        ("tea", "cellar", "tea+cellar", "all", "popular"),
        ("", "top/", "rising/", "controversial/"),
    )
    for name, sort in itertools.product(names, sorts):
        assert visitor.listed(f"communities/{name}/posts", sort=sort[:-1])
        visitor.page(f"/r/{name}/{sort}")
        visitor.page(f"/r/{name}/{sort}.rss")
    for caller in callers.values():
        caller.page("/")
        caller.read("feed")
        caller.get("/following/")
        for post_id in post_ids:
            caller.read(f"posts/{post_id}/comments")
            for headers in ({}, {"X-Fragment": "1"}):
                caller.page(f"/r/tea/comments/{post_id[3:]}/", headers=headers)
    moderator.api("PATCH", "communities/cellar", {"access": "private"})
    moderator.api("DELETE", "communities/cellar/members/former")
    for thing_id in (*posts["removed"], comments["removedcomment"], comments["removedleaf"]):
        moderator.api("PUT", f"removals/{thing_id}", {"reason": "removedbecause"})
    for route in (*(f"posts/{post}" for post in posts["deleted"]), f"comments/{comments['deletedcomment']}"):
        author.api("DELETE", route)

    moderator.api("PUT", "communities/tea/automod", {"config": "body: teamrule\naction: remove"})

    cellar = Community.objects.get(name="cellar")
    rows = [*Post.objects.all(), *Comment.objects.all(), cellar, ModLogEntry.objects.latest("pk")]
    raided = ThingId.parse(posts["private"][0])
    incident = Incident.objects.create(community=cellar, post_id=raided.pk, flagged=str(raided), dir=-1)
    values = {
        "name": names,
        "username": ["author", "member", "stranger"],
        "sort": ["new", "top", "rising", "controversial"],
        "slug": ["_"],
        "draft_id": drafts,
        "post_id": post_ids,
        "comment_id": list(comments.values()),
        "thing_id": [*post_ids, *comments.values()],
        "media_id": media_ids,
        "flair_id": [flair],
        "incident_id": [incident.pk],
        "revision_id": [Revision.objects.get().pk],
        "notice_id": [*Notice.objects.filter(recipient=former.user).values_list("pk", flat=True)[:3]],
        "conversation_id": [*Conversation.objects.values_list("pk", flat=True)],
        "note_id": [note["noteId"]],
        "thread_id": [modmail["modmailId"]],
        "token_id": [issue_token(actor=author.user)[0].pk],
        "client_id": [author.api("POST", "apps", {"name": "A bot", "kind": "script"})["clientId"]],
        "page": ["index", "usernotes", "config/automoderator"],
        "secret": [issue_setup_link()],
        "app_label": ["posts", "comments", "communities", "awards"],
        "url": ["no/such/page"],
        "content_type_id": [ContentType.objects.get_for_model(model).pk for model in (Post, Comment)],
        "rows": rows,
        "articles": [article["url"] for article in articles.values()],
    }
    return World(callers, values, images)


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^").removesuffix("$")
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def addresses(route, values):
    """Every way to fill a route. A parameter with no values here is a KeyError: teach it to `world`."""
    names = [regex or converter for regex, converter in PARAMETER.findall(route)]
    if "object_id" in names:
        own = [row.pk for row in values["rows"] if f"/{row._meta.model_name}/" in route]
        values = values | {"object_id": own or [row.pk for row in values["rows"][:2]]}
    if route.startswith("articles/"):
        return [
            address
            for address in values["articles"]
            for address in (address, address.rsplit("/", 2)[0] + "/")
        ]
    if "<base36:" in route:
        # In a thread's address the ids are bare, and decide alone.
        pairs = [(row.post_id, row.pk) for row in values["rows"] if isinstance(row, Comment)]
        bare = {name: [value[3:] for value in values[name]] for name in ("post_id", "comment_id")}
        values = values | bare | {"name": ["tea"]}
        if "comment_id" in names:
            filled = ({"post_id": [int_to_base36(p)], "comment_id": [int_to_base36(c)]} for p, c in pairs)
            return [address for ids in filled for address in _fill(route, names, values | ids)]
    return _fill(route, names, values)


def _fill(route, names, values):
    template = PARAMETER.sub("{}", route)
    return [f"/{template.format(*choice)}" for choice in itertools.product(*(values[name] for name in names))]


def responses(caller, address):
    yield (read := caller.get(address))
    if read.status_code == 200 and "/comments" in address and "/mod/" not in address:
        yield caller.get(address, {"context": 8, "sort": "new"})
        yield caller.get(address, headers={"X-Fragment": "1"})
    if re.search("/(tea|cellar)/wiki/(pages/)?(index|usernotes)", address):
        for revision_id in WikiRevision.objects.values_list("pk", flat=True):
            yield caller.get(address, {"v": revision_id})
    if "search" in address:
        # By filter, since a page repeats the words that it is asked for.
        for kind in ("posts", "comments", "communities"):
            yield caller.get(address, {"type": kind, "community": "tea+cellar+coffee", "limit": 100})
        yield caller.get(address, {"q": "cell", "type": "communities"})
    is_api, allowed = address.startswith("/v1/"), read.get("Allow", "")
    for method in (method for method in WRITES if method in allowed or (method == "POST" and not is_api)):
        if address.endswith("/logout/"):
            continue  # it would end the walk's own session
        with transaction.atomic():
            yield (
                caller.generic(method, address, json.dumps(FORM), "application/json")
                if is_api
                else caller.post(address, FORM)
            )
            transaction.set_rollback(True)


def secrets_in(response, images):
    content = response.getvalue()
    text = f"{response.headers} {content.decode(errors='replace')}".lower()
    return {word for word in SECRETS if word in text} | ({images[content]} if content in images else set())


@pytest.mark.slow
@pytest.mark.parametrize("role", ENTITLED)
def test_every_route_shows_a_reader_what_they_are_entitled_to_and_no_more(world, role):
    seen = {"pages": set(), "api": set()}
    for route in routes(get_resolver().url_patterns):
        for address in addresses(route, world.values):
            for response in responses(world.callers[role], address):
                found = secrets_in(response, world.images)
                assert response.status_code < 500, address
                assert found <= ENTITLED[role], f"{response.request['REQUEST_METHOD']} {address}"
                if "private" not in response["Cache-Control"]:
                    assert (role, response.status_code, response.cookies) == ("visitor", 200, {}), address
                seen["api" if address.startswith("/v1/") else "pages"] |= found
    assert seen["pages"] == ENTITLED[role]
    assert seen["api"] == ENTITLED[role] - {"privateimage", "removedimage"}


def test_the_walk_fails_on_a_route_that_it_cannot_fill():
    [route] = routes([path("drafts/<int:draft_id>", lambda request: None)])
    with pytest.raises(KeyError, match="draft_id"):
        addresses(route, {})


def test_interleaved_readers_see_only_their_own_name_and_votes(post_id, stranger, moderator, visitor):
    stranger.vote(post_id, -1)
    for address in ("/r/all/", stranger.read(f"posts/{post_id}")["permalink"]) * 2:
        for caller, names, pressed in (
            (stranger, ["stranger"], 1),
            (visitor, [], 0),
            (moderator, ["moderator"], 0),
        ):
            page = caller.page(address)
            assert re.findall(r"<summary>(\w+)</summary>", page) == names
            assert page.count('aria-pressed="true"') == pressed
    assert not visitor.cookies, "a visitor is given no cookie"


def test_a_members_combined_listing_is_not_a_visitors(post_id, moderator, visitor):
    moderator.api("POST", "communities", {"name": "shut", "access": "private"})
    secret = moderator.submit("shut")["postId"]
    assert secret in moderator.listed("communities/tea+shut/posts")
    assert visitor.listed("communities/tea+shut/posts") == [post_id]


def test_a_community_that_is_private_from_the_start_stays_out_of_popular(post_id, moderator, visitor):
    assert visitor.listed("feed") == [post_id]
    moderator.api("POST", "communities", {"name": "shut", "access": "private"})
    moderator.submit("shut")
    work()
    assert visitor.listed("feed") == [post_id]
