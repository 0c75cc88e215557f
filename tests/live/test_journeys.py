"""The main things that people do, in Chromium. Those that take `javascript` run with it on and off."""

import re
import zipfile
from urllib.parse import urlencode

import pyotp
import pytest
from playwright.sync_api import expect

from tests.clips import clip
from tests.factories import PASSWORD, image_file
from tests.live.site import eventually

both_ways = pytest.mark.parametrize("javascript", [True, False])


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def start_post(page, kind, title):
    page.goto("/r/bread/submit/")
    page.get_by_label(kind, exact=True).check()
    page.get_by_label("Title").fill(title)


def attach(page, *files):
    chosen = [{"name": file.name, "mimeType": "", "buffer": file.read()} for file in files]
    page.get_by_label("Files").set_input_files(chosen)
    expect(page.locator(".upload progress")).to_have_count(0)


@both_ways
def test_a_gallery_is_described_flaired_and_blurred(join, javascript):
    page = join(java_script_enabled=javascript)
    start_post(page, "Images or video", "Three loaves")
    attach(page, image_file("HEIF"), image_file("GIF"), image_file("JPEG"))
    if not javascript:
        press(page, "Upload, then describe")
    for number in range(3):
        page.get_by_label("Description").nth(number).fill(f"Loaf {number}")
    page.get_by_label("Include").nth(0).uncheck()
    if javascript:
        page.get_by_role("button", name="Move up").last.click()
    page.get_by_role("radio", name="Question").check()
    page.get_by_label("Not safe for work").check()
    press(page, "Post")

    images, order = page.locator(".slides img"), ["Loaf 2", "Loaf 1"] if javascript else ["Loaf 1", "Loaf 2"]
    expect(images).to_have_count(2)
    expect(images.first).to_have_css("filter", re.compile("blur"))
    assert [image.get_attribute("alt") for image in images.all()] == order
    page.get_by_label("Show NSFW content").click()
    expect(images.first).to_have_css("filter", "none")
    expect(images.first).to_have_js_property("naturalWidth", 64)
    if javascript:
        press(page, "Next image")
        expect(images.last).to_be_in_viewport(ratio=0.99)
    page.locator(".post").get_by_role("link", name="Question").click()
    expect(page.get_by_text("Only posts with this flair")).to_be_visible()


@both_ways
def test_an_uploaded_mov_plays_and_seeks(site, join, javascript):
    page = join(java_script_enabled=javascript)
    start_post(page, "Images or video", "Rising")
    attach(page, clip("mov", seconds=8, turn=-90))
    press(page, "Post")
    page.wait_for_url(re.compile("/comments/"))
    if not javascript:
        eventually(lambda: page.reload() and page.locator("video").count())
        address, page = page.url, join(as_visitor=True)  # it takes a script to look at the frames
        page.goto(address)
    video = page.locator("video")
    expect(video).to_be_visible(timeout=120_000)
    seen = video.evaluate("""async (video) => {
        const once = (name) => new Promise((done) => video.addEventListener(name, done, { once: true }));
        const blue = () => {
            const canvas = new OffscreenCanvas(96, 160).getContext("2d");
            canvas.drawImage(video, 0, 0);
            return canvas.getImageData(48, 140, 1, 1).data[2];
        };
        video.muted = true;
        await video.play();
        while (!video.currentTime) await once("timeupdate");
        video.pause();
        const blues = [];
        for (const time of [6, 2]) {
            video.currentTime = time;
            await once("seeked");
            blues.push(blue());
        }
        return { blues, size: [video.videoWidth, video.videoHeight], end: video.seekable.end(0) };
    }""")
    assert seen["blues"] == pytest.approx([191, 64], abs=15)
    assert (seen["size"], round(seen["end"])) == ([96, 160], 8)
    part = site.http.get(video.get_attribute("src"), headers={"Range": "bytes=100-199"})
    assert (part.status_code, len(part.content), part.headers["Content-Type"]) == (206, 100, "video/mp4")


def test_a_broken_video_says_so_while_the_form_is_open(join):
    page = join()
    start_post(page, "Images or video", "Broken")
    (file := clip("mp4")).truncate(900)
    attach(page, file)
    expect(page.get_by_text("damaged or incomplete")).to_be_visible(timeout=120_000)


@both_ways
def test_a_poll_is_made_voted_in_and_crossposted(join, javascript):
    page = join(java_script_enabled=javascript)
    start_post(page, "Poll", "Crust or crumb?")
    page.get_by_label("Option 1").fill("Crust")
    page.get_by_label("Option 2").fill("Crumb")
    press(page, "Post")
    page.get_by_label("Your comment").fill("Half a thought")
    press(page, "Crumb")
    expect(page.locator(".result.chosen")).to_have_text(re.compile(r"Crumb\s+100%"))
    expect(page.get_by_label("Your comment")).to_have_value("Half a thought")
    follow(page, "Crosspost")
    follow(page, "r/books")
    press(page, "Post")
    expect(page.locator(".post.full > .byline")).to_contain_text("r/books")
    follow(page, "Open the poll")
    expect(page.locator(".result.chosen")).to_be_visible()


@both_ways
def test_a_link_is_previewed_as_markdown_and_noticed_as_a_repost(join, javascript):
    page = join(java_script_enabled=javascript)
    for is_first in (True, False):
        start_post(page, "Link", "A recipe")
        page.get_by_label("Address").fill(f"example.org/{page.username}")
        page.get_by_label("Text (optional)").fill("It is *good*")
        press(page, "Preview")
        expect(page.locator(".preview em").last).to_have_text("good")
        press(page, "Post")
        if not is_first:
            expect(page.get_by_text("has been posted here before")).to_be_visible()
            press(page, "Post anyway")
        expect(page.locator(".post.full .md")).to_have_text("It is good")


@both_ways
def test_saving_awarding_hiding_and_blocking(join, thread, javascript):
    page = join(java_script_enabled=javascript)
    page.goto(thread["permalink"])
    comment, post = page.locator(f"#{thread['commentId']}"), page.locator(f"#{thread['postId']}")
    press(comment, "Save")
    expect(comment.get_by_role("button", name="Unsave")).to_be_visible()
    follow(comment, "Award")
    page.get_by_role("radio", name="Helpful").check()
    press(page, "Give it")
    expect(comment.get_by_role("img", name="Award: Helpful")).to_be_visible()
    page.goto("/r/bread/new/")
    press(post, "Hide")
    expect(post.get_by_role("button", name="Hide", exact=True)).to_have_count(0)
    page.reload()
    expect(post).to_have_count(0)
    page.locator(".menu summary").click()
    follow(page, "Saved")
    expect(comment).to_be_visible()
    follow(page, "Hidden")
    follow(post, "host")
    press(page, "Block")
    expect(page.get_by_text("You have blocked this person")).to_be_visible()


@both_ways
def test_an_account_from_its_settings_to_its_deletion(site, join, javascript):
    page, new_password = join(java_script_enabled=javascript), "another long phrase"

    def open_mail():
        eventually(lambda: site.mailbox.messages)
        page.goto(site.mailbox.take_link())

    def fill(**fields):
        for label, text in fields.items():
            page.get_by_label(label).fill(text)

    page.goto("/accounts/settings/")
    page.get_by_label("Dark").check()
    press(page, "Save")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 20, 19)")
    follow(page, "Account")
    follow(page, "Change email")
    fill(email=f"{page.username}@example.org", password=PASSWORD)
    press(page, "Save")
    open_mail()
    press(page, "Confirm")

    page.goto("/accounts/settings/account/")
    with page.expect_download() as download:
        press(page, "Download")
    assert page.username.encode() in zipfile.ZipFile(download.value.path()).read("account.json")
    follow(page, "Turn on")
    fill(code=pyotp.TOTP(page.locator(".secret").inner_text().replace(" ", "")).now(), password=PASSWORD)
    press(page, "Turn on")
    expect(page.locator(".codes li")).to_have_count(10)
    codes = page.locator(".codes li").all_inner_texts()

    page.locator(".menu summary").click()
    press(page, "Log out")
    follow(page, "Log in")
    follow(page, "Forgot your password?")
    fill(username=page.username)
    press(page, "Send a link")
    open_mail()
    fill(password=new_password)
    press(page, "Change password")
    fill(username=page.username, password=new_password)
    press(page, "Log in")
    fill(code=codes[0])
    press(page, "Log in")
    page.wait_for_url("/")
    page.goto("/accounts/delete/")
    fill(password=new_password, code=codes[1])
    press(page, "Delete my account")
    expect(page.get_by_text("Your account has been deleted")).to_be_visible()


def test_the_keyboard_moves_votes_replies_and_explains_itself(site, join, thread):
    page = join()
    page.goto(thread["permalink"])
    for key in "jajzkj":
        page.keyboard.press(key)
    expect(page.locator(".score")).to_have_text(["2", "0"])
    page.keyboard.press("r")
    page.keyboard.type("jazz? ok")
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+b")
    expect(page.get_by_label("Your reply")).to_have_value("**jazz? ok**")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".comment strong")).to_have_text("jazz? ok")
    expect(page.get_by_role("link", name="2 comments")).to_be_visible()
    for key in ("k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".comment strong")).to_be_hidden()
    page.keyboard.press("?")
    expect(page.get_by_text("Vote up and down")).to_be_visible()


def test_a_draft_outlasts_its_tab_but_not_logging_out(join):
    page = join()
    start_post(page, "Poll", "Half written")
    page.get_by_label("Option 1").fill("One")
    other = page.context.new_page()
    page.close()
    other.goto("/r/bread/submit/")
    expect(other.get_by_label("Title")).to_have_value("Half written")
    expect(other.get_by_label("Option 1")).to_be_visible()
    other.locator(".menu summary").click()
    press(other, "Log out")
    other.wait_for_url("/")
    assert "Half written" not in other.evaluate("JSON.stringify(localStorage)")


def test_a_draft_keeps_its_files_and_marks_through_an_expired_session(join):
    page = join()
    start_post(page, "Images or video", "Half written")
    attach(page, image_file())
    page.get_by_label("Description").fill("A loaf")
    page.get_by_label("Description").press("Enter")
    page.get_by_label("Not safe for work").check()
    page.context.clear_cookies(name="sessionid")
    press(page, "Post")
    follow(page.locator("main"), "Log in")
    page.get_by_label("Username").fill(page.username)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Log in")
    expect(page.get_by_label("Description")).to_have_value("A loaf")
    press(page, "Post")
    expect(page.locator(".post.nsfw img")).to_have_attribute("alt", "A loaf")
    page.goto("/r/bread/submit/")
    expect(page.get_by_label("Title")).to_have_value("")


def test_a_posted_draft_is_forgotten_though_the_next_page_is_left_while_it_loads(join):
    page = join()
    start_post(page, "Text", "Sent in haste")
    held = []
    page.route("**/js/main*.js", lambda route: held.append(route), times=1)
    press(page, "Post")
    expect(page.get_by_role("heading", name="Sent in haste")).to_be_visible()
    page.goto("/r/bread/submit/")
    assert held
    expect(page.get_by_label("Title")).to_have_value("")


def test_the_newest_words_win_and_nothing_discards_them_unasked(join, thread):
    page = join()
    page.goto(thread["permalink"])
    box = page.get_by_label("Your comment")
    box.fill("Snape")
    follow(page, "Old")
    page.wait_for_url(re.compile("sort=old"))
    box.fill("Snape\n\nkills him")
    page.go_back()
    expect(box).to_have_value("Snape\n\nkills him")
    box.select_text()
    press(page, "Hide as a spoiler")
    expect(box).to_have_value(">!Snape!<\n\n>!kills him!<")
    follow(page, "Reply")
    page.get_by_label("Your reply").fill("Wait")
    press(page, "Cancel")  # Playwright answers no to the question
    expect(page.get_by_label("Your reply")).to_have_value("Wait")


def test_comments_since_the_last_visit_are_marked_once(site, join, thread):
    page = join()
    page.goto(thread["permalink"])
    expect(page.locator(".is-new")).to_have_count(0)
    route = f"posts/{thread['postId']}/comments"
    # Times on the page are whole seconds.
    eventually(lambda: site.http.get("/healthz").headers["Date"][-12:-4] != thread["createdAt"][11:19])
    fresh = site.api("POST", route, site.host, body="Since then")
    page.goto(thread["permalink"] + "?sort=new")
    expect(page.locator(".is-new")).to_have_id(fresh["commentId"])
    follow(page, "Old")
    page.wait_for_url(re.compile("sort=old"))
    expect(page.locator(".is-new")).to_have_id(fresh["commentId"])
    page.reload()
    expect(page.locator(".is-new")).to_have_count(0)


def test_back_returns_to_the_same_place(site, join, thread):
    for number in range(205):
        site.api("POST", f"posts/{thread['postId']}/comments", site.host, body=f"Number {number}")
    page = join()
    page.goto(thread["permalink"] + "?sort=old")
    page.locator(".comment summary").first.click(position={"x": 8, "y": 8})
    page.locator("[data-js-more]").click()
    last = page.locator(".comment", has_text="Number 203")
    press(last, "Upvote")
    expect(last.locator(".score")).to_have_text("2")
    page.keyboard.press("s")
    expect(last.get_by_role("button", name="Unsave")).to_be_visible()
    page.locator(".post .up").dispatch_event("click")
    expect(page.locator(".post .score")).to_have_text("2")
    before = last.bounding_box()
    follow(last, "host")
    page.wait_for_url("/u/host/")
    page.go_back()
    expect(last.get_by_role("button", name="Upvote")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_text("A comment", exact=True)).to_be_hidden()
    expect(page.locator(".post .score")).to_have_text("2")
    eventually(lambda: last.bounding_box() == before)
    page.locator(".menu summary").click()
    press(page, "Log out")
    page.wait_for_url("/")
    page.go_back()
    expect(page.get_by_role("link", name="Sign up")).to_be_visible()


def test_a_wiki_draft_that_is_restored_over_a_newer_page_still_meets_the_conflict(site, join):
    page = join()
    writer = {"username": page.username, "password": PASSWORD}
    writer = {"Authorization": f"Bearer {site.api('POST', 'tokens', **writer)['token']}"}
    site.api("POST", "communities", writer, name="guides")
    site.api("PUT", "communities/guides/wiki/pages/faq", writer, body="First")
    page.goto("/r/guides/wiki/edit/faq")
    page.get_by_label("Text").fill("*Mine*")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".preview em")).to_have_text("Mine")
    site.api("PUT", "communities/guides/wiki/pages/faq", writer, body="Theirs")
    page.reload()
    expect(page.get_by_label("Text")).to_have_value("*Mine*")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("ins")).to_have_text("Theirs")
    page.get_by_role("button", name="Replace their version").click()
    expect(page.locator("article em")).to_have_text("Mine")


def test_allowing_an_app_leaves_for_its_address(site, join):
    # To a browser, the site's other name is another origin.
    callback = site.url.replace("127.0.0.1", "localhost") + "/healthz"
    app = site.api("POST", "apps", site.host, name="Tea bot", kind="web", redirectUri=callback)
    asking = {
        "client_id": app["clientId"],
        "redirect_uri": callback,
        "response_type": "code",
        "scope": "read",
    }
    page = join()
    page.goto(f"/api/v1/authorize?{urlencode(asking)}")
    page.get_by_role("button", name="Allow").click()
    page.wait_for_url(f"{callback}?code=*")
