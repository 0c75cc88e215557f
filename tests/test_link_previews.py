"""Every request goes to the test's own servers. 127.0.0.1 plays the public web, and 127.0.0.2 the inside."""

import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address, ip_network

import pytest

from core import fetching
from tests.doors import work
from tests.factories import image_file

pytestmark = pytest.mark.django_db

HTML = {"Content-Type": "text/html"}


@contextmanager
def server(host, port=0):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            mock.asked.append((self.headers["Host"].partition(":")[0], self.path))
            headers, body = mock.pages.get(self.path, (HTML, b"<title>Inside</title>"))
            self.send_response(302 if "Location" in headers else int(headers.get("Status", 200)))
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            with suppress(OSError):
                for chunk in body() if callable(body) else [body]:
                    self.wfile.write(chunk)

        def log_message(self, *details):
            pass

    with ThreadingHTTPServer((host, port), Handler) as mock:
        mock.pages, mock.asked, mock.port = {}, [], mock.server_address[1]
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        try:
            yield mock
        finally:
            mock.shutdown()


@pytest.fixture
def web(settings, monkeypatch):
    settings.LINK_PREVIEWS_ON, settings.PREVIEW_NETWORKS = True, [ip_network("127.0.0.1/32")]
    with server("127.0.0.1") as public, server("127.0.0.2", public.port) as inside:
        public.inside, resolve = inside, socket.getaddrinfo
        public.dns = {"news.test": [["127.0.0.1"]], "inside.test": [["127.0.0.2"]]}

        def mock_dns(host, port, *args, **options):
            answers = public.dns.get(host.decode() if isinstance(host, bytes) else host, [[host]])
            addresses = answers.pop(0) if len(answers) > 1 else answers[0]
            return [
                a
                for one in addresses
                for a in resolve(one, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)
            ]

        monkeypatch.setattr(socket, "getaddrinfo", mock_dns)
        yield public


@pytest.fixture
def preview_of(web, tea, author):
    def preview_of(path="/", host="news.test"):
        post = author.submit(url=f"http://{host}:{web.port}{path}")
        assert post["preview"] is None, "the request does not wait for it"
        work()
        return author.read(f"posts/{post['postId']}")["preview"]

    return preview_of


def test_the_title_and_picture_are_fetched_and_served_from_this_site(web, preview_of, visitor):
    web.pages["/"] = {"Location": "/2026/story"}, b""
    tags = (
        '<meta property="og:title" content=" R&amp;D &lt;b&gt; "><meta property="og:image" content="cover">'
    )
    web.pages["/2026/story"] = HTML, f"<script>{'x' * 500_000}</script><title>No</title>{tags}".encode()
    web.pages["/2026/cover"] = {"Content-Type": "image/png"}, image_file().read()
    preview = preview_of()
    assert preview["title"] == "R&D <b>"
    assert visitor.get(preview["thumbnailUrl"])["Content-Type"] == "image/webp"
    assert "R&amp;D &lt;b&gt;" in visitor.page("/r/tea/")
    assert {host for host, _ in web.asked} == {"news.test"}


@pytest.mark.parametrize(
    ("content_type", "page"),
    [
        ("text/html; charset=Shift_JIS", "<title>お茶</title>".encode("shift_jis")),
        ("text/html", "<meta charset=euc-jp><title>お茶</title>".encode("euc_jp")),
        ("TEXT/HTML; charset=nonsense", "\ufeff<TITLE>\n お茶\x08\n</TITLE>".encode()),
        (
            "text/html",
            '<meta name="twitter:title" content="お茶"><meta property="og:image" content="/">'.encode(),
        ),
        ("text/html", '<title>お茶</title><meta property="og:image" content="http://[x">'.encode()),
        ("text/html", "<title>お茶</title>".encode() + b"<div>" * 200_000),
        (
            "text/html",
            b"<meta " + b" ".join(b"a%d" % n for n in range(120_000)) + "><title>お茶</title>".encode(),
        ),
        ("text/html", '<title>お茶</title><meta property="og:image" content="//news.test:99999/">'.encode()),
    ],
    ids=range(8),
)
def test_pages_as_they_really_come(web, preview_of, content_type, page):
    web.pages["/"] = {"Content-Type": content_type}, page
    assert preview_of() == {"title": "お茶", "thumbnailUrl": None}


def test_latin_1_is_read_as_browsers_read_it(web, preview_of):
    web.pages["/"] = (
        {"Content-Type": "text/html; charset=iso-8859-1"},
        b"<meta name=og:title content='It\x92s > 1 < 2'>",
    )
    assert preview_of()["title"] == "It’s > 1 < 2"


@pytest.mark.parametrize(
    ("label", "codec", "title"),
    [
        ("iso-8859-1", "cp1252", "Wait… for tea"),
        ("us-ascii", "cp1252", "Thé"),
        ("shift_jis", "cp932", "①お茶"),
        ("gb2312", "gbk", "喆茶"),
        ("windows-874", "cp874", "ชา"),
        ("iso-8859-1", "utf-8-sig", "Thé"),
        ("utf-16", "utf-16", "Thé"),
    ],
)
def test_a_charset_means_what_it_means_to_a_browser(web, preview_of, label, codec, title):
    web.pages["/"] = {"Content-Type": f"text/html; charset={label}"}, f"<title>{title}</title>".encode(codec)
    assert preview_of()["title"] == title


def test_a_link_to_an_image_is_its_own_picture(web, preview_of):
    web.pages["/"] = {"Content-Type": "image/jpeg"}, image_file("JPEG").read()
    assert preview_of()["thumbnailUrl"]


def test_the_inside_is_reached_when_the_operator_allows_it(web, preview_of, settings):
    settings.PREVIEW_NETWORKS = [ip_network("127.0.0.0/30")]
    assert preview_of(host="inside.test")["title"] == "Inside"


@pytest.mark.parametrize("host", ["127.0.0.2", "inside.test", "[::ffff:127.0.0.2]", "mixed.test"])
def test_no_spelling_redirect_or_picture_reaches_the_inside(web, preview_of, host):
    web.dns["mixed.test"] = [["127.0.0.1", "127.0.0.2"]]
    target = f"http://{host}:{web.port}/"
    web.pages["/hop"], web.pages["/moved"] = ({"Location": "/moved"}, b""), ({"Location": target}, b"")
    web.pages["/story"] = HTML, f'<title>Story</title><meta property="og:image" content="{target}">'.encode()
    assert preview_of(host=host) is None
    assert preview_of("/hop") is None
    assert preview_of("/story") == {"title": "Story", "thumbnailUrl": None}
    assert web.inside.asked == []
    assert [path for _, path in web.asked] == ["/hop", "/moved", "/story"]


def test_a_name_that_changes_its_answer_does_not_reach_the_inside(web, preview_of):
    web.pages |= {"/": (HTML, b"<title>Public</title>"), "/again": ({"Location": "/"}, b"")}
    web.dns["news.test"] = [["127.0.0.1"], ["127.0.0.2"]]
    assert preview_of()["title"] == "Public"
    web.dns["news.test"] = [["127.0.0.1"], ["127.0.0.2"]]
    assert preview_of("/again") is None
    assert web.inside.asked == []


def test_which_addresses_count_as_public():
    """Only the rule is asked here; nothing is connected to."""
    inner = (
        "0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.1 169.254.0.1 172.16.0.1 192.168.0.1 224.0.0.1 255.255.255.255"
    )
    inner += " :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 2001::1 2002:a00:1::"
    inner += " fc00::1 fe80::1 fec0::1 ff02::1"
    assert [one for one in inner.split() if fetching.is_allowed(ip_address(one))] == []
    assert all(fetching.is_allowed(ip_address(one)) for one in ("93.184.216.34", "2606:2800:220:1::1"))


def test_endless_stalled_looping_and_unwanted_answers_end(web, preview_of, monkeypatch):
    over = threading.Event()

    def endless():
        yield b"<title>Endless</title>"
        while not over.is_set():
            yield bytes(65536)

    def dripping():
        while not over.wait(0.05):
            yield b" "

    def stalled():
        over.wait()
        return []

    web.pages["/stalled"] = HTML, stalled
    web.pages["/endless"], web.pages["/binary"] = (
        (HTML, endless),
        ({"Content-Type": "application/zip"}, endless),
    )
    web.pages["/loop"], web.pages["/file"] = ({"Location": "/loop"}, b""), ({"Location": "file:///x"}, b"")
    web.pages["/gone"], web.pages["/drip"] = (
        (HTML | {"Status": "404"}, b"<title>404</title>"),
        (HTML, dripping),
    )
    try:
        assert preview_of("/endless")["title"] == "Endless"
        assert [preview_of(path) for path in ("/binary", "/loop", "/file", "/gone")] == [None] * 4
        assert preview_of(host="unknown.test") is None
        monkeypatch.setattr(fetching, "MAX_SECONDS", 0.3)
        assert [preview_of(path) for path in ("/drip", "/stalled")] == [None] * 2
    finally:
        over.set()


def test_nothing_is_fetched_when_previews_are_off_or_the_post_has_gone(web, preview_of, author, settings):
    author.api("DELETE", f"posts/{author.submit(url=f'http://news.test:{web.port}/')['postId']}")
    work()
    settings.LINK_PREVIEWS_ON = False
    assert preview_of() is None
    assert web.asked == []


def test_a_link_that_was_posted_there_before_gets_a_notice_first(tea, author, stranger, moderator):
    first = author.submit(title="The first", url="https://www.example.org/tea/?b=2&a=1")["postId"]
    moderator.api("PUT", f"removals/{author.submit(url='example.org/tea?a=1&b=2')['postId']}")
    again = "HTTP://Example.org/tea?a=1&utm_source=x&b=2#top"
    assert stranger.listed("communities/tea/duplicates", url=again) == [first]
    assert stranger.listed("communities/tea/duplicates", url="example.org/tea?a=2&b=2") == []
    typed = {"title": "Again", "kind": "link", "url": again}
    warned = stranger.post("/r/tea/submit/", typed)
    assert (warned.status_code, "posted here before" in warned.text, "The first" in warned.text) == (
        200,
        True,
        True,
    )
    assert stranger.post("/r/tea/submit/", typed | {"repost": again}).status_code == 302
    stranger.api("POST", "communities", {"name": "coffee"})
    assert stranger.post("/r/coffee/submit/", typed).status_code == 302
