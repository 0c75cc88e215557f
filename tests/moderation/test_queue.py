import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation.models import Case, Flag
from tests.doors import Caller, field_errors, in_threads, work, wrong_counters
from tests.factories import PostFactory
from tests.moderation.steps import letters, logged, queued, report


def test_five_reports_are_one_entry_with_the_text_its_context_and_its_author(
    rules, post_id, author, moderator, stranger
):
    parent = stranger.comment(post_id, "The <parent>")["commentId"]
    comment = author.comment(post_id, "You <fool>", parent)["commentId"]
    moderator.api("PUT", f"removals/{author.comment(post_id)['commentId']}")
    moderator.api("POST", "communities/tea/people/author/notes", {"text": "Warned <once>"})
    for said in (
        {"rule": 1},
        {"rule": " be  KIND "},
        {"reason": "Be kind"},
        {"rule": "2"},
        {"reason": "<b>Odd"},
    ):
        report(comment, **said)

    [entry] = moderator.read("communities/tea/queue")["items"]
    assert (entry["type"], entry["commentId"], entry["body"]) == ("comment", comment, "You <fool>")
    assert (entry["postTitle"], entry["parentComment"]["body"]) == ("Oolong at 90 degrees", "The <parent>")
    assert [tuple(one.values()) for one in entry["reports"]] == [
        ("Be kind", None, 3),
        ("No <ads>", None, 1),
        (None, "<b>Odd", 1),
    ]
    history = entry["authorHistory"]
    assert (history["written"], history["removed"], history["latestNote"]) == (3, 1, "Warned <once>")
    page = moderator.page("/mod/queue/")
    for text in (
        "You &lt;fool&gt;",
        "The &lt;parent&gt;",
        "&lt;b&gt;Odd",
        "Warned &lt;once&gt;",
        "3 reports",
        "u/author",
    ):
        assert text in page
    assert not any(flag.reporter.username in page for flag in Flag.objects.all())

    moderator.api("PUT", f"removals/{comment}")
    assert queued(moderator) == []


def test_a_person_reports_an_item_once_and_an_approval_holds_until_someone_else_does(
    post_id, stranger, moderator
):
    for reason in ("First", "Second"):
        stranger.api("POST", f"reports/{post_id}", {"reason": reason}, expect=201)
    assert moderator.read("queue")["items"][0]["reports"] == [{"rule": None, "reason": "First", "count": 1}]
    for _ in range(2):
        moderator.api("PUT", f"approvals/{post_id}")
    stranger.api("POST", f"reports/{post_id}", {"reason": "Third"})
    assert (queued(moderator), logged(moderator)) == ([], [("approve", "")])
    report(post_id)
    assert moderator.read("queue")["items"][0]["reportCount"] == 1


def test_a_report_needs_a_rule_or_a_reason_and_something_visible(
    rules, post_id, stranger, visitor, moderator
):
    route = f"reports/{post_id}"
    visitor.api("POST", route, {"reason": "x"}, expect=401)
    for said, field in (
        ({"reason": " "}, "reason"),
        ({"rule": 3}, "rule"),
        ({"reason": "x" * 501}, "reason"),
    ):
        assert list(stranger.api("POST", route, said, expect=400)["errors"]) == [field]
    form = f"/things/{post_id}/report/"
    assert form in stranger.page(f"/things/{post_id}/", follow=True)
    assert "No &lt;ads&gt;" in stranger.page(form)
    assert field_errors(stranger.post(form, {"rule": ""})) == {
        "reason": "Choose a rule, or say what is wrong."
    }
    assert "will look at it" in stranger.post(form, {"rule": "No <ads>"}, follow=True).text
    assert moderator.read("queue")["items"][0]["reports"][0]["rule"] == "No <ads>"
    moderator.api("PUT", f"removals/{post_id}")
    Caller.new().api("POST", route, {"reason": "x"}, expect=403)


def test_one_queue_spans_communities_by_reports_and_reach_and_pages_through_ties(tea, moderator):
    moderator.api("POST", "communities", {"name": "coffee"})
    quiet = [str(PostFactory(community=tea).thing_id) for _ in range(5)]
    popular, other = str(PostFactory(community=tea, ups=900).thing_id), moderator.submit("coffee")["postId"]
    for thing_id in (*quiet, popular, PostFactory().thing_id):
        report(thing_id)
    report(other, times=4)
    found, after = [], None
    for _ in range(4):
        page = moderator.read("queue", limit=2, after=after)
        found, after = found + [item["thingId"] for item in page["items"]], page["after"]
    assert (found, after) == ([other, popular, *quiet], None)
    assert queued(moderator, "communities/coffee/queue") == [other]
    assert (len(queued(moderator, only="reported")), queued(moderator, only="held")) == (7, [])


def test_deleting_an_item_takes_it_and_its_reports_away(post_id, author, moderator):
    report(post_id, reason="It says: Too hot?")
    author.api("DELETE", f"posts/{post_id}")
    assert (queued(moderator), Flag.objects.count()) == ([], 0)


def test_one_click_removes_for_the_most_cited_rule_and_restoring_takes_the_letter_back(
    rules, post_id, author, moderator
):
    report(post_id, rule=2)
    assert 'name="rule" value="No &lt;ads&gt;"><span>Remove<small' in moderator.page("/mod/r/tea/queue/")
    click = {"thing": post_id, "rule": "No <ads>"}
    answer = moderator.post("/mod/queue/", click, headers={"X-Fragment": "1"}).text
    assert 'data-left="0"' in answer
    assert letters(author) == [("Your post in r/tea was removed", "No <ads>")]
    assert "No &lt;ads&gt;" in author.page("/inbox/")
    moderator.post(
        "/mod/queue/", {"thing": post_id, "action": "approve", "undo": ""}, headers={"X-Fragment": "1"}
    )
    assert (author.read(f"posts/{post_id}")["status"], letters(author)) == ("visible", [])


@pytest.mark.parametrize(
    ("action", "status", "told"),
    [("approve", "visible", 0), ("remove", "removed", 2), ("spam", "removed", 0)],
)
def test_bulk_actions_do_what_they_may_and_say_what_they_may_not(
    post_id, author, moderator, action, status, told
):
    comment, theirs = author.comment(post_id)["commentId"], str(PostFactory().thing_id)
    for thing_id in (post_id, comment, theirs):
        report(thing_id)
    chosen = {"action": action, "thing": [post_id, theirs], "reason": "Enough"}
    page = moderator.post("/mod/queue/", chosen, follow=True).text
    assert "1 item" in page
    assert "Only this community" in page
    outcome = moderator.api("POST", "queue", {"action": action, "thingIds": [theirs, comment, post_id]})
    assert (outcome["changed"], [one["thingId"] for one in outcome["refused"]]) == (1, [theirs])
    paths = (f"posts/{post_id}", f"comments/{comment}", f"posts/{theirs}")
    assert [author.read(path)["status"] for path in paths] == [status, status, "visible"]
    assert (queued(moderator), len(letters(author))) == ([], told)
    work()
    assert wrong_counters() == []


def test_a_stale_entry_does_not_overturn_a_colleagues_decision(post_id, enlist, author, moderator, stranger):
    report(post_id)
    enlist(stranger).api("PUT", f"removals/{post_id}", {"spam": True})
    for action in ("approve", "remove"):
        click = {"thing": post_id, "action": action}
        assert (
            "as spam · u/stranger" in moderator.post("/mod/queue/", click, headers={"X-Fragment": "1"}).text
        )
        assert "already been decided by u/stranger" in moderator.post("/mod/queue/", click, follow=True).text
    assert (author.read(f"posts/{post_id}")["status"], letters(author)) == ("removed", [])


def test_removing_again_can_give_a_reason_and_never_wipes_one(post_id, author, moderator):
    for reason in ("", "Off topic", ""):
        moderator.api("PUT", f"removals/{post_id}", {"reason": reason})
    Case.objects.all().delete()  # as for what was removed before there were cases
    moderator.api("PUT", f"removals/{post_id}")
    assert author.read(f"posts/{post_id}")["removalReason"] == "Off topic"
    assert ([body for _, body in letters(author)], len(logged(moderator))) == (["Off topic"], 2)


def test_staff_see_what_an_author_whom_they_block_wrote(post_id, staff):
    report(post_id)
    staff.api("PUT", "users/author/block")
    assert staff.read("queue")["items"][0]["body"] == "Too hot?"


def test_the_queue_costs_the_same_however_long_it_is(post_id, author, moderator):
    counts = []
    for more in (1, 8):
        for _ in range(more):
            writer = Caller.new()
            report(writer.comment(post_id, parent=author.comment(post_id)["commentId"])["commentId"])
            report(writer.submit()["postId"])
        moderator.page("/mod/queue/")
        with CaptureQueriesContext(connection) as queries:
            moderator.page("/mod/queue/")
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.django_db(transaction=True)
def test_racing_reports_and_decisions_agree(post_id, moderator):
    callers = [Caller.new() for _ in range(4)]
    in_threads(
        lambda caller: caller.api("POST", f"reports/{post_id}", {"reason": "x"}),
        [Caller(c.user) for c in callers * 2],
    )
    assert moderator.read("queue")["items"][0]["reportCount"] == 4
    in_threads(
        lambda caller: caller.api("PUT", f"removals/{post_id}"), [Caller(moderator.user) for _ in range(4)]
    )
    assert (queued(moderator), logged(moderator)) == ([], [("remove_post", "")])


def test_the_next_page_is_not_empty_while_cases_wait_that_have_grown_more_urgent(post_id, author, moderator):
    first, second = (author.comment(post_id, text)["commentId"] for text in ("One", "The last to wait"))
    report(first, reason="Rude")
    report(second, reason="Rude")
    work()
    after = moderator.read("queue", limit=1)["after"]
    moderator.api("PUT", f"approvals/{first}")
    author.comment(post_id)
    work()
    assert "The last to wait" in moderator.page(f"/mod/queue/?only=reported&after={after}", follow=True)
