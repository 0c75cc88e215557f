import json
import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.factories import image_file
from tests.live.site import eventually


def import_rows(site, rows):
    dump = site.folder / f"{uuid.uuid4()}.ndjson"
    dump.write_text("\n".join(json.dumps({"subreddit": "kites", "created_utc": 1e9, **row}) for row in rows))
    assert site.run("import_archive", dump).returncode == 0


def reach_everything(page, address):
    """Press every "load more", then open every "continue this thread". Returns the live comments met."""
    reached, addresses = [], [address]
    while addresses:
        page.goto(addresses.pop())
        while page.locator("[data-js-more]").evaluate_all("all => all.map(link => link.click()).length"):
            expect(page.locator(".more[aria-busy]")).to_have_count(0, timeout=120_000)
            assert page.locator(".toast").is_hidden()
        live = "document.querySelectorAll('.comment:not(.focus) > details > .md')"
        reached += page.evaluate(f"[...{live}].map(body => body.closest('.comment').id)")
        addresses += page.locator(".more").evaluate_all("all => all.map(link => link.href)")
    return reached


def reply_and_vote(page, site, comment_id):
    comment = page.locator(f"#{comment_id}")
    score = site.api("GET", f"comments/{comment_id}")["score"]
    page.evaluate("window.stayed = true")
    comment.get_by_role("link", name="Reply").first.click()
    page.get_by_label("Your reply").fill("Here from *the future*")
    comment.get_by_role("button", name="Reply").click()
    expect(comment.locator(".comment em").first).to_have_text("the future")
    comment.get_by_role("button", name="Upvote").first.click()
    expect(comment.locator(".score").first).to_have_text(str(score + 1))
    assert page.evaluate("window.stayed")
    eventually(lambda: site.api("GET", f"comments/{comment_id}")["score"] == score + 1)


def test_the_real_thread(samples, site, join):
    files = sorted(samples.glob("2011_announcements_derived_*.ndjson"))
    assert site.run("import_archive", *files).returncode == 0
    rows = [json.loads(line) for line in files[0].read_bytes().splitlines()]
    page, address = join(), "/r/announcements/comments/n49rw/"
    assert sorted(reach_everything(page, address)) == sorted(
        r["name"] for r in rows if r["body"] != "[deleted]"
    )
    page.goto(address)
    reply_and_vote(page, site, page.locator(".comment").first.get_attribute("id"))


def test_a_wide_and_deep_thread_on_a_phone(site, join):
    wide = [{"id": f"w{n}", "parent_id": "t3_p1", "score": n % 7} for n in range(300)]
    deep = [{"id": f"d{n}", "parent_id": f"t1_d{n - 1}" if n else "t1_w6", "score": 9 - n} for n in range(25)]
    body = {
        "link_id": "t3_p1",
        "author": "a_rather_long_name_1",
        "body": f"{'long' * 60}\n\n    {'code ' * 60}",
    }
    import_rows(site, [{"id": "p1", "title": "Wide and deep"}, *(row | body for row in wide + deep)])
    page, address = join(viewport={"width": 390, "height": 800}), "/r/kites/comments/p1/"
    assert sorted(reach_everything(page, address)) == sorted(f"t1_{row['id']}" for row in wide + deep)
    page.goto(f"{address}_/d0/")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    reply_and_vote(page, site, "t1_d8")


def test_the_writer_of_a_pinned_comment_reaches_every_comment_once(site, join):
    rows = [{"id": f"q{n}", "link_id": "t3_p2", "parent_id": "t3_p2", "score": 50} for n in range(210)]
    import_rows(
        site, [{"id": "p2", "title": "Busy"}, *(row | {"author": "ann", "body": "Hi"} for row in rows)]
    )
    page, address = join(), "/r/kites/comments/p2/"
    page.goto(address)
    page.get_by_label("Your comment").fill("A question")
    page.get_by_role("button", name="Comment", exact=True).click()
    mine = page.locator(".comment", has_text="A question").get_attribute("id")
    answer = site.api("POST", "posts/t3_p2/comments", site.host, body="An answer", parentId=mine)
    expected = [mine, answer["commentId"], *(f"t1_{row['id']}" for row in rows)]
    assert sorted(reach_everything(page, address)) == sorted(expected)


def test_quick_clicks_end_in_the_last_vote_and_a_refused_one_is_undone(site, join, thread):
    page = join()
    page.goto(thread["permalink"])
    votes = page.locator(".post .votes")
    for name in ("Upvote", "Downvote", "Downvote", "Upvote", "Downvote"):
        votes.get_by_role("button", name=name).click()
    expect(votes.locator(".score")).to_have_text("0")
    eventually(lambda: site.api("GET", f"posts/{thread['postId']}")["downs"] == 1)
    site.api("DELETE", f"posts/{thread['postId']}", site.host)
    votes.get_by_role("button", name="Upvote").click()
    expect(page.locator(".toast")).to_contain_text("has been deleted")
    expect(votes.get_by_role("button", name="Downvote")).to_have_attribute("aria-pressed", "true")


def test_a_typed_reply_survives_voting_sorting_reloading_and_failing(site, join, thread):
    page = join()
    page.goto(thread["permalink"])
    page.get_by_label("Your comment").fill("A thought")
    page.get_by_role("link", name="Reply").click()
    page.get_by_label("Your reply").fill("An answer")

    def fail_to_send():
        page.context.set_offline(True)
        page.get_by_role("button", name="Reply").click()
        expect(page.get_by_text("could not be reached")).to_be_visible()
        page.context.set_offline(False)

    def sort():
        page.get_by_role("link", name="Old", exact=True).click()
        page.wait_for_url(re.compile("sort=old"))

    for act in (page.get_by_role("button", name="Upvote").first.click, sort, page.reload, fail_to_send):
        act()
        expect(page.get_by_label("Your comment")).to_have_value("A thought")
        expect(page.get_by_label("Your reply")).to_have_value("An answer")
    page.get_by_role("button", name="Reply").click()
    expect(page.locator(".md", has_text="An answer")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Your reply")).to_have_count(0)


def test_a_comment_whose_answer_is_lost_is_stored_once_and_can_still_be_said_again(site, join, thread):
    page = join()
    page.goto(thread["permalink"])
    box, button = page.get_by_label("Your comment"), page.locator("#act .primary")
    page.route("**/reply/", lambda route: (route.fetch(), route.abort()), times=1)
    box.fill("Hear, hear")
    button.click()
    expect(page.get_by_text("could not be reached")).to_be_visible()
    for stored in (1, 2):
        box.fill("Hear, hear")
        button.click()
        expect(box).to_have_value("")
        assert len(site.api("GET", f"users/{page.username}/activity")["items"]) == stored


def test_a_reply_to_a_comment_that_has_gone_can_still_be_got_back(site, join, thread):
    page = join()
    page.goto(thread["permalink"])
    page.get_by_role("link", name="Reply").click()
    page.get_by_label("Your reply").fill("Too late")
    site.api("DELETE", f"comments/{thread['commentId']}", site.host)
    page.get_by_role("button", name="Reply").click()
    expect(page.get_by_text("has been deleted")).to_be_visible()
    page.reload()
    page.get_by_role("link", name="an unsent reply").click()
    expect(page.get_by_label("Your text")).to_have_value("Too late")


@pytest.mark.parametrize("javascript", [True, False])
def test_founding_a_community_posting_and_discussing(site, join, javascript):
    page, name = join(java_script_enabled=javascript), f"pots_{javascript}"
    page.get_by_role("link", name="Create one").click()
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Create the community").click()
    page.get_by_role("link", name="New post").click()
    page.get_by_label("Title").fill("My teapot")
    page.get_by_label("Images or video").check()
    page.get_by_label("Files").set_input_files({"name": "p", "mimeType": "", "buffer": image_file().read()})
    expect(page.locator(".upload progress")).to_have_count(0)
    page.get_by_role("button", name="Post", exact=True).click()
    expect(page.get_by_role("img", name="My teapot")).to_be_visible()

    page.get_by_label("Your comment").fill("First")
    page.get_by_role("button", name="Downvote").click()
    expect(page.locator(".score")).to_have_text("-1")
    expect(page.get_by_label("Your comment")).to_have_value("First")
    page.get_by_role("button", name="Comment").click()
    comment = page.locator(".comment").first
    comment.get_by_role("button", name="Downvote").click()
    expect(comment.locator(".score")).to_have_text("-1")
    comment.get_by_role("link", name="Reply").click()
    page.locator("textarea").last.fill("Second")
    page.get_by_role("button", name="Reply").click()
    expect(comment.locator(".comment .md")).to_have_text("Second")
    comment.locator("summary").first.click(position={"x": 8, "y": 8})
    expect(page.get_by_text("Second")).to_be_hidden()

    page.goto(f"/r/{name}/submit/")
    expect(page.get_by_label("Title")).to_have_value("")
    page.locator(".menu summary").click()
    page.get_by_role("button", name="Log out").click()
    page.goto(f"/r/{name}/new/")
    page.get_by_role("button", name="Upvote").click()
    expect(page.get_by_role("heading", name="Log in")).to_be_visible()
