"""Who has the last word: a moderator over a rule, and a rule over an author."""

import pytest

from moderation import cases
from moderation.cases import Finding
from moderation.models import Case, Decision, Source
from tests.automod.traces import queued, report, row

COMMAND = "body: '!remove'\nparent_submission: {action: remove}"


def status(caller, post_id):
    return caller.read(f"posts/{post_id}")["status"]


def test_a_report_does_not_repeat_what_a_moderator_has_undone(rules, author, moderator):
    rules("{title: news, set_sticky: true, set_locked: true}\n---\n{reports: 2, set_nsfw: true}")
    post = author.submit(title="news")
    assert (row(post).pin_slot, row(post).locked) == (1, True)
    for mark in ("pins", "locks"):
        moderator.api("DELETE", f"{mark}/{post['postId']}")
    for _ in range(2):
        report(post["postId"])
    assert (row(post).pin_slot, row(post).locked, row(post).nsfw) == (None, False, True)
    moderator.api("PATCH", f"posts/{post['postId']}", {"nsfw": False})
    report(post["postId"])
    assert not row(post).nsfw


def test_only_a_moderators_new_command_overrules_an_approval(post_id, rules, author, stranger, moderator):
    rules(COMMAND)
    command = moderator.comment(post_id, "!remove")["commentId"]
    assert status(author, post_id) == "removed"
    moderator.api("PUT", f"approvals/{post_id}")
    report(command)
    stranger.comment(post_id, "!remove")
    assert status(author, post_id) == "visible"
    moderator.comment(post_id, "!remove")
    assert status(author, post_id) == "removed"


def test_a_command_leaves_a_spam_decision_alone(post_id, rules, moderator):
    comment = moderator.comment(post_id)["commentId"]
    moderator.api("PUT", f"removals/{post_id}", {"spam": True})
    rules(COMMAND)
    moderator.api("PUT", f"comments/{comment}", {"body": "!remove"})
    assert list(Case.objects.values_list("decision", "is_automatic")) == [(Decision.SPAM, False)]


def test_a_rules_approval_keeps_a_persons_in_force(rules, author, moderator):
    rules("{body: mint, action: filter}\n---\n{reports: 1, action: approve}")
    post_id = author.submit(body="mint")["postId"]
    moderator.api("PUT", f"approvals/{post_id}")
    for _ in range(3):
        report(post_id)
        assert (status(author, post_id), queued()) == ("visible", [])


def test_a_rules_approval_answers_only_reports_and_screens(rules, author, moderator, spam_filter):
    rules("{body: casino, action: report, action_reason: Look}\n---\n{author: author, action: approve}")
    post = author.submit(body="casino")
    cases.flag(row(post), Finding(Source.BRIGADE, "Votes"))
    rules("{reports: 1, action: approve}")
    report(post["postId"])
    assert (post["status"], queued()) == ("visible", [("automod", "Look"), ("brigade", "Votes")])
    assert len(moderator.read("queue")["items"]) == 1


def test_rules_see_the_marks_of_an_edit_and_have_the_last_word(post_id, rules, author, moderator):
    sale = moderator.api("POST", "communities/tea/flair", {"text": "Sale"})["flairId"]
    rules("{body: gore, set_nsfw: true}\n---\n{flair_text: Sale, action: remove}")
    author.api("PATCH", f"posts/{post_id}", {"nsfw": True})
    assert author.api("PATCH", f"posts/{post_id}", {"body": "gore", "nsfw": False})["nsfw"]
    assert author.api("PATCH", f"posts/{post_id}", {"body": "Cups", "flairId": sale})["status"] == "removed"


@pytest.mark.parametrize("is_marked", [True, False])
def test_a_crosspost_keeps_the_mark_of_its_original(rules, author, is_marked):
    author.api("POST", "communities", {"name": "coffee"})
    original = author.submit("coffee", nsfw=is_marked)["postId"]
    rules("type: submission\nset_nsfw: false")
    assert author.submit(crosspostOf=original, body="", nsfw=True)["nsfw"] == is_marked
