import pytest

from communities.services import imported_community
from tests.articles.steps import publish, rewrite, start, stored, write
from tests.moderation.steps import queued

SPAM = " ".join(f"https://pills{number}.example" for number in range(9))


def set_rules(author, config):
    author.api("PUT", "communities/u_author/automod", {"config": f"moderators_exempt: false\n{config}"})


def test_without_a_community_it_goes_to_the_writers_profile(author, stranger, staff, visitor):
    imported_community("u_Author")
    first, second = write(author), write(author)
    assert first["community"] == second["community"] == "u_author.2"
    assert first["url"] in visitor.page("/r/u_author.2/")
    assert "u_author.2" not in visitor.page("/communities/")
    publish(stranger, start(stranger), 403, community="u_author.2")
    comment = stranger.comment(first["articleId"])["commentId"]
    stranger.api("PUT", f"removals/{first['articleId']}", expect=403)
    author.api("PUT", f"removals/{comment}")
    author.api("DELETE", f"removals/{comment}")

    staff.api("PUT", f"removals/{first['articleId']}")
    author.api("PUT", f"removals/{first['articleId']}", {"reason": "Mine now"}, expect=403)
    assert "staff" in author.api("DELETE", f"removals/{first['articleId']}", expect=403)["detail"]
    assert stored(first) is None
    staff.api("DELETE", f"removals/{first['articleId']}")
    assert stored(first)


def test_a_writer_cannot_wave_away_complaints_about_their_own_profile(author, stranger, staff):
    flagged, reported, removed = (write(author, body)["articleId"] for body in (SPAM, "One", "Two"))
    stranger.api("POST", f"reports/{reported}", {"reason": "Rude"})
    for article in (flagged, reported):
        for route in ("approvals", "ignored-reports", "removals"):
            author.api("PUT", f"{route}/{article}", expect=403)
    assert set(queued(staff)) == {flagged, reported}
    author.api("PUT", f"removals/{removed}")
    staff.api("PUT", f"removals/{removed}")
    author.api("DELETE", f"removals/{removed}", expect=403)


@pytest.mark.parametrize("action", ["approve", "remove", "spam"])
def test_nor_can_their_rules_which_still_judge_other_people(author, stranger, moderator, staff, action):
    article = write(author)["articleId"]
    own, other = (person.comment(article)["commentId"] for person in (author, stranger))
    set_rules(author, f"reports: 1\naction: {action}")
    for thing in (article, own, other):
        moderator.api("POST", f"reports/{thing}", {"reason": "Rude"})
    assert set(queued(staff)) == {article, own}


@pytest.mark.parametrize("action", ["approve", "remove"])
def test_nor_can_a_rule_that_acts_on_a_comments_post(author, stranger, staff, action):
    article = write(author)["articleId"]
    set_rules(author, f"type: comment\nparent_submission:\n  reports: 1\n  action: {action}")
    stranger.api("POST", f"reports/{article}", {"reason": "Rude"})
    author.comment(article)
    assert set(queued(staff)) == {article}


def test_their_rules_can_still_greet_each_article(author, visitor):
    write(author)
    set_rules(author, "type: submission\ncomment: Be kind.")
    [greeting] = visitor.read(f"posts/{write(author)['articleId']}/comments")["tree"]
    assert greeting["body"].startswith("Be kind.")


def test_only_staff_can_turn_a_profiles_screens_down(author, staff):
    write(author)
    assert "owner is the exception" in author.page("/mod/r/u_author/screening/")
    route = "communities/u_author/screening"
    for change in (
        {"links": {"action": "off"}},
        {"links": {"sensitivity": "low"}},
        {"repeats": {"action": "flag"}},
    ):
        refusal = author.api("PATCH", route, change, expect=403)["detail"]
        assert "staff can turn a screen off or below its default" in refusal
    assert {write(author, SPAM)["articleId"]} == set(queued(staff))

    staff.api("PATCH", route, {"links": {"action": "off"}})
    # The form sends every screen, with what staff chose among them.
    chosen = author.api("PATCH", route, {"links": {"action": "off"}, "repeats": {"action": "hold"}})
    assert (chosen["links"]["action"], chosen["repeats"]["action"]) == ("off", "hold")


def test_what_the_writer_changes_while_it_is_removed_does_not_pass_unscreened(author, staff):
    article = write(author)
    removal = f"removals/{article['articleId']}"
    author.api("PUT", removal)
    author.api("DELETE", removal)
    author.api("PUT", removal)
    rewrite(author, article["draftId"], SPAM)
    publish(author, article["draftId"], 200)
    author.api("PUT", removal, {"reason": "A later decision"}, expect=403)
    assert "changed" in author.api("DELETE", removal, expect=403)["detail"]
    assert stored(article) is None
    staff.api("DELETE", removal)
    assert "pills" in stored(article)


def test_readers_are_not_invited_to_post_on_a_profile(author, stranger):
    write(author)
    page = stranger.page("/r/u_author/")
    assert ("A writer’s own page" in page, "Ask to post" in page) == (True, False)
