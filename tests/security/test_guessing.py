"""Guessing passwords and codes, at every door and from many addresses."""

from base64 import b64encode
from itertools import count

import pyotp
import pytest

from accounts.models import SecondFactor
from accounts.security.links import RESET
from tests.doors import Caller
from tests.factories import PASSWORD
from tests.reddit_api.clients import OauthClient

pytestmark = pytest.mark.django_db

RIGHT, WRONG, LIMITED = "right", "wrong", "limited"
HOME, AWAY = "198.51.100.1", "198.51.100.2"


@pytest.fixture
def allow(settings):
    def limit(**counts):
        settings.RATE_LIMITS = settings.RATE_LIMITS | {name: f"{n} per hour" for name, n in counts.items()}

    return limit


@pytest.fixture
def elsewhere():
    """Call it for an address that has not been seen."""
    numbers = count(1)
    return lambda: f"192.0.2.{next(numbers)}"


@pytest.fixture
def doors(author):
    app = OauthClient.register(author)
    basic = {"Authorization": f"Basic {b64encode(f'{app.client_id}:{app.secret}'.encode()).decode()}"}

    def page(caller, typed):
        answer = caller.post("/accounts/login/", typed)
        if answer.status_code == 302 and typed["code"]:
            answer = caller.post(answer.url, typed)
        return {302: RIGHT, 401: WRONG, 429: LIMITED}[answer.status_code]

    def token(caller, typed):
        return {201: RIGHT, 401: WRONG, 429: LIMITED}[caller.post("/v1/tokens", typed).status_code]

    def oauth(caller, typed):
        form = typed | {"grant_type": "password", "otp": typed["code"]}
        error = caller.post("/api/v1/access_token", form, headers=basic).json().get("error")
        return {None: RIGHT, "invalid_grant": WRONG, "slow_down": LIMITED}[error]

    def attempt_at(door):
        def attempt(address, password="a guess", username="author", code=""):
            typed = {"username": username, "password": password, "code": code}
            return door(Caller(REMOTE_ADDR=address), typed)

        return attempt

    return {door.__name__: attempt_at(door) for door in (page, token, oauth)}


every_door = pytest.mark.parametrize("door", ["page", "token", "oauth"])


@every_door
def test_the_doors_share_one_allowance_for_a_name_however_it_is_spelt(doors, allow, door):
    allow(password=3)
    for attempt, name in zip(doors.values(), ("AUTHOR", " u/author", "auth\u200bor"), strict=True):
        assert attempt(AWAY, username=name) == WRONG
    assert (doors[door](AWAY, PASSWORD), doors[door](HOME, PASSWORD)) == (LIMITED, RIGHT)


@every_door
def test_guesses_from_many_addresses_add_up_and_do_not_lock_the_owner_out(doors, allow, elsewhere, door):
    allow(account=4)
    attempt = doors[door]
    assert attempt(HOME, PASSWORD) == RIGHT
    assert [attempt(elsewhere()) for _ in range(4)] == [WRONG, WRONG, WRONG, LIMITED]
    assert attempt(HOME, PASSWORD) == RIGHT
    assert attempt(elsewhere(), PASSWORD) == LIMITED, "the owner's log-in gives a guesser nothing back"


def test_a_name_that_nobody_has_is_limited_in_the_same_way(doors, allow, elsewhere):
    allow(account=1)
    for name in ("author", "nobody"):
        assert [doors["token"](elsewhere(), username=name) for _ in range(2)] == [WRONG, LIMITED]


def test_signing_up_or_resetting_the_password_makes_an_address_known(doors, allow, elsewhere, author):
    allow(account=1)
    attempt = doors["token"]
    Caller(REMOTE_ADDR=HOME).api("POST", "accounts", {"username": "mira", "password": PASSWORD})
    for name in ("mira", "author"):
        assert [attempt(elsewhere(), username=name) for _ in range(2)] == [WRONG, LIMITED]
    assert (attempt(HOME, PASSWORD, "mira"), attempt(HOME, PASSWORD)) == (RIGHT, LIMITED)
    author.user.refresh_from_db()
    reset = {"secret": RESET.secret_for(author.user), "newPassword": PASSWORD}
    Caller(REMOTE_ADDR=HOME).api("PUT", "password-resets", reset)
    assert attempt(HOME, PASSWORD) == RIGHT


def test_redis_holds_no_list_of_the_known_addresses(doors, redis, no_rate_limits):
    assert doors["token"](HOME, PASSWORD) == RIGHT
    assert redis.keys("known:*")
    assert HOME.encode() not in b" ".join(redis.keys())


@pytest.fixture
def second_factor(author):
    return SecondFactor.objects.create(user=author.user, secret=pyotp.random_base32(), is_on=True)


@every_door
@pytest.mark.parametrize("limit", ["password", "code"])
def test_guesses_at_a_code_add_up_over_addresses(doors, second_factor, allow, elsewhere, door, limit):
    allow(**{limit: 2})
    answers = [doors[door](elsewhere(), PASSWORD, code="wrong") for _ in range(3)]
    assert answers == [WRONG, WRONG, LIMITED]


def test_a_new_password_ends_the_wait_that_a_thief_of_the_old_one_caused(doors, second_factor, allow, author):
    allow(code=1)
    assert [doors["token"](AWAY, PASSWORD, code="wrong") for _ in range(2)] == [WRONG, LIMITED]
    author.api("PUT", "me/password", {"oldPassword": PASSWORD, "newPassword": "another harbour 43"})
    assert doors["token"](HOME, "another harbour 43", code="wrong") == WRONG


@pytest.mark.parametrize(
    ("method", "route"),
    [("PUT", "me/password"), ("PUT", "me/email"), ("PUT", "me/two-factor"), ("DELETE", "me")],
)
def test_someone_at_an_unlocked_screen_cannot_guess_freely_either(author, allow, method, route):
    allow(password=1)
    typed = dict.fromkeys(["password", "oldPassword", "newPassword", "code"], "a long guess") | {"email": ""}
    for status in (400, 429):
        author.api(method, route, typed, expect=status)
