"""The inbox and private messages, in real browsers."""

from playwright.sync_api import expect

from tests.live.site import eventually


def wait_for_unread(page, count):
    eventually(lambda: page.request.get("/v1/me").json()["unread"] == count)


def comment_on(page, thread):
    page.goto(thread["permalink"])
    page.get_by_label("Your comment").fill("A question")
    page.get_by_role("button", name="Comment", exact=True).click()
    return page.locator(".comment", has_text="A question").get_attribute("id")


def test_a_reply_is_found_answered_and_muted_without_leaving_the_inbox(join, site, thread):
    page = join()
    question, path = comment_on(page, thread), f"posts/{thread['postId']}/comments"
    answer = site.api("POST", path, site.host, body="An **answer**", parentId=question)
    site.api("POST", path, site.host, body=f"Ask u/{page.username}")
    wait_for_unread(page, 2)
    page.goto("/")
    (badge := page.locator(".inbox-link")).click()
    expect(badge).to_have_accessible_name("Inbox 2 unread")
    expect(notes := page.locator(".note")).to_have_count(2)
    mention, reply = notes.all()
    expect(mention).to_contain_text("host mentioned you")
    expect(reply.locator("strong")).to_have_text("answer")

    mention.get_by_role("button", name="Mark as read").click()
    expect(mention.get_by_role("button", name="Mark as unread")).to_be_focused()
    expect(badge).to_have_accessible_name("Inbox 1 unread")
    reply.get_by_role("link", name="Reply").click()
    page.get_by_label("Your reply").fill("Thank you")
    page.get_by_role("button", name="Reply", exact=True).click()
    expect(reply.locator(".comment .md")).to_have_text("Thank you")
    expect(badge).to_have_accessible_name("Inbox")
    reply.get_by_role("button", name="Mute replies").first.click()
    expect(reply.get_by_role("button", name="Unmute replies")).to_be_visible()
    thanks = site.api("GET", f"comments/{reply.locator('.comment').get_attribute('id')}")
    assert thanks["parentId"] == answer["commentId"]

    site.api("POST", path, site.host, body="Unheard", parentId=question)
    site.api("POST", path, site.host, body=f"Heard, u/{page.username}")
    wait_for_unread(page, 1)
    page.goto("/inbox/?unread=1")
    expect(page.locator(".note .md")).to_have_text([f"Heard, u/{page.username}"])
    page.get_by_role("link", name="host mentioned you").click()
    wait_for_unread(page, 0)
    page.go_back()
    expect(page.get_by_text("Nothing unread")).to_be_visible()


def test_notices_about_one_thing_share_its_mute_and_its_draft(join, site, thread):
    page = join()
    question = comment_on(page, thread)
    for body in ("One", "Two"):
        site.api("POST", f"posts/{thread['postId']}/comments", site.host, body=body, parentId=question)
        site.api("POST", "messages", site.host, to=page.username, body=f"Message {body}")
    wait_for_unread(page, 4)
    page.goto("/inbox/")
    page.get_by_role("button", name="Mute replies").first.click()
    expect(page.get_by_role("button", name="Unmute replies")).to_have_count(2)
    for message in page.locator(".note", has_text="sent you").all():
        message.get_by_role("link", name="Reply").click()
        expect(message.get_by_label("Your reply")).to_be_focused()
    expect(page.get_by_label("Your reply")).to_have_count(1)
    (note := page.locator(".note", has_text="replied").first).get_by_role("link", name="Reply").click()
    note.get_by_label("Your reply").fill("Begun in the inbox")
    page.goto(thread["permalink"])
    expect(page.get_by_label("Your reply")).to_have_value("Begun in the inbox")


def test_two_people_hold_a_conversation(join):
    first, second = join(), join()
    first.goto(f"/u/{second.username}/")
    first.get_by_role("link", name="Message").click()
    first.get_by_role("textbox", name="Message").fill("Hello, *you*")
    first.get_by_role("button", name="Send").click()
    expect(first.locator(".message.outgoing em")).to_have_text("you")

    second.goto("/inbox/")
    second.locator(".note").get_by_role("link", name="Reply").click()
    second.get_by_label("Your reply").fill("Hello yourself")
    second.get_by_role("button", name="Reply", exact=True).click()
    expect(second.locator(".note .message .md")).to_have_text("Hello yourself")
    wait_for_unread(second, 0)

    first.goto("/inbox/messages/")
    expect(first.locator(".conversations li")).to_contain_text("1 unread")
    first.get_by_role("link", name=second.username).click()
    expect(first.locator(".message .md")).to_have_text(["Hello, you", "Hello yourself"])
    expect(first.get_by_role("textbox", name="Message")).to_have_value("")
    expect(first.locator(".inbox-link")).to_have_accessible_name("Inbox")
