import re
import time
from types import SimpleNamespace

import pyotp
import pytest

from accounts.security import two_factor
from accounts.security.links import RESET
from tests.doors import Caller, Clock, field_errors, in_threads
from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db

LOGIN = {"username": "staff", "password": PASSWORD}


@pytest.fixture
def phone(staff, monkeypatch):
    """Call it for the next code: each call is half a minute after the last."""
    app = pyotp.parse_uri(staff.api("POST", "me/two-factor")["uri"])
    (clock := Clock()).advance(int(time.time()))
    monkeypatch.setattr(two_factor, "time", SimpleNamespace(time=clock))

    def next_code(drift=0):
        clock.advance(30)
        return app.at(clock() + drift)

    return next_code


@pytest.fixture
def recovery_codes(staff, phone):
    return staff.api("PUT", "me/two-factor", {"password": PASSWORD, "code": phone()})["recoveryCodes"]


def test_it_stays_off_until_a_code_is_proved(staff, phone, visitor):
    for password, code in ((PASSWORD, ""), (PASSWORD, phone(drift=300)), ("wrong", phone())):
        staff.api("PUT", "me/two-factor", {"password": password, "code": code}, expect=400)
    assert staff.read("me/two-factor") == {"on": False, "recoveryCodesLeft": 0}
    visitor.api("POST", "tokens", LOGIN)
    elsewhere = Caller(staff.user)
    address = "/accounts/two-factor/on/"
    [secret] = {re.search(r"secret=(\w+)", staff.page(address))[1] for _ in range(2)}
    assert staff.post(address, {"password": PASSWORD, "code": phone()}).status_code == 400, (
        "an earlier secret"
    )
    shown = staff.post(address, {"password": PASSWORD, "code": pyotp.TOTP(secret).at(two_factor.time.time())})
    assert len(set(re.findall(r"<code>[\w-]{14}</code>", shown.text))) == 10
    assert staff.read("me/two-factor") == {"on": True, "recoveryCodesLeft": 10}
    elsewhere.read("me", expect=401)
    staff.api("POST", "me/two-factor", expect=403)


@pytest.mark.parametrize("area", ["/admin/", "/mod/", "/accounts/tokens/"])
def test_a_password_alone_opens_nothing(recovery_codes, phone, visitor, area):
    if area != "/accounts/tokens/":
        visitor.post(f"{area}login/", LOGIN)
    step = visitor.post(f"/accounts/login/?next={area}", LOGIN).url
    assert step.startswith("/accounts/login/code/")
    assert visitor.post(step, {"code": "12345"}).status_code == 401
    assert visitor.get(area).status_code == 302
    visitor.read("me", expect=401)
    assert visitor.post(step, {"code": phone()}).url == area
    visitor.page(area)


def test_the_second_step_needs_a_first_with_the_current_password(recovery_codes, phone, staff, visitor):
    assert visitor.post("/accounts/login/code/", {"code": phone()}).url.startswith("/accounts/login/?")
    visitor.post("/accounts/login/", LOGIN)
    staff.api("PUT", "me/password", {"oldPassword": PASSWORD, "newPassword": "a brand new phrase"})
    visitor.post("/accounts/login/code/", {"code": phone()})
    visitor.read("me", expect=401)


def test_a_token_needs_a_code_and_each_code_works_once(recovery_codes, phone, staff, visitor):
    assert visitor.api("POST", "tokens", LOGIN, expect=401)["codeRequired"]
    assert "codeRequired" not in visitor.api("POST", "tokens", LOGIN | {"password": "wrong"}, expect=401)
    phone()
    slow = phone(drift=-30)
    for code in (f" {slow[:3]} {slow[3:]}", recovery_codes[3].upper().replace("-", " ")):
        visitor.api("POST", "tokens", LOGIN | {"code": code}, expect=201)
        visitor.api("POST", "tokens", LOGIN | {"code": code}, expect=401)
    assert staff.read("me/two-factor")["recoveryCodesLeft"] == 9


def test_guessing_codes_is_limited_from_any_address(recovery_codes, phone):
    for number in range(10):
        Caller(REMOTE_ADDR=f"10.0.0.{number}").api("POST", "tokens", LOGIN | {"code": "1"}, expect=401)
    Caller().api("POST", "tokens", LOGIN | {"code": phone()}, expect=429)


def test_resetting_the_password_leaves_it_on(recovery_codes, staff, visitor):
    staff.user.refresh_from_db()
    visitor.post(
        f"/accounts/password/reset/{RESET.secret_for(staff.user)}/", {"new_password": "a new phrase"}
    )
    assert visitor.api("POST", "tokens", LOGIN | {"password": "a new phrase"}, expect=401)["codeRequired"]


def test_new_codes_turning_off_and_leaving_need_both_factors(recovery_codes, phone, staff, visitor):
    for method, path in (
        ("DELETE", "me/two-factor"),
        ("POST", "me/two-factor/recovery-codes"),
        ("DELETE", "me"),
    ):
        assert list(staff.api(method, path, {"password": PASSWORD}, expect=400)["errors"]) == ["code"]
    fresh = staff.api("POST", "me/two-factor/recovery-codes", {"password": PASSWORD, "code": phone()})
    off = {"password": PASSWORD, "off": ""}
    assert "code" in field_errors(staff.post("/accounts/two-factor/", off | {"code": recovery_codes[0]}))
    staff.post("/accounts/two-factor/", off | {"code": fresh["recoveryCodes"][0]})
    visitor.api("POST", "tokens", LOGIN)


def test_only_an_administrator_turns_it_off_for_someone(recovery_codes, staff, visitor):
    action = {"action": "drop_second_factor", "_selected_action": staff.user.pk}
    for is_administrator, status in ((False, 401), (True, 201)):
        Caller.new(is_staff=True, is_superuser=is_administrator).post("/admin/accounts/user/", action)
        visitor.api("POST", "tokens", LOGIN, expect=status)


@pytest.mark.django_db(transaction=True)
def test_a_code_that_is_raced_lets_one_in(recovery_codes, phone):
    body = LOGIN | {"code": phone()}
    statuses = in_threads(
        lambda _: Caller().post("/v1/tokens", body, "application/json").status_code, range(5)
    )
    assert sorted(statuses) == [201, 401, 401, 401, 401]
