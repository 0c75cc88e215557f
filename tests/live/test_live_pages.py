"""A thread that moves by itself, in real browsers."""

import uuid

import pytest
from playwright.sync_api import expect

SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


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
