import os
import re
import shutil
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.factories import PASSWORD
from tests.live.site import Site
from tests.mailbox import Mailbox

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the browser tests need Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    with Mailbox() as mailbox:
        settings = {"UPTHREAD_RATE_LIMITS": "off", "UPTHREAD_EMAIL_URL": f"smtp://127.0.0.1:{mailbox.port}"}
        with Site(tmp_path_factory.mktemp("site"), **settings) as site:
            site.setup_link = re.search(r"/accounts/setup/\S+", site.start("--demo"))[0]
            site.host, site.mailbox, site.community = site.sign_up("host"), mailbox, "bread"
            yield site


@pytest.fixture
def join(browser, site):
    """Opens a window and signs up in it. No script may fail there, or break the Content-Security-Policy."""
    contexts, errors = [], []

    def join(*, as_visitor=False, **options):
        contexts.append(browser.new_context(base_url=site.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        page.goto("/")
        if as_visitor:
            return page
        page.username = f"u{uuid.uuid4().hex[:12]}"
        page.get_by_role("link", name="Sign up").click()
        page.get_by_label("Username").fill(page.username)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign up").click()
        page.wait_for_url("/")
        return page

    yield join
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def thread(site):
    post = site.api("POST", f"communities/{site.community}/posts", site.host, title="A thread")
    comment = site.api("POST", f"posts/{post['postId']}/comments", site.host, body="A comment")
    return post | comment | {"permalink": post["permalink"]}
