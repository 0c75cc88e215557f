"""What holds for every endpoint: tokens, scopes, errors, limits and `.json`."""

import re

import pytest
from django.utils import timezone
from praw.exceptions import RedditAPIException
from prawcore import Forbidden, InsufficientScope, NotFound, TooLarge, TooManyRequests

from accounts.tokens import issue_token
from interop.oauth.models import AccessToken
from interop.oauth.scopes import SCOPES
from interop.reddit_api import content
from interop.reddit_api.urls import ENDPOINTS
from tests.doors import Caller, work
from tests.reddit_api.steps import names, refused

PARAMETER = re.compile(r"<\w+:(\w+)>")
DECIDING = {"type": "banned", "thing_id": "t3_1"}  # what chooses the scope, where an endpoint has several
NAMES = """action after before body children conversationIds css_class depth dir duration entity filter
flair_csv flair_id flair_template_id from_sr how id ids json kind label limit link link_id link_type mod
name note note_id num num_hours old_short_name only page permissions previous q r reason reddit_id
short_name sort sr srName sr_name state subject subreddit subreddits t text thing_id title to type url user
users v"""


def with_token(reddit):
    """A caller that sends its token and follows none of PRAW's habits."""
    reddit.auth.scopes()
    return Caller(headers={"Authorization": f"bearer {reddit._core.authorizer.access_token}"})


def call(caller, endpoint, params, **values):
    address = "/" + PARAMETER.sub(lambda found: values.get(found[1], "1"), endpoint.route)
    if endpoint.method == "PATCH":
        return caller.patch(address, params, "application/json")
    if endpoint.method == "POST":
        return caller.post(address, params)
    return caller.generic(endpoint.method, address, query_params=params)


def test_every_endpoint_needs_its_scope(bot_of, moderator, tea):
    caller = with_token(bot_of(moderator, scopes=[]))
    for endpoint in ENDPOINTS:
        assert endpoint.scope in {None, *SCOPES}
        AccessToken.objects.update(scopes=[*SCOPES.keys() - {endpoint.scope}] if endpoint.scope else [])
        response = call(caller, endpoint, DECIDING, name="tea")
        assert response.status_code == 403, endpoint
        assert response["WWW-Authenticate"].endswith('error="insufficient_scope"'), endpoint


def test_a_scope_opens_its_own_endpoints_and_no_others(bot_of, moderator, author, post_id):
    author.write_to("moderator")
    reddit = bot_of(moderator, scopes=["submit", "modcontributors"])
    reddit.submission(post_id[3:]).reply("Allowed")
    reddit.subreddit("tea").banned.add("author")
    [message] = bot_of(moderator, scopes=["privatemessages"]).inbox.messages()
    for act in (
        lambda: reddit.post("api/comment", data={"thing_id": message.fullname, "text": "x"}),
        lambda: reddit.subreddit("tea").moderator.invite("author"),
        reddit.user.me,
    ):
        with pytest.raises(InsufficientScope):
            act()


@pytest.mark.slow
@pytest.mark.parametrize(
    "value", ["", "\x00", "tea", "author", "-1", "9" * 30, "t3_zzzzzzzzzzzz", "[[]]", "+"]
)
def test_no_parameter_breaks_an_endpoint(mod, post_id, value):
    caller, names = with_token(mod), NAMES.split()
    sound = {"id": post_id, "thing_id": post_id, "link_id": post_id, "name": "author", "user": "author"}
    sound |= dict.fromkeys(["sr", "r", "srName", "subreddit"], "tea") | {"type": "banned", "limit": "5"}
    for endpoint in {endpoint.view: endpoint for endpoint in ENDPOINTS}.values():
        for params in (dict.fromkeys(names, value), dict.fromkeys(names, value) | sound):
            response = call(caller, endpoint, params, name="tea", username="author", post_id=post_id[3:])
            assert response.status_code in {200, 302, 400, 403, 404, 409}, endpoint
            assert response.status_code == 302 or response["Content-Type"] == "application/json"


def test_an_expired_token_is_replaced_and_a_wrong_one_named(writer, visitor):
    writer.user.me()
    AccessToken.objects.update(expires_at=timezone.now())
    assert writer.user.me(use_cache=False).name == "author"
    for headers in ({"Authorization": "bearer wrong"}, {}):
        response = visitor.get("/api/v1/me", headers=headers)
        assert (response.status_code, response["WWW-Authenticate"][-21:]) == (401, 'error="invalid_token"')


def test_an_app_with_no_user_only_reads(bot_of, author, post_id):
    reddit = bot_of(author, read_only=True)
    assert names(reddit.front.hot()) == [post_id]
    with refused("USER_REQUIRED"):
        reddit.submission(post_id[3:]).reply("Hello")
    with pytest.raises(Forbidden):
        list(reddit.inbox.all())


def test_what_is_not_offered_is_a_json_404(mod, post_id):
    tea = mod.subreddit("tea")
    for act in (
        tea.traffic,
        mod.user.multireddits,
        mod.user.karma,
        lambda: tea.wiki.banned.add("author"),
        lambda: tea.submit("A chat", selftext="", discussion_type="CHAT"),
        lambda: tea.mod.removal_reasons.add(title="x", message="x"),
        lambda: tea.submit("A poll", poll={"options": ["a", "b"], "duration": 1}),
        lambda: mod.user.pin(mod.submission(post_id[3:])),
        lambda: mod.get("accounts/settings/"),
    ):
        with pytest.raises(NotFound) as caught:
            act()
        assert caught.value.response.json()["error"] == 404
    with pytest.raises(TooLarge):
        tea.submit("Long", selftext="x" * 3_000_000)


def test_a_write_that_fails_after_it_was_made_is_undone(writer, visitor, post_id, monkeypatch):
    draw, failures = content.drawn_by_id, [RuntimeError("once")]

    def failing_once(*arguments):
        if failures:
            raise failures.pop()
        return draw(*arguments)

    monkeypatch.setattr(content, "drawn_by_id", failing_once)
    monkeypatch.setattr("prawcore.sessions.time.sleep", lambda seconds: None)
    writer.submission(post_id[3:]).reply("Once")
    assert [one["body"] for one in visitor.read(f"posts/{post_id}/comments")["tree"]] == ["Once"]


def test_the_allowance_is_reported_and_then_refused(writer, reader, settings, monkeypatch):
    waits = []
    monkeypatch.setattr("prawcore.rate_limit.time.sleep", waits.append)
    settings.RATE_LIMITS_ON = True
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"reddit_api": "3 per 10 minutes"}
    for remaining in (2, 1, 0):
        writer.user.me(use_cache=False)
        assert (writer.auth.limits["remaining"], writer.auth.limits["used"]) == (remaining, 3 - remaining)
    with pytest.raises(TooManyRequests) as caught:
        writer.user.me(use_cache=False)
    assert 0 < int(caught.value.retry_after) <= 600
    assert waits[-1] > 400, "PRAW waits for the reset"
    assert reader.user.me().name == "stranger"


@pytest.mark.parametrize(
    ("allowance", "words"), [("1 per 5 minutes", "5 minutes"), ("1 per minute", r"\d\d seconds")]
)
def test_writing_too_often_says_how_long_to_wait(writer, post_id, settings, allowance, words):
    settings.RATE_LIMITS_ON, settings.RATE_LIMITS = True, settings.RATE_LIMITS | {"comment": allowance}
    writer.submission(post_id[3:]).reply("One")
    with pytest.raises(RedditAPIException) as caught:
        writer.submission(post_id[3:]).reply("Two")
    [error] = caught.value.items
    assert error.error_type == "RATELIMIT"
    assert re.fullmatch(words, writer._ratelimit_regex.search(error.message)[0])


def test_public_pages_answer_with_json_appended(tea, author, visitor):
    post = author.submit(title="R&D <b>", body="*a* < b")
    comment = author.comment(post["postId"])
    work()
    for page in ("/", "/new/", "/r/tea/", "/r/all/top/", "/u/author/posts/", "/user/author/submitted/"):
        for address in {f"{page}.json", f"{page.rstrip('/') or '/'}.json"}:
            [child] = visitor.get(address).json()["data"]["children"]
            assert child["data"]["title"] == "R&amp;D &lt;b&gt;", address
    for page in (post["permalink"], comment["permalink"], f"/comments/{post['postId'][3:]}"):
        [head], [reply] = (part["data"]["children"] for part in visitor.get(f"{page}.json?raw_json=1").json())
        assert (head["data"]["title"], reply["data"]["name"]) == ("R&D <b>", comment["commentId"])
    assert child["data"]["selftext_html"].endswith("&lt;/em&gt; &amp;lt; b&lt;/p&gt;&lt;/div&gt;")
    assert visitor.get("/r/tea/about.json").json()["data"]["user_is_subscriber"] is None
    assert visitor.get("/no/such/page.json").json()["error"] == 404
    assert not visitor.cookies


def test_a_cookie_or_a_token_of_v1_opens_nothing_here(moderator, post_id):
    assert moderator.get("/r/tea/about/modqueue.json").status_code == 403
    assert moderator.post("/api/remove", {"id": post_id}).status_code == 401
    bot = Caller(headers={"Authorization": f"Bearer {issue_token(actor=moderator.user)[1]}"})
    assert bot.get("/api/v1/me").status_code == 401
    proxied = Caller(headers={"Authorization": "Bearer of.a.proxy", "Accept": "text/html"})
    assert {caller.page("/r/tea/")[:15].lower() for caller in (bot, proxied)} == {"<!doctype html>"}
