"""What another site can do with a reader's browser: send its cookie along, or bounce it somewhere."""

import re
from urllib.parse import urljoin, urlsplit

import pytest
from django.db import connection, transaction
from django.urls import get_resolver

from interop.reddit_api.urls import ENDPOINTS
from tests.doors import Caller
from tests.factories import PASSWORD
from tests.reddit_api.clients import CALLBACK, OauthClient
from tests.test_leaks import FORM, addresses, routes, world  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_rate_limits")]

WRITE = re.compile(r'\b(?:INSERT INTO|DELETE FROM|(?<!FOR )(?<!KEY )(?<!DO )UPDATE) "?(\w+)')
EXPIRED, FAILED = "That form has expired", "CSRF Failed"
# No cookie counts at these: the proof is in the request itself.
WITHOUT_COOKIES = {
    "v1/accounts",
    "v1/tokens",
    "v1/password-resets",
    "api/v1/access_token",
    "api/v1/revoke_token",
    "inbox/unsubscribe/<str:secret>",
}
# Opening mail marks it as read. A secret for two-factor does nothing until a code from it is sent.
WRITE_WHEN_READ = {
    "inbox/messages/<int:conversation_id>/",
    "mod/modmail/<int:thread_id>/",
    "accounts/two-factor/on/",
}
ELSEWHERE = [
    "https://evil.example/",
    "//evil.example",
    "///evil.example",
    "/\\evil.example",
    "\\/evil.example",
    "/\t/evil.example",
    "/\n/evil.example",
    " //evil.example",
    "http:evil.example",
    "https:/evil.example",
    "http://testserver@evil.example/",
    "javascript:alert(1)",
    "/\r\nLocation: //evil.example",
]


@pytest.fixture
def every_address(world):  # noqa: F811
    """The first few ways to fill each route."""
    return {route: addresses(route, world.values)[:2] for route in routes(get_resolver().url_patterns)}


@pytest.fixture
def victim(world):  # noqa: F811
    """Who may do everything, and wrote most of what is there."""
    user = world.callers["author"].user
    user.is_staff = user.is_superuser = True
    user.save()
    return user


def undone(send, *args, **options):
    """The answer, and the tables that were written."""
    tables = set()

    def note(execute, sql, *more):
        tables.update(WRITE.findall(str(sql)))
        return execute(sql, *more)

    with transaction.atomic(), connection.execute_wrapper(note):
        response = send(*args, **options)
        transaction.set_rollback(True)
    return response, tables


@pytest.mark.slow
def test_no_route_takes_a_write_on_a_cookie_alone(every_address, victim):
    browser, unchecked = Caller(victim, enforce_csrf_checks=True), set()
    token = browser.form_at("/")["csrfmiddlewaretoken"]
    forgeries = [
        ("POST", {}),
        ("PUT", {"X-CSRFToken": "x" * 64}),
        ("DELETE", {"X-CSRFToken": token, "Origin": "https://evil.example"}),
    ]
    for route, (address, *_) in every_address.items():
        for method, headers in forgeries:
            response = browser.generic(method, address, headers=headers)
            if response.status_code != 403 or not (EXPIRED in response.text or FAILED in response.text):
                unchecked.add(route.removesuffix("/"))
    assert unchecked == WITHOUT_COOKIES
    assert browser.post("/v1/communities", {"name": "own"}, headers={"X-CSRFToken": token}).status_code == 201


@pytest.mark.slow
def test_following_a_link_changes_nothing(every_address, victim):
    browser, writing = Caller(victim), set()
    for route, some in every_address.items():
        if any(undone(browser.get, address, FORM)[1] for address in some):
            writing.add(route)
    assert writing == WRITE_WHEN_READ


def test_reddits_api_which_checks_no_token_knows_nobody_by_a_cookie(staff, visitor):
    writes = [one for one in ENDPOINTS if one.method != "GET"]
    assert len(writes) > 50
    for endpoint in writes:
        address = f"/{re.sub('<.*?>', '1', endpoint.route).rstrip('/')}.json"
        with_cookie, without = (caller.generic(endpoint.method, address) for caller in (staff, visitor))
        assert (with_cookie.status_code, with_cookie.content) == (without.status_code, without.content)


def leaves_the_site(location):
    """As a browser reads it, which drops tabs and line ends, and takes a backslash for a slash."""
    target = urlsplit(
        urljoin("http://testserver/", re.sub(r"[\t\r\n]", "", location).strip().replace("\\", "/"))
    )
    return (target.scheme, target.netloc) != ("http", "testserver") or bool(
        re.match(r"\s*[/\\]{2}", location)
    )


@pytest.mark.slow
def test_no_route_sends_a_reader_where_a_parameter_says(every_address, victim):
    names = ("next", "then", "redirect", "redirect_uri", "dest", "url", "_changelist_filters")
    lure, followed = dict.fromkeys(names, "//evil.example/"), 0
    for route, (address, *_) in every_address.items():
        for user in (victim, None) if not route.startswith("v1/") else ():
            browser = Caller(user, headers={"Referer": "https://evil.example/"})
            for send, data in ((browser.get, None), (browser.post, FORM | lure)):
                if location := undone(send, address, data, query_params=lure)[0].get("Location"):
                    assert not leaves_the_site(location), address
                    followed += 1
    assert followed > 100


@pytest.mark.parametrize("target", [*ELSEWHERE, "/r/tea/?a=1"], ids=ascii)
def test_next_is_followed_only_within_the_site(post_id, staff, target):
    account, query = {"username": "author", "password": PASSWORD}, {"next": target}
    answers = [
        Caller().post("/accounts/login/", account, query_params=query),
        Caller().post("/accounts/signup/", account | query | {"username": "mira"}),
        staff.post(f"/things/{post_id}/save/", query),
        staff.get("/admin/login/", query),
    ]
    for answer in answers:
        assert not leaves_the_site(answer.url)
        assert answer.url.startswith("/r/tea/?a=1") == (target not in ELSEWHERE)
    assert staff.post("/accounts/logout/", query).url == "/"


@pytest.mark.parametrize(
    "other",
    [
        f"{CALLBACK}/../x",
        f"{CALLBACK}.evil.example",
        f"{CALLBACK}@evil.example",
        f"{CALLBACK}?x",
        *ELSEWHERE[:2],
    ],
)
def test_an_app_is_answered_only_at_the_address_that_it_registered(author, stranger, other):
    asking = OauthClient.register(author, kind="web").asking(redirect_uri=other)
    for answer in (stranger.get(asking), stranger.post(asking, {"allow": "1"}), stranger.post(asking)):
        assert (answer.status_code, answer.get("Location")) == (400, None)
