"""A thread that moves by itself, in real browsers."""

import uuid
from functools import partial

import psycopg
import pytest
import redis
from playwright.sync_api import expect

from tests.factories import PASSWORD
from tests.live.site import eventually

SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(scope="module")
def site(site):
    site.moderator = site.sign_up("keeper")
    site.community = site.api("POST", "communities", site.moderator, name="news")["name"]
    return site


@pytest.fixture
def say(site, thread):
    def say(body, parent=None):
        path = f"posts/{thread['postId']}/comments"
        return site.api("POST", path, site.host, body=body, parentId=parent)["commentId"]

    return say


def watch(page, address):
    with page.expect_response(lambda response: "/subscribe" in response.url and response.ok):
        page.goto(address)
    return page.locator("[data-js-live]")


def top_of(locator):
    return locator.evaluate("element => element.getBoundingClientRect().top")


def test_one_persons_comment_arrives_in_the_others_browser(join, thread):
    writer, reader = join(), join(as_visitor=True)
    theirs, button = watch(writer, thread["permalink"]), watch(reader, thread["permalink"])
    writer.get_by_label("Your comment").fill("Is **this** live?")
    writer.get_by_role("button", name="Comment", exact=True).click()
    expect(button).to_have_text("1 new comment")
    expect(reader.locator(".comment")).to_have_count(1)
    writer.locator(f"#{thread['commentId']}").get_by_role("link", name="Reply").click()
    writer.get_by_label("Your reply").fill("And this?")
    writer.get_by_role("button", name="Reply", exact=True).click()
    expect(button).to_have_text("2 new comments")
    button.click()
    expect(reader.locator(".comment strong")).to_have_text("this")
    expect(reader.locator(f"#{thread['commentId']} .comment .md")).to_have_text("And this?")
    expect(reader.locator("[data-js-comment-count]")).to_have_text("3 comments")
    expect(button).to_be_hidden()

    writer.locator(f"#{thread['commentId']} .up").first.click()
    expect(reader.locator(f"#{thread['commentId']} .score").first).to_have_text("2")
    expect(writer.locator(".comment")).to_have_count(3)
    expect(theirs).to_be_hidden()


def test_nothing_moves_and_an_open_editor_is_left_alone(join, site, thread, say):
    ids = [say(f"Comment {number}") for number in range(30)]
    page = join()
    button = watch(page, f"{thread['permalink']}?sort=new")
    comment = page.locator(f"#{ids[5]}")
    comment.get_by_role("link", name="Reply").click()
    editor = page.get_by_label("Your reply")
    editor.press_sequentially("Half a thought")
    editor.press("ArrowLeft")
    place = top_of(editor)

    def is_undisturbed():
        expect(editor).to_be_focused()
        assert (editor.input_value(), editor.evaluate("box => box.selectionStart")) == ("Half a thought", 13)
        return abs(top_of(editor) - place) <= 1

    say("At the top")
    say("Just above", ids[6])
    expect(button).to_have_text("2 new comments")
    assert is_undisturbed()
    button.click()
    expect(page.get_by_text("Just above")).to_be_attached()
    assert is_undisturbed()
    site.api("PUT", f"comments/{ids[5]}", site.host, body="Much\n\nlonger\n\nnow")
    expect(comment).to_contain_text("longer")
    assert is_undisturbed()
    site.api("DELETE", f"comments/{ids[5]}", site.host)
    expect(comment).not_to_contain_text("longer")
    assert is_undisturbed()


def test_live_mode_inserts_them_as_they_come_and_keeps_the_readers_place(join, thread, say):
    ids = [say(f"Comment {number}") for number in range(30)]
    page = join(as_visitor=True)
    watch(page, thread["permalink"])
    expect(page.get_by_role("switch")).to_have_count(0)
    button = watch(page, f"{thread['permalink']}?sort=new")
    page.get_by_role("switch", name="Live").check()
    say("Straight in")
    expect(page.locator(".comment .md").first).to_have_text("Straight in")
    (read := page.locator(f"#{ids[10]}")).scroll_into_view_if_needed()
    place = top_of(read)
    say("And another")
    expect(page.locator(".comment .md").first).to_have_text("And another")
    assert abs(top_of(read) - place) <= 1
    expect(button).to_be_hidden()


def test_a_comment_that_goes_while_it_waits_is_never_shown(join, site, thread, say):
    page = join(as_visitor=True)
    button = watch(page, thread["permalink"])
    regretted, _ = say("Regretted"), say("Meant")
    expect(button).to_have_text("2 new comments")
    site.api("DELETE", f"comments/{regretted}", site.host)
    expect(button).to_have_text("1 new comment")
    button.click()
    expect(page.locator(".comment .md")).to_have_text(["Meant", "A comment"])
    site.api("DELETE", f"posts/{thread['postId']}", site.host)
    expect(page.locator("h1")).to_have_text("[deleted]")


def test_a_hidden_tab_lets_go_and_catches_up(join, thread, say):
    page, other = join(as_visitor=True), join(as_visitor=True)
    button, others = watch(page, thread["permalink"]), watch(other, thread["permalink"])
    with page.expect_event("requestfailed", lambda request: "/subscribe" in request.url):
        page.evaluate(SET_HIDDEN, True)
    say("While away")
    expect(others).to_have_text("1 new comment")
    expect(button).to_be_hidden()
    page.evaluate(SET_HIDDEN, False)
    expect(button).to_have_text("1 new comment")


def test_back_keeps_what_was_waiting_and_misses_nothing(join, thread, say):
    page = join()
    button = watch(page, thread["permalink"])
    say("Before leaving")
    expect(button).to_have_text("1 new comment")
    page.goto("/r/all/")
    say("While gone")
    page.go_back()
    expect(button).to_have_text("2 new comments")


@pytest.mark.parametrize("process", ["live", "redis"])
def test_a_page_carries_on_across_a_restart(join, site, thread, say, process):
    page, word = join(), uuid.uuid4().hex
    button = watch(page, thread["permalink"])
    page.get_by_label("Your comment").fill("Unsent")
    page.evaluate(SET_HIDDEN, True)
    say(word)
    site.api("PUT", f"comments/{thread['commentId']}", site.host, body="Edited meanwhile")
    site.crash(process)
    page.evaluate(SET_HIDDEN, False)
    expect(page.locator(".comment .md")).to_have_text(["Edited meanwhile"])
    expect(button).to_have_text("1 new comment")
    say("Afterwards")
    expect(button).to_have_text("2 new comments")
    button.click()
    expect(page.locator(".comment .md")).to_have_text(["Afterwards", word, "Edited meanwhile"])
    expect(page.get_by_label("Your comment")).to_have_value("Unsent")


def miss_and_reset(page, site, thread, *calls):
    page.evaluate(SET_HIDDEN, True)
    for call in calls:
        call()
    # A change that the worker noted only afterwards would not be missed.
    with psycopg.connect(site.store("DATABASE_URL"), autocommit=True) as database:
        unnoted = "SELECT FROM core_outboxevent WHERE consumer = 'live'"
        eventually(lambda: database.execute(unnoted).rowcount == 0)
    with redis.from_url(site.store("REDIS_URL").strip("'")) as store:
        assert store.delete(f"live:{int(thread['postId'][3:], 36)}")
    page.evaluate(SET_HIDDEN, False)


def test_the_button_leaves_an_editor_in_view_and_else_shows_what_it_brought(join, thread, say):
    ids = [say(f"Comment {number}") for number in range(30)]
    page = join()
    button = watch(page, f"{thread['permalink']}?sort=new")
    page.locator(f"#{ids[3]}").get_by_role("link", name="Reply").click()
    page.locator(f"#{ids[4]} .up").click()
    place = top_of(editor := page.get_by_label("Your reply"))
    say("At the top")
    button.click()
    expect(page.get_by_text("At the top")).to_be_attached()
    assert abs(top_of(editor) - place) <= 1

    page.get_by_role("button", name="Cancel").click()
    page.locator(f"#{ids[20]} summary").click()
    folded = page.locator(f"#{say('Under a fold', ids[20])}")
    button.click()
    expect(folded).to_be_in_viewport()
    expect(folded).to_be_focused()
    expect(folded.locator(".chip.teal")).to_have_text("new")


def test_replies_stay_still_while_their_parent_grows_above_them(join, site, thread, say):
    parent = thread["commentId"]
    replies = [say(f"Reply {number}", parent) for number in range(20)]
    page = join(as_visitor=True)
    watch(page, f"{thread['permalink']}?sort=new")
    page.get_by_role("switch", name="Live").check()
    page.locator(f"#{parent} .actions").first.evaluate(
        "row => scrollBy(0, row.getBoundingClientRect().bottom - 3)"
    )
    place = top_of(read := page.locator(f"#{replies[-2]}"))
    say("Another", parent)
    site.api("PUT", f"comments/{parent}", site.host, body="Much\n\nlonger\n\nnow")
    expect(page.get_by_text("longer")).to_be_attached()
    assert abs(top_of(read) - place) <= 1


def test_what_happens_while_more_is_loading_is_not_lost(join, site, thread, say):
    ids = [say(f"Comment {number}") for number in range(205)]
    hidden_reply = say("Under the restored one", ids[-3])
    site.api("PUT", f"removals/{ids[-3]}", site.moderator)
    page, held = join(as_visitor=True), []
    eventually(lambda: "Load 6 more" in site.http.get(f"{thread['permalink']}?sort=old").text)
    button = watch(page, f"{thread['permalink']}?sort=old")
    page.route("**/*after=*", lambda route: held.append((route, route.fetch())))
    page.locator(".more").click()
    eventually(lambda: page.wait_for_timeout(1) or held)
    site.api("DELETE", f"comments/{ids[-1]}", site.host)
    say("A reply meanwhile", ids[-2])
    site.api("DELETE", f"removals/{ids[-3]}", site.moderator)
    say("The newest")
    expect(button).to_have_text("2 new comments")
    button.click()
    [(route, stale)] = held
    route.fulfill(response=stale)
    expect(button).to_have_text("1 new comment")
    button.click()
    expect(page.locator(f"#{ids[-2]} .comment .md")).to_have_text("A reply meanwhile")
    expect(page.locator(f"#{ids[-3]} #{hidden_reply}")).to_be_attached()
    expect(page.locator(".comment .md").last).to_have_text("The newest")
    expect(page.get_by_text("Comment 204")).to_have_count(0)


def test_a_reset_clears_what_has_gone(join, site, thread, say):
    gone, answered = say("Gone"), say("Being answered")
    page = join()
    watch(page, thread["permalink"])
    page.locator(f"#{answered}").get_by_role("link", name="Reply").click()
    page.get_by_label("Your reply").fill("Unsent")
    deletions = [partial(site.api, "DELETE", f"comments/{one}", site.host) for one in (gone, answered)]
    miss_and_reset(page, site, thread, *deletions)
    expect(page.locator("details > .md")).to_have_text(["A comment"])
    expect(page.locator(f"#{answered} .author")).to_have_text("[unavailable]")
    expect(page.get_by_label("Your reply")).to_have_value("Unsent")


def test_a_reset_of_a_large_thread_offers_a_reload_whatever_the_count(join, site, thread, say):
    parent = thread["commentId"]
    reply, ids = say("Gone", parent), [say(f"Comment {number}") for number in range(205)]
    page = join()
    eventually(lambda: "207 comments" in site.http.get(thread["permalink"]).text)
    button = watch(page, f"{thread['permalink']}?sort=old")
    # All count as written lately, however long writing them took.
    page.locator("[data-js-tree]").evaluate("tree => { tree.dataset.asOf = '2000' }")
    deletions = [partial(site.api, "DELETE", f"comments/{one}", site.host) for one in (reply, ids[0])]
    miss_and_reset(page, site, thread, partial(say, "One"), partial(say, "Two"), *deletions)
    expect(page.locator(f"#{reply}")).to_have_count(0)
    button.click()  # two that were written lately have moved up onto the first page
    expect(button).to_have_text("Reload to catch up")


def test_a_removal_and_a_restoring_keep_the_readers_vote_and_change_the_controls(join, site, thread):
    reader, moderator = join(), join(as_visitor=True)
    moderator.goto("/accounts/login/")
    moderator.get_by_label("Username").fill("keeper")
    moderator.get_by_label("Password").fill(PASSWORD)
    moderator.get_by_role("button", name="Log in").click()
    moderator.wait_for_url("/")
    theirs, comment = (page.locator(f"#{thread['commentId']}") for page in (moderator, reader))
    for page in (reader, moderator):
        watch(page, thread["permalink"])
    comment.locator(".up").click()
    expect(theirs.locator(".score")).to_have_text("2")
    site.api("PUT", f"removals/{thread['commentId']}", site.moderator)
    expect(theirs.get_by_role("button", name="Restore")).to_be_visible()
    expect(theirs.locator(".md")).to_have_text("A comment")
    expect(comment.locator(".md")).to_have_count(0)
    site.api("DELETE", f"removals/{thread['commentId']}", site.moderator)
    expect(theirs.get_by_role("link", name="Remove")).to_be_visible()
    expect(comment.locator(".up")).to_have_attribute("aria-pressed", "true")


def test_the_post_itself_is_followed_and_the_box_under_it_stays(join, site, thread):
    page, path = join(), f"posts/{thread['postId']}"
    watch(page, thread["permalink"])
    (box := page.get_by_label("Your comment")).fill("Half a thought")
    for update in ("First\n\nwords", "UPDATE:\n\none\n\ntwo"):
        site.api("PATCH", path, site.host, body=update)
        expect(page.locator(".post .md")).to_have_text(update)
    place = top_of(box)
    site.api("PUT", f"removals/{thread['postId']}", site.moderator)
    expect(page.locator("h1")).to_have_text("[removed]")
    assert abs(top_of(box) - place) <= 1
    site.api("DELETE", f"removals/{thread['postId']}", site.moderator)
    expect(page.locator("h1")).to_have_text("A thread")


def test_a_reply_to_a_blocked_persons_new_comment_still_arrives(join, site, thread, say):
    page = join()
    page.goto("/u/host/")
    page.get_by_role("button", name="Block").click()
    watch(page, f"{thread['permalink']}?sort=new")
    page.get_by_role("switch", name="Live").check()
    expect(placeholder := page.locator(f"#{(blocked := say('Unwanted'))}")).to_be_attached()
    expect(placeholder).to_be_hidden()
    site.api("POST", f"posts/{thread['postId']}/comments", site.moderator, body="Wanted", parentId=blocked)
    expect(placeholder.locator(".md")).to_have_text(["Wanted"])
    expect(placeholder).to_be_visible()


def test_live_mode_keeps_500_and_the_rest_are_a_click_away(join, thread, say):
    page = join(as_visitor=True)
    watch(page, f"{thread['permalink']}?sort=new")
    page.get_by_role("switch", name="Live").check()
    for number in range(505):
        say(f"Comment {number}")
    expect(page.locator(".comment .md").first).to_have_text("Comment 504")
    expect(page.locator(".comment")).to_have_count(500)
    page.get_by_role("link", name="Load older comments").click()
    expect(page.locator(".comment")).to_have_count(506)


def test_an_empty_thread_stops_saying_so_and_its_visit_goes_with_the_login(site, join):
    post = site.api("POST", f"communities/{site.community}/posts", site.moderator, title="Quiet")
    button = watch(page := join(), post["permalink"])
    expect(page.get_by_text("No comments yet")).to_be_visible()
    site.api("POST", f"posts/{post['postId']}/comments", site.moderator, body="First")
    expect(button).to_have_text("1 new comment")
    expect(page.get_by_text("No comments yet")).to_be_hidden()
    assert post["postId"] in page.evaluate("JSON.stringify(localStorage)")
    page.locator(".menu > summary").click()
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_role("link", name="Log in")).to_be_visible()
    assert post["postId"] not in page.evaluate("JSON.stringify(localStorage)")
