"""Where two rules meet a third feature."""

import json

import pytest
from django.db import connection

from tests.archives.steps import comment, post
from tests.articles.steps import SECRET, write
from tests.crossings.readings import archive
from tests.doors import Caller, work
from tests.factories import PASSWORD, image_file
from tests.test_notice_mail import deliver, pass_ten_minutes


def tables_with(words):
    with connection.cursor() as cursor:
        holds = "SELECT '{0}' FROM {0} AS row WHERE row::text ILIKE %(words)s"
        cursor.execute(
            " UNION ".join(map(holds.format, connection.introspection.table_names())), {"words": f"%{words}%"}
        )
        return {table for (table,) in cursor}


@pytest.mark.parametrize(("fate", "status"), [("banned", 403), ("suspended", 403), ("shut out", 404)])
def test_alt_text_is_no_way_to_write_where_one_may_not(tea, writer, moderator, staff, fate, status):
    posted, spare = (writer.upload(image_file()).json()["mediaId"] for _ in range(2))
    post_id = writer.submit(mediaId=posted)["postId"]
    writer.api("PATCH", f"media/{posted}", {"alt": "A kettle"})
    caller, *call = {
        "banned": (moderator, "PUT", "communities/tea/bans/Penelope"),
        "suspended": (staff, "PUT", "users/Penelope/suspension"),
        "shut out": (moderator, "PATCH", "communities/tea", {"access": "private"}),
    }[fate]
    caller.api(*call)
    writer.api("PATCH", f"media/{posted}", {"alt": "An insult"}, expect=status)
    assert moderator.read(f"posts/{post_id}")["media"][0]["alt"] == "A kettle"
    writer.api("PATCH", f"media/{spare}", {"alt": "Seen by nobody else"})


def test_a_suspended_person_cannot_write_on_their_profile_but_can_clear_it(writer, staff, visitor):
    writer.api("PATCH", "me", {"about": "Fond of tea"})
    staff.api("PUT", "users/Penelope/suspension")
    assert "suspended" in writer.api("PATCH", "me", {"about": "An insult"}, expect=403)["detail"]
    assert writer.api("PATCH", "me", {"about": "Fond of tea", "theme": "dark"})["theme"] == "dark"
    assert "Fond of tea" in visitor.page("/u/Penelope/")
    writer.api("PATCH", "me", {"about": ""})
    assert "Fond of tea" not in visitor.page("/u/Penelope/")


@pytest.mark.parametrize("fate", ["unchanged", "held", "private", "blocked", "erased"])
def test_a_notice_that_waits_to_be_mailed_follows_its_reply(mailbox, tea, writer, moderator, fate):
    reader = Caller.new(username="reader", email="reader@example.org", email_confirmed=True)
    reader.api("PUT", "me/notices", {"email": ["reply"]})
    moderator.api("PUT", "communities/tea/automod", {"config": "body: mint\naction: filter"})
    moderator.comment(post_id := reader.submit()["postId"], "The first is mailed at once")
    work()
    reply = writer.comment(post_id, "A gaiwan")["commentId"]
    deliver()
    caller, *call = {
        "unchanged": (reader, "GET", "me"),
        "held": (writer, "PUT", f"comments/{reply}", {"body": "A gaiwan of mint"}),
        "private": (moderator, "PATCH", "communities/tea", {"access": "private"}),
        "blocked": (reader, "PUT", "users/Penelope/block"),
        "erased": (writer, "DELETE", "me", {"password": PASSWORD, "eraseWriting": True}),
    }[fate]
    caller.api(*call)
    deliver()
    pass_ten_minutes()
    quoted = ["gaiwan" in mail.get_content() for mail in mailbox.messages]
    assert quoted == ([False, True] if fate == "unchanged" else [False])


def test_a_held_article_is_in_neither_a_public_log_nor_a_moderators_own_feed(tea, writer, moderator, visitor):
    rule = "title: kettles\naction: filter\naction_reason: '{{title}}'"
    moderator.api("PUT", "communities/tea/automod", {"config": rule})
    moderator.api("PATCH", "communities/tea", {"publicLog": True})
    moderator.api("PUT", "users/Penelope/follow")
    article = write(writer, community="tea")
    work()
    for log in ("/r/tea/about/log/", "/v1/communities/tea/log"):
        assert ["On kettles" in caller.page(log) for caller in (moderator, visitor)] == [True, False]
    assert moderator.read("following")["articles"] == []
    moderator.api("PUT", f"approvals/{article['articleId']}")
    assert len(moderator.read("following")["articles"]) == 1


def test_a_follower_who_leaves_is_no_longer_counted(reader, visitor):
    assert visitor.read("users/Penelope/follow")["followers"] == 1
    reader.api("DELETE", "me", {"password": PASSWORD})
    assert visitor.read("users/Penelope/follow")["followers"] == 0


def test_the_rules_of_a_crossposts_community_read_only_the_opening_of_a_metered_article(tea, writer, reader):
    article = write(writer, community="tea", metered=True)
    rules = (
        f"body: {SECRET}\naction: filter\n---\nbody (regex): '(?s).+'\ncomment: '{{{{match}}}} {{{{body}}}}'"
    )
    reader.api("PUT", "communities/coffee/automod", {"config": rules})
    crosspost = Caller.new().submit("coffee", crosspostOf=article["articleId"])
    [quote] = reader.read(f"posts/{crosspost['postId']}/comments")["tree"]
    assert (crosspost["status"], "kettle" in quote["body"], SECRET in quote["body"]) == (
        "visible",
        True,
        False,
    )


def test_an_erased_account_leaves_its_name_and_its_words_in_no_table(
    reader, writer, moderator, staff, post_id
):
    words = "lapsang"
    writer.api("PATCH", "me", {"about": words})
    writer.api("POST", "communities", {"name": "cups"})
    writer.api("PUT", "communities/cups/invitations/stranger")
    writer.api("PUT", "communities/cups/bans/author")
    writer.api("PUT", "communities/cups/wiki/pages/index", {"body": "The community's to keep"})
    writer.api("POST", "apps", {"name": words, "kind": "script"})
    writer.api("POST", "tokens", {"username": "Penelope", "password": PASSWORD, "name": words})
    writer.api("POST", "communities/tea/modmail", {"subject": words, "body": words})
    writer.write_to("stranger", words, headers={"Idempotency-Key": "k"})
    writer.api("PATCH", f"media/{writer.upload(image_file()).json()['mediaId']}", {"alt": words})
    article = write(writer, f"{words} u/stranger", words)  # in their profile community
    writer.api("DELETE", f"posts/{write(writer, words, words, community='tea')['articleId']}")
    reader.comment(article["articleId"])
    writer.api("PUT", f"removals/{reader.comment(article['articleId'])['commentId']}", {"reason": "Rude"})
    reader.submit("coffee", title=words, crosspostOf=article["articleId"])
    removed = writer.submit(title=words, poll={"options": [words, "No"]})["postId"]
    reader.api("POST", f"reports/{writer.comment(post_id, words)['commentId']}", {"reason": "Odd"})
    moderator.api("PUT", f"removals/{removed}")
    moderator.api("POST", "communities/tea/people/Penelope/notes", {"text": "Penelope is odd"})
    moderator.api("PUT", "communities/tea/bans/Penelope")
    staff.api("PUT", "users/Penelope/membership")
    staff.api("POST", "users/Penelope/coins", {"coins": 5})
    work()
    assert tables_with("Penelope") >= {"accounts_user", "communities_community", "inbox_letter"}
    assert tables_with(words) >= {"posts_post", "comments_comment", "inbox_message", "search_postentry"}

    writer.api("DELETE", "me", {"password": PASSWORD, "eraseWriting": True})
    work()
    work()
    assert (tables_with("Penelope"), tables_with(words)) == (set(), set())


def test_importing_an_earlier_export_brings_back_nothing_of_an_erased_account(post_id, writer, load):
    writer.comment(writer.submit(title="samovar")["postId"], "samovar")
    rows = [json.loads(line) for line in archive(None, None)["export_archive"].splitlines()]
    assert [row["author"] for row in rows] == ["author", "Penelope", "Penelope"]
    writer.api("DELETE", "me", {"password": PASSWORD, "eraseWriting": True})
    work()
    load(rows, flags=["--merge"])
    assert (tables_with("Penelope"), tables_with("samovar")) == (set(), set())


def test_history_that_was_handed_over_calls_nobody_who_has_since_taken_a_name(load, writer, staff, stranger):
    load([post(selftext="Ask u/stranger"), comment("c1", author="Ada", body="Or u/stranger")])
    writer.api("POST", "me/claims", {"code": staff.api("POST", "imported-authors/Ada/link")["code"]})
    staff.api("PATCH", "posts/t3_p1", {"spoiler": True})
    for method in ("PUT", "DELETE"):
        staff.api(method, "removals/t1_c1")
    work()
    assert stranger.notices() == []
    writer.api("PUT", "comments/t1_c1", {"body": "Now u/stranger is here"})
    work()
    assert stranger.notices() == [("mention", "Penelope", "Now u/stranger is here")]
