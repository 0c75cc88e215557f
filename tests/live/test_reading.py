"""Articles as nginx serves them, and as a browser reads them."""

import psycopg
import pytest
from playwright.sync_api import expect

from tests.articles.steps import SECRET, TEXT
from tests.factories import PASSWORD
from tests.live.site import eventually


def publish(site, title="An article", body=TEXT, **choices):
    draft = site.api("POST", "drafts", site.host, title=title, body=body)["draftId"]
    return site.api("POST", f"drafts/{draft}/publish", site.host, **choices) | {"draftId": draft}


@pytest.fixture(scope="module")
def shelf(site):
    return {name: publish(site, name, metered=True)["url"] for name in ("a1", "a3", "a7", "a9")}


def read(page, address, notice):
    page.goto(address)
    expect(page.get_by_text(notice)).to_be_visible()
    return SECRET in page.content()


def test_three_are_free_and_then_none_until_the_month_turns(join, site, shelf):
    page = join(as_visitor=True)
    for name, notice in (("a1", "2 free articles"), ("a7", "1 free article"), ("a1", "1 free article")):
        assert read(page, shelf[name], f"You have {notice} left this month.")
    assert read(page, shelf["a9"], "You have no more free articles this month.")
    assert not read(page, shelf["a3"], "You have read all of this month’s free articles.")
    expect(page.get_by_role("link", name="Read the rest")).to_have_count(0)

    site.sign_up("late_joiner")
    page.get_by_role("main").get_by_role("link", name="Log in").click()
    page.get_by_label("Username").fill("late_joiner")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(shelf["a3"])
    assert not read(page, shelf["a3"], "You have read all of this month’s free articles.")

    # The site's clock cannot be set, so its past is moved instead.
    with psycopg.connect(site.store("DATABASE_URL")) as database:
        database.execute("UPDATE articles_meter SET month = month - interval '1 month'")
    assert read(page, shelf["a3"], "You have 2 free articles left this month.")


def test_tabs_that_a_new_visitor_opens_together_share_one_meter(join, shelf):
    first = join(as_visitor=True)
    held = []
    first.context.route("**/rest", lambda route: held.append(route))
    tabs = [first.context.new_page() for _ in shelf]
    for tab, address in zip(tabs, shelf.values(), strict=True):
        tab.goto(address)
    eventually(lambda: first.wait_for_timeout(10) or len(held) == 4)
    for route in held:
        route.continue_()
    for tab in tabs:
        expect(tab.locator(".paywall[aria-busy]")).to_have_count(0)
    assert sum(SECRET in tab.content() for tab in tabs) == 3


def test_without_javascript_a_link_gives_the_rest(join, shelf):
    page = join(as_visitor=True, java_script_enabled=False)
    assert not read(page, shelf["a1"], "Anyone can read 3 articles like this each month.")
    page.get_by_role("link", name="Read the rest").click()
    expect(page.get_by_text(SECRET)).to_be_visible()
    expect(page.get_by_text("You have 2 free articles left this month.")).to_be_visible()


def test_taps_are_gathered_into_one_total_and_a_writer_is_followed(join, site):
    article, page, sent = publish(site), join(), []
    page.on("request", lambda request: request.method == "PUT" and sent.append(request.post_data_json))
    page.clock.install()
    page.goto(article["url"])
    button = page.get_by_role("button", name="Clap")
    expect(button).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    for taps, total in ((7, 7), (60, 50)):
        button.evaluate("(button, taps) => { while (taps--) button.click() }", taps)
        expect(button).to_have_accessible_name(f"Clap {total}")
        # The button first reads the latest count, from the same address.
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.clock.run_for(1000)
        eventually(
            lambda total=total: site.api("GET", f"articles/{article['articleId']}/claps")["total"] == total
        )
    assert sent == [{"claps": 7}, {"claps": 50}]
    page.clock.resume()

    page.get_by_role("button", name="Follow").click()
    expect(page.get_by_role("button", name="Unfollow")).to_be_visible()
    page.get_by_role("link", name="Your feed").click()
    expect(page.locator(".post").first).to_contain_text("50 claps")


def test_a_tap_adds_to_the_claps_that_were_given_in_another_tab(join, site):
    article, first = publish(site), join()
    tabs = [first, first.context.new_page()]
    for tab in tabs:
        tab.goto(article["url"])
        expect(tab.get_by_role("button", name="Clap 0")).to_be_visible()
    for tab, taps, total in zip(tabs, (3, 1), (3, 4), strict=True):
        tab.get_by_role("button", name="Clap").click(click_count=taps)
        eventually(
            lambda total=total: site.api("GET", f"articles/{article['articleId']}/claps")["total"] == total
        )


def test_a_covered_article_is_free_until_it_is_opened_and_then_reads_as_one_text(join, site):
    paragraph = "It *goes on and on " + "and on " * 300 + "to* the end."
    article = publish(site, body=f"{paragraph}\n\n{TEXT * 5}", metered=True, spoiler=True)
    page, asked = join(as_visitor=True), []
    page.on("request", lambda request: request.url.endswith("/rest") and asked.append(request))
    page.goto(article["url"])
    expect(page.get_by_role("button", name="Follow")).to_be_visible()
    assert asked == []
    page.get_by_text("Show spoiler").click()
    expect(page.locator(".prose p").first).to_have_text(paragraph.replace("*", ""))
    expect(page.locator(".prose em")).to_have_count(1)


def test_reloading_a_metered_article_keeps_the_readers_place(join, site):
    page = join(as_visitor=True)
    assert read(page, publish(site, body=TEXT * 9, metered=True)["url"], "2 free articles left")
    page.evaluate("scrollTo(0, 4000)")
    page.reload()
    expect(page.locator("html")).to_have_js_property("scrollTop", 4000)


def test_nginx_serves_the_page_by_itself_and_stops_as_soon_as_it_is_taken_down(site):
    article = publish(site)
    by_django = site.http.get(f"/things/{article['articleId']}/rest/")
    site.http.cookies.clear()
    web = site.process("web")
    frozen = [web, *web.children()]
    try:
        for process in frozen:
            process.suspend()
        for headers in ({}, {"Cookie": "sessionid=abcdefgh; meter=x"}, {"Accept-Encoding": "identity"}):
            answer = site.http.get(f"{article['url']}?utm_source=x", headers=headers, timeout=10)
            assert (SECRET in answer.text, "set-cookie" in answer.headers) == (True, False)
    finally:
        for process in frozen:
            process.resume()
    guards = ("content-security-policy", "cross-origin-opener-policy", "referrer-policy", "content-type")
    for name in (*guards, "x-content-type-options", "x-frame-options"):
        assert answer.headers[name] == by_django.headers[name]
    assert "s-maxage=30" in answer.headers["cache-control"]

    site.api(
        "PATCH", f"drafts/{article['draftId']}", site.host, base=1, change={"at": 0, "insert": "Afresh. "}
    )
    site.api("POST", f"drafts/{article['draftId']}/publish", site.host)
    assert "Afresh." in site.http.get(article["url"]).text
    assert site.run("render_articles").stdout.startswith("Articles rendered: ")
    site.api("PUT", f"removals/{article['articleId']}", site.host)
    assert site.http.get(article["url"]).status_code == 404
