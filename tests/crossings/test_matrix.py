"""Each rule about who sees what, at each door.

Every test reads through all the doors, which fills the caches, then makes one change and reads again.
"""

import time

import pytest

from tests.archives.steps import comment, post
from tests.articles.steps import publish, rewrite, stored, write
from tests.crossings.readings import READINGS, Discussion, Seen, bot_of, download
from tests.doors import work
from tests.factories import PASSWORD

pytestmark = pytest.mark.slow

TITLE, TEXT, REPLY, NAME = "samovar", "lapsang", "gaiwan", "Penelope"
# A download holds only its owner's words, so there the writer's own shows that it can be read.
DOORS = {door.__name__ for door in READINGS} - {"download"}
HOLD = {"config": "body: mint\naction: filter"}


@pytest.fixture
def talk(writer, reader):
    """An article that calls the reader, and an answer to them under it. The reader has saved both."""
    article = write(writer, "A first try", f"A kettle or a {TITLE}", community="tea")
    post_id = article["articleId"]
    watched = reader.read(f"posts/{post_id}/comments")["lastEventId"]
    rewrite(writer, article["draftId"], f"A kettle, u/stranger.\n\nThen {TEXT}.")
    publish(writer, article["draftId"])
    question = reader.comment(post_id, "What next?")["commentId"]
    answer = writer.comment(post_id, f"A kettle and a {REPLY}", question)["commentId"]
    for thing_id in (post_id, answer):
        reader.api("PUT", f"saves/{thing_id}")
    work()
    talk = Discussion(NAME, post_id, answer, watched)
    talk.article, seen = article, Seen.by(reader, talk)
    assert [seen.doors_with(words) for words in (TEXT, REPLY, NAME)] == [DOORS, DOORS, DOORS | {"download"}]
    for door in DOORS:
        assert not [at for at, text in seen[door].items() if not any(w in text for w in (TITLE, TEXT, REPLY))]
    return talk


def now_and_later(reader, talk):
    """What is seen at once, and when the workers have followed."""
    yield Seen.by(reader, talk)
    work()
    yield Seen.by(reader, talk)


def test_a_community_that_goes_private_lets_a_reader_in_and_bans_them(talk, reader, writer, moderator):
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    assert stored(talk.article) is None
    for seen in now_and_later(reader, talk):
        for words in (TITLE, TEXT, REPLY):
            assert seen.addresses_with(words) == {"archive": ["export_archive"]}
        assert '"subreddit_type":"public"' not in seen["archive"]["export_archive"]
    assert Seen.by(writer, talk, download).doors_with(REPLY), "shut out too, but their own words are theirs"

    moderator.api("PUT", "communities/tea/members/stranger")
    seen = Seen.by(reader, talk)
    assert seen.doors_with(TEXT) == seen.doors_with(REPLY) == DOORS - {"feeds"}

    moderator.api("PUT", "communities/tea/bans/stranger")
    seen = Seen.by(reader, talk)
    assert [seen.doors_with(words) for words in (TITLE, TEXT, REPLY)] == [{"archive"}] * 3


def test_a_block(talk, reader):
    reader.api("PUT", f"users/{NAME}/block")
    seen = Seen.by(reader, talk)
    # A feed is a visitor's, whoever asks for it.
    assert seen.doors_with(REPLY) == seen.doors_with(TEXT) == {"feeds", "archive"}
    assert talk.comment_id not in seen["reddit_api"]["/r/tea/comments"], "not even as a placeholder"

    reader.api("DELETE", f"users/{NAME}/block")
    seen = Seen.by(reader, talk)
    assert seen.doors_with(TEXT) == seen.doors_with(REPLY) == DOORS


def test_a_ban_keeps_what_was_written_and_lets_nothing_more_in(talk, reader, writer, moderator):
    bot, answer = bot_of(writer), {"thing_id": talk.post_id, "api_type": "json"}
    assert bot.post("/api/comment", answer | {"text": "Still allowed"}).json()["json"]["errors"] == []
    moderator.api("PUT", f"communities/tea/bans/{NAME}")
    more = "A kettle of puerh, u/stranger"
    writer.api("POST", "communities/tea/posts", {"title": more}, expect=403)
    writer.comment(talk.post_id, more, expect=403)
    writer.api("PUT", f"comments/{talk.comment_id}", {"body": more}, expect=403)
    assert writer.post(f"/things/{talk.comment_id}/edit/", {"body": more}).status_code == 403
    assert "You are banned" in bot.post("/api/comment", answer | {"text": more}).text
    rewrite(writer, talk.article["draftId"], more)
    publish(writer, talk.article["draftId"], 403)
    work()
    seen = Seen.by(reader, talk)
    assert (seen.doors_with(TEXT), seen.doors_with(REPLY), seen.doors_with("puerh")) == (DOORS, DOORS, set())


def test_held_content(talk, reader, writer, moderator):
    moderator.api("PUT", "communities/tea/automod", HOLD)
    new = writer.comment(talk.post_id, "A kettle of mint and puerh, u/stranger")["commentId"]
    writer.api("PUT", f"comments/{talk.comment_id}", {"body": f"A kettle and a {REPLY} of mint"})
    rewrite(writer, talk.article["draftId"], f"A kettle of mint, u/stranger.\n\nThen {TEXT}.")
    assert publish(writer, talk.article["draftId"])["status"] == "held"
    assert stored(talk.article) is None
    for seen in now_and_later(reader, talk):
        assert [seen.addresses_with(words) for words in (TITLE, TEXT, REPLY, "puerh")] == [{}] * 4
    assert Seen.by(writer, talk, download).doors_with("puerh")

    for thing_id in (talk.post_id, talk.comment_id, new):
        moderator.api("PUT", f"approvals/{thing_id}")
    work()
    seen = Seen.by(reader, talk)
    assert [seen.doors_with(words) for words in (TEXT, REPLY, "puerh")] == [DOORS] * 3


def test_a_deleted_account_leaves_its_words_without_its_name(talk, reader, writer):
    writer.api("DELETE", "me", {"password": PASSWORD})
    for seen in now_and_later(reader, talk):
        assert [seen.addresses_with(words) for words in (NAME, "deleted:")] == [{}] * 2
        assert seen.doors_with(TEXT) == seen.doors_with(REPLY) == DOORS
    assert (TEXT in stored(talk.article), NAME in stored(talk.article)) == (True, False)


def test_a_deleted_account_that_erases_its_writing(talk, reader, writer):
    writer.api("DELETE", "me", {"password": PASSWORD, "eraseWriting": True})
    work()
    seen = Seen.by(reader, talk)
    assert [seen.addresses_with(words) for words in (TITLE, TEXT, REPLY, NAME)] == [{}] * 4
    assert stored(talk.article) is None


def test_the_paywall(talk, reader, writer, staff, settings):
    settings.FREE_ARTICLES, talk.also_at = 0, [f"articles/{talk.post_id}/rest"]
    reader.submit("coffee", crosspostOf=talk.post_id)
    work()
    Seen.by(reader, talk)
    rewrite(writer, talk.article["draftId"], f"A kettle of puerh, u/stranger.\n\n<!--more-->\n\nThen {TEXT}.")
    publish(writer, talk.article["draftId"], metered=True)
    assert TEXT not in stored(talk.article)
    for seen in now_and_later(reader, talk):
        assert (seen.doors_with("puerh"), seen.addresses_with(TEXT)) == (DOORS, {})
    assert Seen.by(writer, talk, download).doors_with(TEXT)

    staff.api("PUT", "users/stranger/membership")
    assert Seen.by(reader, talk).addresses_with(TEXT) == {"v1": [f"/v1/articles/{talk.post_id}/rest"]}


def test_imported_content(talk, reader, staff, load):
    """It joins a discussion that was begun here, which is why a local reply has shown every door to work."""
    there = {"subreddit": "tea", "author": "Ada", "created_utc": int(time.time())}
    question = reader.read(f"comments/{talk.comment_id}")["parentId"]
    rows = [
        post(title="An old kettle", selftext="A kettle of sencha, u/stranger", **there),
        comment("c1", question, link_id=talk.post_id, body="A kettle of puerh, u/stranger", **there),
    ]
    load(rows, flags=["--merge"])
    talk.comment_id = "t1_c1"
    work()
    seen = Seen.by(reader, talk)
    assert seen.doors_with("puerh") == seen.doors_with("sencha") == DOORS - {"inbox", "live"}

    load([rows[1] | {"body": "[removed]"}], flags=["--merge"])
    seen = Seen.by(reader, talk)
    assert (seen.addresses_with("puerh"), seen.doors_with("sencha")) == ({}, DOORS - {"inbox", "live"})

    staff.api("DELETE", "imported-authors/Ada")
    assert Seen.by(reader, talk).addresses_with("Ada") == {}
    work()
    assert Seen.by(reader, talk).addresses_with("sencha") == {}
