import pytest

from tests.doors import Caller
from tests.factories import PASSWORD, image_file

pytestmark = pytest.mark.django_db


@pytest.fixture
def allow(settings, redis):
    def limit(action, count):
        redis.flushdb()
        settings.RATE_LIMITS = {**settings.RATE_LIMITS, action: f"{count} per hour"}

    return limit


def test_guessing_a_password_is_limited_at_both_doors_without_locking_its_owner_out(author, allow):
    allow("password", 2)
    guesser, owner = Caller(REMOTE_ADDR="192.0.2.1"), Caller(REMOTE_ADDR="192.0.2.2")
    guesser.api("POST", "tokens", {"username": "author", "password": "one"}, expect=401)
    assert guesser.post("/accounts/login/", {"username": "AUTHOR", "password": "two"}).status_code == 401
    refused = guesser.post("/accounts/login/", {"username": "author", "password": PASSWORD})
    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= 3600
    for _ in range(3):
        owner.api("POST", "tokens", {"username": "author", "password": PASSWORD}, expect=201)


def test_one_address_cannot_guess_across_many_names(allow, visitor):
    allow("login", 2)
    for name, status in (("one", 401), ("two", 401), ("three", 429)):
        visitor.api("POST", "tokens", {"username": name, "password": "guess"}, expect=status)


def test_sign_ups_count_by_address_and_a_forged_one_is_ignored(allow):
    allow("signup", 1)

    def sign_up(name, address, **headers):
        body = {"username": name, "password": PASSWORD}
        return Caller(REMOTE_ADDR=address, headers=headers).post("/v1/accounts", body).status_code

    assert sign_up("no", "192.0.2.1") == 400
    assert sign_up("first", "192.0.2.1") == 201
    assert sign_up("second", "192.0.2.1", x_real_ip="192.0.2.9", x_forwarded_for="192.0.2.9") == 429
    assert sign_up("third", "2001:db8::1") == 201
    assert sign_up("fourth", "2001:db8::2") == 429


WRITES = {
    "post": lambda caller, _, n: caller.post("/v1/communities/tea/posts", {"title": "Hello"}),
    "comment": lambda caller, post, n: caller.post(f"/v1/posts/{post}/comments", {"body": "Hello"}),
    "vote": lambda caller, post, n: caller.post(f"/things/{post}/vote/", {"dir": 1}),
    "community": lambda caller, _, n: caller.post("/v1/communities", {"name": f"place{n}"}),
    "upload": lambda caller, _, n: caller.upload(image_file()),
    "edit": lambda caller, _, n: caller.put("/v1/communities/tea/subscription"),
}


@pytest.mark.parametrize("action", WRITES)
def test_writes_are_limited_for_each_user(action, allow, post_id, author, stranger):
    allow(action, 1)
    first, second, other = (
        WRITES[action](caller, post_id, n) for n, caller in enumerate([author, author, stranger])
    )
    assert first.status_code < 400
    assert (second.status_code, second.has_header("Retry-After")) == (429, True)
    assert other.status_code < 400


def test_a_limited_form_keeps_the_text(allow, post_id, author):
    allow("comment", 1)
    author.comment(post_id)
    refused = author.post(f"/things/{post_id}/reply/", {"body": "Worth keeping"})
    assert refused.status_code == 429
    assert "Worth keeping" in refused.text
    assert "1 per hour" in refused.text


def test_limits_can_be_switched_off(allow, no_rate_limits, post_id, author):
    allow("comment", 1)
    author.comment(post_id)
    author.comment(post_id, expect=201)


def test_writes_are_accepted_while_redis_is_down(post_id, author, redis_is_down):
    redis_is_down()
    author.comment(post_id, expect=201)
    assert author.get("/readyz").json() == {"postgres": "ok", "redis": "down"}
