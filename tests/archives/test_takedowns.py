"""Text that was deleted or removed, there or here, is not published again."""

import io

import pytest
from django.core.management import call_command

from comments.models import Comment
from core.postgres import sql
from posts.models import Post
from tests.archives.steps import TIME, comment, figures, outline, post
from tests.doors import work
from tests.search.steps import found

pytestmark = pytest.mark.django_db


def test_what_was_taken_down_is_not_republished(load, staff):
    load(
        [
            post(),
            post(id="p2", title="Regret", removed_by_category="moderator"),
            comment("c1", author="[deleted]", body="[deleted]"),
            comment("c2", "t1_c1", author="[deleted]"),
            comment("c3", body="[removed]"),
            comment("c4", body="Regret", _meta={"was_deleted_later": True}),
            comment("c5", body="[deleted]"),
            comment("c5", body="Regret", retrieved_on=TIME * 2),
            post(id="p3", title="[ Removed by Reddit ]", selftext="Regret"),
        ]
    )
    assert outline() == [("t1_c1", 0, None), ("t1_c2", 1, "Comment c2")]
    assert "Regret" not in str([*Post.objects.values(), *Comment.objects.values()])
    assert (staff.read("posts/t3_p2")["status"], staff.read("posts/t3_p1")["commentCount"]) == ("removed", 1)
    staff.api("DELETE", "removals/t1_c3", expect=403)


@pytest.mark.parametrize(
    ("marks", "status"),
    [
        ({"body": "[deleted]", "selftext": "[deleted]", "author": "[deleted]"}, "deleted"),
        ({"_meta": {"was_deleted_later": True, "removal_type": "moderator"}}, "removed"),
    ],
)
def test_a_deleted_copy_in_a_later_import_takes_the_text_away(load, visitor, staff, marks, status):
    poll = {"options": [{"text": "Regret"}, {"text": "No"}]}
    whole = [post(title="Regret", poll_data=poll, stickied=True), comment("c1", body="Regret")]
    load([*whole, comment("c2", "t1_c1")])
    work()
    assert (found(visitor, "regret"), "Regret" in visitor.page("/r/kites/comments/p1/")) == (["t3_p1"], True)
    gone = [row | marks for row in whole]
    assert "Taken down since an earlier import: 2" in load(gone)
    assert "Regret" not in visitor.page("/r/kites/comments/p1/") + staff.page("/r/kites/comments/p1/")
    assert figures(load(whole))["Already here"] == figures(load(gone))["Already here"] == 2
    work()
    assert [visitor.read("posts/t3_p1")[key] for key in ("status", "commentCount")] == [status, 1]
    assert outline() == [("t1_c1", 0, None), ("t1_c2", 1, "Comment c2")]
    tables = ("posts_post", "posts_polloption", "comments_comment", "search_postentry", "search_commententry")
    assert "regret" not in str([sql.rows(f"SELECT * FROM {table}") for table in tables]).lower()


def test_what_was_removed_here_is_not_restored(load, staff):
    load(rows := [post(), comment("c1"), comment("c2", "t1_c1")])
    staff.api("PUT", "removals/t1_c1")
    load(rows)
    assert outline()[0] == ("t1_c1", 0, None)


def test_reddits_own_notice_takes_the_text_down(load, visitor):
    notice = "[ Removed by Reddit on account of violating the [content policy](/help/contentpolicy). ]"
    load([post(), comment("c1", body="Regret")])
    load([comment("c1", body=notice), post(id="p2", title="Regret", selftext=notice)])
    assert (outline(), visitor.read("posts/t3_p2")["title"]) == ([], None)


def test_a_later_removal_closes_the_comments_reports(load, stranger, staff):
    load([post(), comment("c1", body="Regret")])
    stranger.api("POST", "reports/t1_c1", {"reason": "It says Regret"})
    load([comment("c1", body="[removed]")])
    assert (staff.read("queue")["items"], staff.read("comments/t1_c1")["status"]) == ([], "removed")


def test_the_comments_of_a_private_post_are_refused_with_it(load, visitor):
    load([post(id="p0")])
    assert figures(load([post(id="p0"), post(subreddit_type="private"), comment("c1")]))["Skipped"] == 2
    visitor.read("comments/t1_c1", expect=404)


def test_what_reddits_automoderator_quoted_is_not_found(load, visitor):
    load(
        [
            post(),
            comment("c1", author="AutoModerator", body="You wrote zeppelin"),
            comment("c2", body="zeppelin"),
        ]
    )
    assert found(visitor, "zeppelin", type="comments") == ["t1_c2"]
    call_command("reindex", stdout=io.StringIO(), stderr=io.StringIO())
    assert found(visitor, "zeppelin", type="comments") == ["t1_c2"]
