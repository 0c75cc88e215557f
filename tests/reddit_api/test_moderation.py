"""The queues, acts on one item, and the log."""

import pytest
from prawcore import Forbidden, NotFound

from tests.doors import Caller, work
from tests.reddit_api.steps import fresh, names, news, refused


def logged(mod, /, **filters):
    return [entry.action for entry in mod.subreddit("tea").mod.log(**filters)][::-1]


def test_the_queues(mod, reader, writer, moderator, author, post_id):
    moderator.api(
        "PUT", "communities/tea/automod", {"config": "body: cheap\naction: filter\naction_reason: Ad"}
    )
    held, edited = (author.comment(post_id, body)["commentId"] for body in ("cheap", "fine"))
    writer.comment(edited[3:]).edit("finer")
    removed = author.submit()["postId"]
    mod.submission(removed[3:]).mod.remove(spam=True)
    for reporter in (reader, mod):
        reporter.submission(post_id[3:]).report("Rude")
    Caller.new().api("POST", f"reports/{post_id}", {"reason": "Rude"})

    for queues in (mod.subreddit("tea").mod, mod.subreddit("mod").mod):
        assert names(queues.modqueue(request_limit=1)) == [post_id, held]
        assert (names(queues.modqueue(only="comments")), names(queues.reports(only="submissions"))) == (
            [held],
            [post_id],
        )
        assert (names(queues.spam()), names(queues.edited()), names(queues.unmoderated())) == (
            [removed, held],
            [edited],
            [post_id],
        )
    post, comment = queues.modqueue()
    assert (post.num_reports, post.user_reports, post.mod_reports) == (
        3,
        [["Rude", 2]],
        [["Rude", "moderator"]],
    )
    assert (comment.banned_by, comment.removed, comment.mod_reports) == (
        "AutoModerator",
        False,
        [["Ad", "AutoModerator"]],
    )
    spam = fresh(mod, removed)
    assert (spam.spam, spam.removed, spam.banned_by, spam.removed_by_category) == (
        True,
        False,
        "moderator",
        "moderator",
    )
    seen = fresh(writer, post_id)
    assert (seen.num_reports, seen.user_reports, seen.mod_reports, seen.can_mod_post) == (None, [], [], False)
    for queue in ("modqueue", "reports", "spam", "edited", "unmoderated", "log"):
        with pytest.raises(Forbidden):
            list(getattr(reader.subreddit("tea").mod, queue)())
        assert list(getattr(reader.subreddit("mod").mod, queue)()) == []

    post.mod.approve(), comment.mod.approve()
    assert (names(queues.modqueue()), names(queues.unmoderated())) == ([], [])
    assert (fresh(mod, held).approved, fresh(mod, held).approved_by, fresh(reader, held).body) == (
        True,
        "moderator",
        "cheap",
    )


def test_a_reporter_who_joins_the_team_later_stays_unnamed(mod, reader, stranger, post_id):
    assert "not who made it" in stranger.page(f"/things/{post_id}/report/")
    reader.submission(post_id[3:]).report("Rude")
    mod.subreddit("tea").moderator.invite("stranger")
    reader.subreddit("tea").mod.accept_invite()
    assert (fresh(mod, post_id).user_reports, fresh(mod, post_id).mod_reports) == ([["Rude", 1]], [])
    assert "this report is yours" in stranger.page(f"/things/{post_id}/report/")


def test_ignored_reports_stay_out_of_the_queue(mod, stranger, post_id):
    post, queue = mod.submission(post_id[3:]), mod.subreddit("tea").mod.modqueue
    stranger.api("POST", f"reports/{post_id}", {"reason": "One"})
    post.mod.ignore_reports()
    Caller.new().api("POST", f"reports/{post_id}", {"reason": "Two"})
    assert (names(queue()), fresh(mod, post).ignore_reports) == ([], True)
    post.mod.unignore_reports()
    Caller.new().api("POST", f"reports/{post_id}", {"reason": "Three"})
    assert [one.user_reports for one in queue()] == [[["Three", 1]]]
    assert logged(mod) == ["ignorereports", "unignorereports"]


@pytest.mark.parametrize(
    ("on", "off", "field", "actions"),
    [
        ("lock", "unlock", "locked", ["lock", "unlock"]),
        ("nsfw", "sfw", "over_18", ["marknsfw", "marknsfw"]),
        ("spoiler", "unspoiler", "spoiler", ["spoiler", "unspoiler"]),
        ("remove", "approve", "removed_by_category", ["removelink", "approvelink"]),
    ],
)
def test_a_switch(mod, reader, post_id, on, off, field, actions):
    with pytest.raises(Forbidden):
        getattr(reader.submission(post_id[3:]).mod, on)()
    for act, expected in ((on, True), (off, False)):
        getattr(mod.submission(post_id[3:]).mod, act)()
        assert bool(getattr(fresh(reader, post_id), field)) == expected
    assert logged(mod) == actions


def test_announcements_and_sorts(mod, reader, author):
    tea = reader.subreddit("tea")
    first, second, third, fourth = (fresh(mod, author.submit()["postId"]) for _ in range(4))
    with pytest.raises(NotFound):
        tea.sticky()
    for post in (first, first, second, third):  # the repeat is a 409, which PRAW passes over
        post.mod.sticky()
    assert [tea.sticky(number=n) for n in (1, 2)] == [first, third]
    fourth.mod.sticky(bottom=False)
    third.mod.sticky(state=False)
    assert [(one, one.stickied) for one in tea.hot(limit=2)] == [(fourth, True), (third, False)]
    second.mod.sticky(), fourth.mod.sticky(state=False), third.mod.sticky()
    assert [tea.sticky(number=n) for n in (1, 2)] == [second, third]
    for sort, shown in (("new", "new"), ("confidence", "confidence"), ("blank", None)):
        first.mod.suggested_sort(sort=sort)
        assert fresh(reader, first).suggested_sort == shown


def test_distinguishing(mod, post_id):
    own = mod.submission(post_id[3:]).reply("Official")
    own.mod.distinguish(sticky=True)
    assert (fresh(mod, own).distinguished, fresh(mod, own).stickied) == ("moderator", True)
    own.mod.undistinguish()
    assert (fresh(mod, own).distinguished, fresh(mod, own).stickied) == (None, False)
    for refusal in (mod.submission(post_id[3:]).mod.distinguish, lambda: own.mod.distinguish(how="admin")):
        with pytest.raises(Forbidden):
            refusal()


def test_a_removal_with_a_reason_a_note_and_a_message(
    mod, writer, reader, moderator, author, visitor, post_id
):
    rules = [{"title": "No ads", "description": "We sell nothing"}]
    moderator.api("PATCH", "communities/tea", {"rules": rules, "publicLog": True})
    [reason] = mod.subreddit("tea").mod.removal_reasons
    assert (reason.title, reason.message) == ("No ads", "We sell nothing")
    post, comment = mod.info(fullnames=[post_id, author.comment(post_id)["commentId"]])
    post.mod.remove(reason_id=reason.id, mod_note="secret note")
    assert [one.body for one in writer.inbox.all()] == ["No ads"]
    assert next(mod.subreddit("tea").mod.log(action="addremovalreason")).details == "secret note"
    assert "secret" not in visitor.page("/r/tea/about/log.json")
    with refused("INVALID_ID"):
        comment.mod.remove(reason_id="nonsense")

    public = post.mod.send_removal_message(message=reason.message)
    assert (public.author, public.distinguished, public.stickied) == ("moderator", "moderator", True)
    assert (
        comment.mod.send_removal_message(message="No", type="public_as_subreddit").author == "AutoModerator"
    )
    assert comment.mod.send_removal_message(message="Why", title="Removed", type="private") is None
    assert (next(writer.inbox.all()).subject, next(writer.inbox.all()).body) == ("Removed", "Why")
    for how in ("public", "private"):
        with pytest.raises(Forbidden):
            reader.submission(post.id).mod.send_removal_message(message="x", type=how)


def test_the_log_is_filtered_paged_and_streamed(mod, author, visitor, moderator, post_id):
    comment = fresh(mod, author.comment(post_id, "Rude words")["commentId"])
    stream = mod.subreddit("tea").mod.stream.log(pause_after=-1)
    comment.mod.remove()
    [entry] = news(stream)
    assert (entry.action, entry.mod, entry.target_author) == ("removecomment", "moderator", "author")
    assert (entry.target_fullname, entry.target_body, entry.target_permalink) == (
        comment.fullname,
        "Rude words",
        comment.permalink,
    )
    mod.subreddit("tea").banned.add("author", duration=2)
    mod.subreddit("tea").mod.update(title="Tea")
    assert [(one.action, one.details) for one in news(stream)] == [
        ("banuser", "2 days"),
        ("editsettings", "title"),
    ]
    assert (
        logged(mod, request_limit=1)
        == logged(mod, mod="nobody,Moderator")
        == ["removecomment", "banuser", "editsettings"]
    )
    assert (logged(mod, action="banuser"), logged(mod, mod="author")) == (["banuser"], [])

    visitor.page("/r/tea/about/log.json", expect=403)
    moderator.api("PATCH", "communities/tea", {"publicLog": True})
    work()
    public = visitor.get("/r/tea/about/log.json?type=removecomment").json()["data"]["children"][0]["data"]
    assert (public["target_author"], public["target_body"]) == ("", None)


def test_a_moderators_report_is_a_command_that_always_arrives(mod, post_id):
    post = mod.submission(post_id[3:])
    post.report("!first")
    post.mod.approve(), post.mod.ignore_reports()
    for command in ("!second", "!third"):
        post.report(command)
        assert [one.mod_reports for one in mod.subreddit("tea").mod.reports()] == [[[command, "moderator"]]]


@pytest.mark.parametrize("how", ["public", "private"])
def test_a_removal_message_replaces_the_notice_that_gave_no_reason(mod, writer, post_id, how):
    post = mod.submission(post_id[3:])
    post.mod.remove()
    post.mod.send_removal_message(message="No adverts", type=how)
    work()
    assert [one.body for one in writer.inbox.all()] == ["No adverts"]


def test_removing_what_its_author_has_just_deleted_is_no_error(mod, author, post_id):
    author.api("DELETE", f"posts/{post_id}")
    mod.submission(post_id[3:]).mod.remove(mod_note="Too late")
    assert logged(mod) == []
