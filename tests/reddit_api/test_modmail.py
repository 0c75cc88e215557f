"""Modmail conversations and mod notes."""

import pytest
from prawcore import Forbidden, NotFound

from tests.reddit_api.steps import fresh, news, refused


def ask(caller, subject="A question"):
    return caller.api("POST", "communities/tea/modmail", {"subject": subject, "body": "*Why?*"})["modmailId"]


def subjects(reddit, **filters):
    return [one.subject for one in reddit.subreddit("tea").modmail.conversations(**filters)]


def test_a_conversation_is_read_answered_and_archived(mod, writer, author):
    ask(author)
    [talk] = mod.subreddit("tea").modmail.conversations(state="new")
    assert (talk.participant, talk.owner, talk.state, talk.is_internal) == ("author", "tea", 0, False)
    assert [(one.author, one.body_markdown) for one in talk.messages] == [("author", "*Why?*")]
    assert talk.reply(body="Between us", internal=True).is_internal
    assert talk.reply(body="Because").body_markdown == "Because"
    assert [one.body for one in writer.inbox.all()] == ["Because"]

    talk = mod.subreddit("tea").modmail(talk.id)
    assert [one.body_markdown for one in talk.messages] == ["*Why?*", "Between us", "Because"]
    assert [one.author.is_op for one in talk.messages] == [True, False, False]
    assert (talk.num_messages, talk.state, talk.user.ban_status["isBanned"]) == (3, 1, False)
    assert (subjects(mod, state="new"), subjects(mod, state="inprogress")) == ([], ["A question"])
    talk.highlight(), talk.archive()
    assert (subjects(mod), subjects(mod, state="archived"), subjects(mod, state="highlighted")) == (
        [],
        *[["A question"]] * 2,
    )
    talk.unhighlight(), talk.unarchive()
    assert (subjects(mod), subjects(mod, state="highlighted")) == (["A question"], [])

    talk.mute(num_days=7)
    assert [(one.name, one.days_left) for one in mod.subreddit("tea").muted()] == [("author", 7)]
    assert mod.subreddit("tea").modmail(talk.id).user.mute_status["isMuted"]
    talk.unmute()
    ask(author)


def test_only_the_team_has_them(mod, writer, author):
    ask(author)
    [talk] = mod.subreddit("all").modmail.conversations()
    own = writer.subreddit("tea").modmail(talk.id)
    for act in (
        lambda: own.messages,
        own.archive,
        own.highlight,
        own.mute,
        own.read,
        lambda: own.reply(body="x"),
    ):
        with pytest.raises(NotFound):
            act()
    with pytest.raises(Forbidden):
        subjects(writer)
    assert [
        *writer.subreddit("all").modmail.conversations(),
        *writer.subreddit("tea").modmail.subreddits(),
    ] == []
    assert mod.subreddit("tea").modmail(talk.id).num_messages == 1


def test_the_team_starts_conversations_and_they_are_sorted_into_folders(mod, writer, author, moderator):
    modmail = mod.subreddit("tea").modmail
    assert modmail.create(subject="Hello", body="Welcome", recipient="author").participant == "author"
    assert modmail.create(subject="Plans", body="Ideas?", recipient=None).is_internal
    with refused("USER_DOESNT_EXIST", "to"):
        modmail.create(subject="Hello", body="Welcome", recipient="nobody")
    moderator.api(
        "PUT", "communities/tea/automod", {"config": "title: x\nmodmail: Look\nmodmail_subject: Found"}
    )
    author.submit(title="x")
    mod.subreddit("tea").banned.add("author")
    found = {
        state: subjects(mod, state=state) for state in ("mod", "notifications", "appeals", "join_requests")
    }
    assert found == {"mod": ["Plans"], "notifications": ["Found"], "appeals": ["Hello"], "join_requests": []}
    next(one for one in writer.inbox.all() if one.subject == "Hello").reply("Thanks")
    assert (subjects(mod, sort="user")[0], subjects(mod, sort="mod")[0]) == ("Hello", "Found")
    assert subjects(mod, sort="unread") == ["Hello", "Found", "Plans"]
    assert [*modmail.subreddits()] == ["tea"]


def test_each_moderator_has_their_own_unread(mod, reader, moderator, author):
    mod.subreddit("tea").moderator.invite("stranger")
    reader.subreddit("tea").mod.accept_invite()
    numbers = [ask(author, subject) for subject in "abcd"]
    modmail = mod.subreddit("tea").modmail
    d, c, b, _a = modmail.conversations()
    d.read(other_conversations=[c])
    assert modmail(b.id, mark_read=True).last_unread is None
    moderator.page(f"/mod/modmail/{numbers[0]}/")
    assert (modmail.unread_count()["new"], reader.subreddit("tea").modmail.unread_count()["new"]) == (0, 4)
    c.unread()
    author.api("POST", f"modmail/{numbers[1]}/messages", {"body": "Well?"})
    assert modmail.unread_count()["new"] == 2
    assert sorted(one.id for one in modmail.bulk_read(state="new")) == sorted([b.id, c.id])
    assert modmail.unread_count()["new"] == 0


def test_a_bot_that_answers_as_it_pages_meets_each_conversation_once(mod, author):
    stream = mod.subreddit("mod").mod.stream.modmail_conversations(pause_after=-1)
    for subject in "abcde":
        ask(author, subject)
    assert [one.subject for one in news(stream)] == [*"abcde"]
    met = []
    for talk in mod.subreddit("tea").modmail.conversations(request_limit=2):
        met.append(talk.subject)
        talk.reply(body="Noted")
    assert met == [*"edcba"]


def test_mod_notes(mod, reader, moderator, post_id):
    notes, post = mod.subreddit("tea").mod.notes, fresh(mod, post_id)
    first = post.mod.create_note(label="SPAM_WATCH", note="Sells <tea>")
    assert (first.user, first.moderator, first.label, first.reddit_id) == (
        "author",
        "moderator",
        "SPAM_WATCH",
        post_id,
    )
    post.mod.remove()
    notes.create(redditor="author", note="Again")
    assert [(one.type, one.note, one.action) for one in notes.redditors("author", request_limit=1)] == [
        ("NOTE", "Again", None),
        ("REMOVAL", None, "removelink"),
        ("NOTE", "Sells <tea>", None),
    ]
    assert [one.type for one in notes.redditors("author", params={"filter": "REMOVAL"})] == ["REMOVAL"]
    assert [one and one.note for one in notes.redditors("author", "stranger", "nobody")] == [
        "Again",
        None,
        None,
    ]
    assert "Watch for spam" in moderator.page("/mod/r/tea/people/author/")
    with refused("INVALID_OPTION", "label"):
        notes.create(redditor="author", note="x", label="NICE")
    theirs = reader.subreddit("tea").mod.notes
    for act in (lambda: [*theirs.redditors("author")], lambda: [*theirs.redditors("author", "moderator")]):
        with pytest.raises(Forbidden):
            act()

    first.delete()
    assert len([*post.mod.author_notes()]) == 2
    notes.delete(redditor="author", delete_all=True)
    assert [*notes.redditors("author")] == []
    assert len([*mod.subreddit("tea").mod.log(action="removelink")]) == 1
