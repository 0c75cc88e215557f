import pytest
from praw.models import Comment, Message
from prawcore import NotFound

from tests.doors import work
from tests.reddit_api.steps import names, news, refused


def test_replies_and_mentions_arrive_as_comments(writer, author, stranger, post_id):
    own = author.comment(post_id)["commentId"]
    to_post, to_comment = (stranger.comment(post_id, "Hello", parent)["commentId"] for parent in (None, own))
    mention = stranger.comment(stranger.submit()["postId"], "Ask u/author")["commentId"]
    work()
    inbox = writer.inbox
    assert [(type(one), one.fullname, one.type, one.subject, one.was_comment) for one in inbox.all()] == [
        (Comment, mention, "username_mention", "username mention", True),
        (Comment, to_comment, "comment_reply", "comment reply", True),
        (Comment, to_post, "post_reply", "post reply", True),
    ]
    kinds = (inbox.submission_replies, inbox.comment_replies, inbox.mentions, inbox.messages)
    assert [names(kind()) for kind in kinds] == [[to_post], [to_comment], [mention], []]
    reply = next(inbox.comment_replies())
    assert (reply.submission.fullname, reply.link_title) == (post_id, "Oolong at 90 degrees")
    assert reply.refresh().parent().fullname == own

    reply.mark_read()
    assert (names(inbox.unread()), writer.user.me().inbox_count) == ([mention, to_post], 2)
    reply.mark_unread()
    assert len(names(inbox.unread(mark_read=True, limit=2))) == 2
    assert names(inbox.unread()) == [to_post]
    inbox.mark_all_read()
    assert author.read("me")["unread"] == 0


def test_a_conversation_has_subjects_and_parents(writer, reader, mod, stranger):
    reader.redditor("Author").message(subject="opt <out>", message="Please")
    [asked] = writer.inbox.unread()
    assert (type(asked), asked.author, asked.dest, asked.subject) == (
        Message,
        "stranger",
        "author",
        "opt <out>",
    )
    assert (asked.body, asked.new, asked.was_comment, asked.parent_id) == ("Please", True, False, None)
    answer = asked.reply("Done")
    assert (answer.subject, answer.parent_id, answer.first_message_name) == (
        "re: opt <out>",
        *names([asked] * 2),
    )
    reader.redditor("author").message(subject="Another thing", message="Hello")
    assert [one.subject for one in writer.inbox.messages()] == ["Another thing", "opt <out>"]
    assert names(writer.inbox.sent()) == [answer.fullname]
    assert [one.body for one in writer.inbox.message(asked.id).replies] == ["Done"]
    assert writer.inbox.message(answer.id).parent.body == "Please"
    assert "<strong>opt &lt;out&gt;</strong>" in stranger.page(
        stranger.read("inbox")["items"][0]["permalink"]
    )
    with pytest.raises(NotFound):
        mod.inbox.message(asked.id)
    with pytest.raises(NotFound):
        mod.post("api/comment", data={"thing_id": asked.fullname, "text": "Not mine"})
    with refused("NO_SUBJECT", "subject"):
        reader.redditor("author").message(subject=" ", message="x")
    with refused("USER_DOESNT_EXIST", "to"):
        reader.redditor("nobody").message(subject="x", message="x")


def test_a_link_fills_in_a_command_for_a_bot(writer, stranger):
    stranger.write_to("author")
    page = stranger.page("/message/compose/?to=author&subject=Remind+me&message=%3Cin%3E+a+day")
    assert 'value="Remind me"' in page
    assert "&lt;in&gt; a day</textarea>" in page
    form = stranger.form_at("/message/compose/") | {
        "to": "author",
        "subject": "Remind me",
        "body": "in a day",
    }
    stranger.post("/message/compose/", form)
    assert next(writer.inbox.unread()).subject == "Remind me"


def test_writing_to_and_from_a_team(writer, mod, moderator):
    with refused("NO_SUBJECT", "subject"):
        writer.subreddit("tea").message(subject="", message="x")
    writer.subreddit("tea").message(subject="A question", message="Why?")
    [sent] = writer.inbox.sent()
    assert (sent.dest, writer.inbox.message(sent.id).body) == (writer.subreddit("tea"), "Why?")
    sent.reply("Well?")
    mod.redditor("author").message(subject="Welcome", message="Hello", from_subreddit="tea")
    [letter] = writer.inbox.unread()
    assert (letter.author, letter.subreddit, letter.distinguished) == (None, "tea", "moderator")
    assert letter.reply("Thanks").body == "Thanks"
    mod.subreddit("tea").message(subject="For the team", message="Look")
    found = [
        (one["subject"], one["username"], one["latest"]["body"]) for one in moderator.read("modmail")["items"]
    ]
    assert found == [
        ("For the team", None, "Look"),
        ("Welcome", "author", "Thanks"),
        ("A question", "author", "Well?"),
    ]


def test_a_letter_is_a_message_and_what_takes_no_answer_is_left_out(
    writer, author, moderator, stranger, post_id
):
    moderator.api("PUT", "communities/tea/bans/author", {"reason": "Rude"})
    [letter] = writer.inbox.messages()
    assert writer.inbox.message(letter.id).body == "This is permanent. The reason: Rude"
    letter.reply("Sorry")
    letter.mark_read()
    assert moderator.read("modmail")["items"][0]["subject"] == "re: You are banned from r/tea"
    stranger.submit(body="For u/author")
    work()
    assert (author.read("me")["unread"], names(writer.inbox.unread())) == (1, [])


def test_the_stream_goes_on_from_what_has_been_read_and_pages_reach_all(writer, stranger, post_id):
    stream, seen = writer.inbox.stream(pause_after=-1), []
    for batch in ("ab", "", "cd"):
        for body in batch:
            stranger.write_to("author", body) if body in "ad" else stranger.comment(post_id, body)
            work()
        seen += (items := news(stream))
        writer.inbox.mark_read(items)
    assert [one.body for one in seen] == [*"abcd"]
    paged = writer.inbox.all(request_limit=1)
    assert names(paged) == names(seen)[::-1]
