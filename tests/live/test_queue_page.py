"""A moderator's round on a phone."""

import pytest
from playwright.sync_api import expect

from tests.factories import PASSWORD
from tests.live.test_looks import TEXTS, width_of

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


@pytest.fixture
def moderating(site, join):
    """A moderator's page and token, with that many reported comments."""

    def moderating(count, **options):
        page = join(**PHONE, **options)
        token = site.api("POST", "tokens", username=page.username, password=PASSWORD)["token"]
        bot, route = {"Authorization": f"Bearer {token}"}, f"communities/{page.username}"
        site.api("POST", "communities", bot, name=page.username)
        site.api("PATCH", route, bot, rules=[{"title": "Be kind"}, {"title": "Stay on the subject"}])
        post = site.api("POST", f"{route}/posts", bot, title="A thread")["postId"]
        for number in range(count):
            text = f"{number}\n\n{TEXTS[number % 4]}"
            comment = site.api("POST", f"posts/{post}/comments", site.host, body=text)["commentId"]
            site.api("POST", f"reports/{comment}", bot, rule=1)
        page.goto("/mod/queue/")
        return page, lambda: [
            one["details"] or one["action"] for one in site.api("GET", f"{route}/log?limit=100", bot)["items"]
        ]

    return moderating


def test_clearing_fifty_items(moderating):
    page, log = moderating(50)
    cases, count = page.locator(".case"), page.locator('[data-js-count="/mod/queue/"]')
    for number in range(25):
        expect(count).to_have_text(str(50 - number))
        assert width_of(page) == 390
        expect(cases.first.locator("header")).to_be_in_viewport()
        if number == 24:
            cases.first.get_by_text("Another reason").tap()
        name = (
            "Remove: Stay on the subject"
            if number == 24
            else ("Approve", "Remove Be kind", "Spam")[number % 3]
        )
        button = cases.first.get_by_role("button", name=name, exact=True)
        assert button.bounding_box()["height"] >= 44
        button.tap()
    expect(page.get_by_role("link", name="Next page")).to_be_focused()
    page.locator(".decided").last.get_by_role("button", name="Restore").tap()
    expect(page.locator(".decided").last).to_contain_text("Approved")

    page.get_by_role("link", name="Next page").tap()
    bulk = page.locator("#bulk")
    expect(bulk).to_be_hidden()
    cases.first.get_by_label("Select").tap()
    bulk.get_by_label("All").tap()
    expect(bulk).to_contain_text("25/25")
    expect(bulk).to_be_in_viewport(ratio=1)
    bulk.get_by_label("Reason for removing").fill("A raid")
    bulk.get_by_label("Reason for removing").press("Enter")
    bulk.get_by_role("button", name="Remove").tap()
    expect(page.get_by_text("Removed 25 items.")).to_be_visible()
    expect(page.get_by_text("Nothing more is waiting")).to_be_visible()
    assert log()[::-1][1:] == [
        *["approve", "Be kind", "spam"] * 8,
        "Stay on the subject",
        "restore_comment",
        *["A raid"] * 25,
    ]


def test_the_queue_works_without_javascript(moderating):
    page, log = moderating(2, java_script_enabled=False)
    page.locator(".case").first.get_by_role("button", name="Approve").click()
    page.get_by_label("Select", exact=True).check()
    page.locator("#bulk").get_by_role("button", name="Spam").click()
    expect(page.get_by_text("Nothing more is waiting")).to_be_visible()
    assert log()[:2] == ["spam", "approve"]
