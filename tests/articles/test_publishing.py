import json
from xml.etree import ElementTree

import pytest
from selectolax.lexbor import LexborHTMLParser

from articles.models import Article
from posts.models import Post
from tests.articles.steps import (
    OPENING,
    SECRET,
    TEXT,
    image,
    publish,
    rest,
    rewrite,
    save,
    start,
    stored,
    write,
)
from tests.doors import Caller, field_errors, in_threads, work, wrong_counters


def post_of(reader, article, **options):
    return reader.read(f"posts/{article['articleId']}", **options)


def test_an_article_is_a_finished_page_and_a_post_that_holds_its_opening(tea, author, stranger, visitor):
    cover, title = image(author), "R&D </script> on <b>kettles"
    article = write(
        author, f"{TEXT}\n\n{'word ' * 700}\n\n![Steam]({cover['url']})", title, community="R/Tea"
    )
    address = f"http://testserver{article['url']}"
    assert article["url"] == f"/articles/{article['articleId'][3:]}/rd-script-on-bkettles/"
    assert visitor.page(article["url"]) == stranger.page(article["url"]) == stored(article)

    page = LexborHTMLParser(stored(article))
    assert (page.css_first("h1").text(), SECRET in page.css_first(".prose").text()) == (title, True)
    assert "6 min read" in page.text()
    tags = {node.attributes["property"]: node.attributes["content"] for node in page.css("meta[property]")}
    assert (tags["og:title"], tags["og:url"], tags["og:type"]) == (title, address, "article")
    assert tags["og:image"] == f"http://testserver{cover['previewUrl']}"
    data = json.loads(page.css_first("script[type='application/ld+json']").text())
    assert (data["headline"], data["url"], data["author"]["name"]) == (title, address, "author")
    assert (data["isAccessibleForFree"], data["description"][:20]) == (True, OPENING[:20])
    assert visitor.get(cover["url"]).status_code == 200

    post = post_of(visitor, article)
    assert (post["kind"], post["community"], post["score"], post["title"]) == ("article", "tea", 1, title)
    assert post["body"].startswith(OPENING)
    assert SECRET not in post["body"] + post["bodyHtml"]
    assert (post["article"]["url"], post["article"]["cover"]["url"]) == (article["url"], cover["url"])
    assert f'href="{article["url"]}"' in visitor.page("/r/tea/")
    assert f'href="{article["url"]}"' in visitor.page(post["permalink"])
    assert visitor.get(f"/articles/{article['articleId'][3:]}/other/")["Location"] == article["url"]

    stranger.comment(article["articleId"])
    stranger.api("POST", f"reports/{article['articleId']}", {"reason": "Too hot"})
    work()
    found = visitor.read("search", q="kettle", kind="article")["results"]
    assert [(one["postId"], one["commentCount"]) for one in found] == [(article["articleId"], 1)]
    assert f"<loc>{address}</loc>" in visitor.page("/r/tea/sitemap.xml")
    for feed in ("/u/author/.rss", "/u/author/articles/.rss"):
        assert ElementTree.fromstring(visitor.page(feed)).findtext("channel/item/link") == address
    assert article["url"] in visitor.page("/u/author/articles/")
    assert wrong_counters() == []


def test_republishing_keeps_the_address_and_shows_only_what_was_published(article, author, visitor):
    visitor.page("/r/tea/")
    rewrite(author, article["draftId"], "A fresh start.\n\nAnd more.", title="Quite another title")
    assert "fresh" not in stored(article) + rest(visitor, article)["html"]
    again = publish(author, article["draftId"], 200)
    assert (again["articleId"], again["url"], again["version"]) == (article["articleId"], article["url"], 2)
    for page in (stored(article), visitor.page("/r/tea/")):
        assert ("Quite another title" in page, "A fresh start" in page, OPENING in page) == (
            True,
            True,
            False,
        )
    assert post_of(visitor, article)["edited"]
    work()
    assert len(visitor.read("search", q="fresh")["results"]) == 1
    publish(author, article["draftId"], 200, version=1, community="tea")
    assert SECRET in stored(article)
    assert "unpublish it first" in publish(author, article["draftId"], 400, community="coffee")["detail"]
    author.api("PATCH", f"posts/{article['articleId']}", {"body": "Round the back"}, expect=403)
    assert (
        author.get(f"/things/{article['articleId']}/draft/")["Location"] == f"/drafts/{article['draftId']}/"
    )


@pytest.mark.parametrize("route", ["drafts/{draftId}/publish", "posts/{articleId}"])
def test_unpublishing_takes_it_down_and_it_can_return_with_its_comments(
    tea, author, stranger, visitor, route
):
    picture = image(author)["url"]
    article = write(author, f"![]({picture})\n\n{TEXT}", community="tea")
    stranger.comment(article["articleId"])
    work()
    author.api("DELETE", route.format(**article))
    assert (stored(article), post_of(visitor, article)["status"]) == (None, "deleted")
    assert Article.objects.values_list("body", "html").get() == ("", "")
    for reader in (visitor, author):
        reader.page(article["url"], expect=404)
        rest(reader, article, 404)
    work()
    assert [reader.get(picture).status_code for reader in (visitor, author)] == [404, 200]
    assert article["url"] not in visitor.page("/r/tea/sitemap.xml") + visitor.page("/u/author/articles/.rss")
    assert (visitor.listed("communities/tea/posts"), visitor.read("search", q="kettle")["results"]) == (
        [],
        [],
    )

    assert publish(author, article["draftId"], 201, community="tea")["url"] == article["url"]
    work()
    assert (SECRET in stored(article), post_of(visitor, article)["commentCount"]) == (True, 1)
    assert visitor.get(picture).status_code == 200
    assert visitor.listed("communities/tea/posts") == [article["articleId"]]
    assert len(visitor.read("search", q="kettle")["results"]) == 1
    assert wrong_counters() == []


def test_a_removal_takes_it_down_and_republishing_does_not_undo_that(article, author, moderator, visitor):
    moderator.api("PUT", f"removals/{article['articleId']}", {"reason": "Off topic"})
    assert publish(author, article["draftId"], 200)["status"] == "removed"
    work()
    assert (stored(article), post_of(visitor, article)["article"]) == (None, None)
    visitor.page(article["url"], expect=404)
    rest(visitor, article, 404)
    for insider in (author, moderator):
        assert "Off topic" in insider.page(article["url"])
    assert stored(article) is None
    moderator.api("DELETE", f"removals/{article['articleId']}")
    assert SECRET in stored(article)

    moderator.api("PUT", f"removals/{article['articleId']}")
    author.api("DELETE", f"drafts/{article['draftId']}/publish")
    assert publish(author, article["draftId"], 201, community="tea")["articleId"] != article["articleId"]
    assert (stored(article), post_of(visitor, article)["status"]) == (None, "deleted")


def test_a_file_exists_only_while_its_community_is_open(article, author, moderator, visitor):
    moderator.api("PUT", "communities/tea/members/author")
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    assert stored(article) is None
    later = write(author, community="tea")
    work()
    for one in (article, later):
        assert SECRET in author.page(one["url"])
        visitor.page(one["url"], expect=404)
        rest(visitor, one, 404)
        assert stored(one) is None
    moderator.api("PATCH", "communities/tea", {"access": "public"})
    work()
    assert all(map(stored, (article, later)))


def test_a_communitys_rules_decide_who_may_publish_there(tea, author, moderator):
    draft = start(author)
    publish(author, draft, 404, community="nowhere")
    for setting, value, undone in (("access", "restricted", "public"), ("postKinds", "link", "text")):
        moderator.api("PATCH", "communities/tea", {setting: value})
        publish(author, draft, 403, community="tea")
        moderator.api("PATCH", "communities/tea", {setting: undone})
    moderator.api("PUT", "communities/tea/bans/author")
    publish(author, draft, 403, community="tea")
    moderator.api("DELETE", "communities/tea/bans/author")
    flair = moderator.api("POST", "communities/tea/flair", {"text": "Essay"})["flairId"]
    moderator.api("PATCH", "communities/tea", {"flairRequired": True, "nsfw": True})
    assert list(publish(author, draft, 400, community="tea")["errors"]) == ["flairId"]
    assert not Post.objects.exists()

    asked = author.post(f"/drafts/{draft}/publish/", {"community": "tea", "metered": "on"})
    assert (list(field_errors(asked)), flair in asked.text) == (["flair_id"], True)
    author.post(f"/drafts/{draft}/publish/", {"community": "tea", "metered": "on", "flair_id": flair})
    article = publish(author, draft, 200)
    post = post_of(author, article)
    assert (post["flair"]["text"], post["nsfw"], article["metered"]) == ("Essay", True, True)
    assert ("<details" in stored(article), "og:description" in stored(article)) == (True, False)
    moderator.api("PUT", "communities/tea/bans/author")
    publish(author, draft, 403)


@pytest.mark.parametrize("when", ["new", "republished", "returned"])
def test_automoderator_reads_the_whole_text_and_repeats_none_that_is_metered(
    tea, author, moderator, visitor, when
):
    config = "body (regex): 'lapsang\\w+'\naction: filter\ncomment: 'You said {{match}} in: {{body}}'"
    moderator.api("PUT", "communities/tea/automod", {"config": config})
    draft = start(author, "Harmless.\n\nSo far.")
    if when != "new":
        publish(author, draft, community="tea")
    if when == "returned":
        author.api("DELETE", f"drafts/{draft}/publish")
    rewrite(author, draft, TEXT)
    article = publish(author, draft, community="tea", metered=True)
    assert (article["status"], stored(article)) == ("held", None)
    assert "waiting for a moderator" in author.page(article["url"])
    assert article["url"] in moderator.page("/mod/queue/")
    moderator.api("DELETE", f"removals/{article['articleId']}")
    [said] = visitor.every_comment(article["articleId"])
    assert (said["body"][:25], SECRET in said["body"]) == ("You said … in: The kettle", False)
    assert OPENING in stored(article)


def test_publishing_after_unpublishing_keeps_the_earlier_choices(tea, author, moderator):
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    moderator.api("PUT", "communities/tea/members/author")
    article = write(author, community="tea", nsfw=True, metered=True)
    for choices, community in (({}, "tea"), ({"community": ""}, "u_author")):
        author.api("DELETE", f"drafts/{article['draftId']}/publish")
        again = publish(author, article["draftId"], 201, **choices)
        assert (again["community"], again["metered"], post_of(author, again)["nsfw"]) == (
            community,
            True,
            True,
        )
        assert (again["url"] == article["url"], stored(again) is None) == (community == "tea",) * 2


def test_a_crosspost_is_found_by_the_title_that_it_borrows_now(article, author, stranger, visitor):
    stranger.api("POST", "communities", {"name": "coffee"})
    copy = stranger.submit("coffee", title="On kettles", crosspostOf=article["articleId"])["postId"]
    for version, title in enumerate(("Samovars", "Teapots"), 1):
        work()
        save(author, article["draftId"], version, None, title=title)
        publish(author, article["draftId"])
        work()
        assert [one["postId"] for one in visitor.read("search", q=title, community="coffee")["results"]] == [
            copy
        ]
        author.api("DELETE", f"posts/{article['articleId']}")


def test_the_page_publishes_no_version_that_the_writer_has_not_seen(author):
    draft = start(author, "Ready to go.")
    rewrite(author, draft, "Private notes.")
    address = f"/drafts/{draft}/publish/"
    for page in (author.page(f"{address}?version=1"), author.post(address, {"version": 1}).text):
        assert all(
            words in page for words in ("has changed since", "Private notes.", 'name="version" value="2"')
        )
    assert not Post.objects.exists()
    assert author.post(address, {"version": 2}).status_code == 302


def test_what_cannot_be_published_is_refused_with_its_reason(author, stranger):
    posted, theirs = image(author), image(stranger)["url"]
    write(author, f"![]({posted['url']})")
    for title, body, field, reason in (
        (" ", TEXT, "title", "empty"),
        ("Blank", " \n\n[unused]: /link\n", "body", "nothing"),
        ("Borrowed", f"![]({theirs})", "body", theirs),
        ("Twice", f"![]({posted['url']})", "body", "already in another post"),
    ):
        assert reason in publish(author, start(author, body, title), 400)["errors"][field][0]
    assert Post.objects.count() == 1
    refused = author.post(f"/drafts/{start(author)}/publish/", {"community": "nowhere"})
    assert "no community" in field_errors(refused)["community"]


def test_the_form_shows_plain_words_and_says_that_it_is_the_title_which_is_missing(author):
    draft = start(author, f"![]({image(author)['url']})\n\n## *Hot* water", title="")
    address = f"/drafts/{draft}/publish/"
    assert ">Hot water<" in author.page(address)
    assert "The title is empty" in author.post(address).text


def test_an_image_that_is_taken_out_is_private_again(author, visitor):
    picture = image(author)["url"]
    article = write(author, f"![]({picture})\n\n{TEXT}")
    rewrite(author, article["draftId"], TEXT)
    publish(author, article["draftId"])
    assert [reader.get(picture).status_code for reader in (visitor, author)] == [404, 200]
    assert picture not in stored(article)


def test_a_repeated_request_gets_its_first_answer(author):
    draft = start(author)
    for key, status in (("first", 201), ("second", 200)):
        again = {"expect": status, "headers": {"Idempotency-Key": key}}
        answer = author.api("POST", f"drafts/{draft}/publish", {}, **again)
        save(author, draft, answer["version"], {"at": 0, "insert": "Later. "})
        assert author.api("POST", f"drafts/{draft}/publish", {}, **again) == answer


@pytest.mark.django_db(transaction=True)
def test_racing_publications_make_one_article(author):
    draft = start(author)
    answers = in_threads(lambda _: Caller(author.user).post(f"/v1/drafts/{draft}/publish"), range(5))
    assert sorted(answer.status_code for answer in answers) == [200, 200, 200, 200, 201]
    assert Post.objects.count() == 1
    assert SECRET in stored(answers[0].json())
