"""Search on whole sites, with their real workers: in a browser, and across an outage of OpenSearch."""

import selectors
import socket
import threading
import uuid
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from ops.stack.sockets import free_port
from tests.live.site import Site, eventually


def found(site, q, **query):
    return site.http.get("/v1/search", params={"q": q, **query}).json().get("results")


def test_names_complete_by_keyboard_and_by_mouse(join, site):
    for name in ("breadmakers", "breadboards"):
        site.api("POST", "communities", site.host, name=name)
    eventually(lambda: len(found(site, "brea", type="communities")) == 3)
    page = join(as_visitor=True)
    box, options = page.get_by_role("combobox"), page.get_by_role("option")
    page.keyboard.press("/")
    page.keyboard.type("bread")
    expect(options.locator(".community")).to_have_text(["r/bread", "r/breadboards", "r/breadmakers"])
    box.press("Escape")
    expect(options).to_have_count(0)
    box.press("m")
    expect(options).to_have_count(1)
    box.press("ArrowDown")
    expect(options).to_have_attribute("aria-selected", "true")
    box.press("Enter")
    page.wait_for_url("/r/breadmakers/")
    box.fill("r/breadb")
    options.click()
    page.wait_for_url("/r/breadboards/")


@pytest.mark.parametrize("scripts", [True, False])
def test_from_a_threads_box_to_the_comment(join, site, thread, scripts):
    word = uuid.uuid4().hex
    comment = site.api("POST", f"posts/{thread['postId']}/comments", site.host, body=f"Remember {word}?")
    eventually(lambda: found(site, word, type="comments"))
    page = join(as_visitor=True, java_script_enabled=scripts)
    page.goto(thread["permalink"])
    page.get_by_label("Search this thread").fill(word)
    page.keyboard.press("Enter")
    expect(page.locator(".result mark")).to_have_text([word])
    page.get_by_role("link", name="Read it in its thread").click()
    expect(page.locator(".comment.focus")).to_have_id(comment["commentId"])


@contextmanager
def relay(port, to_port):
    """Passes connections on for as long as the block lasts, and then drops them."""

    def run():
        while not over.is_set():
            for ready, _ in waiting.select(0.05):
                if ready.fileobj is listener:
                    near = sockets.enter_context(listener.accept()[0])
                    far = sockets.enter_context(socket.create_connection(("127.0.0.1", to_port)))
                    waiting.register(near, selectors.EVENT_READ, far)
                    waiting.register(far, selectors.EVENT_READ, near)
                    continue
                with suppress(OSError):
                    if data := ready.fileobj.recv(65536):
                        ready.data.sendall(data)
                        continue
                waiting.unregister(ready.fileobj)

    with ExitStack() as sockets, selectors.DefaultSelector() as waiting:
        listener, over = sockets.enter_context(socket.create_server(("127.0.0.1", port))), threading.Event()
        waiting.register(listener, selectors.EVENT_READ)
        (thread := threading.Thread(target=run)).start()
        try:
            yield
        finally:
            over.set()
            thread.join()


def test_a_site_starts_without_its_opensearch_and_catches_up_whenever_it_is_there(opensearch_url, tmp_path):
    port, real_port = free_port(), urlsplit(opensearch_url).port
    settings = {"UPTHREAD_SEARCH_URL": f"http://127.0.0.1:{port}", "UPTHREAD_SEARCH_PREFIX": uuid.uuid4().hex}
    with Site(tmp_path, UPTHREAD_RATE_LIMITS="off", **settings) as site:
        site.start()
        host = site.sign_up("host")
        site.api("POST", "communities", host, name="tea")
        for count in (1, 2):
            assert site.http.get("/v1/search?q=samovar").status_code == 503
            site.api("POST", "communities/tea/posts", host, title=f"Samovar {count}")
            eventually(lambda count=count: len(site.api("GET", "communities/tea/posts")["posts"]) == count)
            assert site.http.get("/readyz").status_code == 200
            with relay(port, real_port):
                eventually(lambda count=count: len(found(site, "samovars") or ()) == count)

        site.env["UPTHREAD_SEARCH_URL"] = ""
        assert "The running site has another UPTHREAD_SEARCH_URL" in site.run("reindex").stderr
        del site.env["UPTHREAD_SEARCH_URL"]
        assert "OpenSearch cannot be reached" in site.run("reindex").stderr
        with relay(port, real_port):
            assert "rebuilt (communities: 1, posts: 2" in site.run("reindex").stdout
