"""The lines of SECURITY.md that no walk of the routes already holds."""

import pytest
from django.apps import apps

from accounts.models import SecondFactor
from communities.models import ModLogEntry
from tests.articles.steps import start
from tests.doors import Caller
from tests.factories import PASSWORD, UserFactory, image_file
from tests.reddit_api.clients import OauthClient

pytestmark = pytest.mark.django_db


@pytest.fixture
def administrator(db):
    return Caller.new(username="administrator", is_staff=True, is_superuser=True)


def bearing(token):
    return Caller(headers={"Authorization": f"Bearer {token}", "Accept": "text/html"})


def act_on(caller, user, action):
    return caller.post(
        "/admin/accounts/user/", {"action": action, "_selected_action": user.pk}, follow=True
    ).text


@pytest.mark.parametrize("role", ["stranger", "moderator", "staff", "administrator"])
def test_nobody_writes_in_anothers_name_or_reads_what_is_theirs_alone(request, role, post_id, author):
    caller, comment = request.getfixturevalue(role), author.comment(post_id)["commentId"]
    caller.api("PATCH", f"posts/{post_id}", {"body": "Other words"}, expect=403)
    caller.api("PUT", f"comments/{comment}", {"body": "Other words"}, expect=403)
    for route in (f"posts/{post_id}", f"comments/{comment}"):
        caller.api("DELETE", route, expect=403)
    author.write_to(UserFactory().username)
    [conversation] = author.read("conversations")["items"]
    caller.read(f"conversations/{conversation['conversationId']}/messages", expect=404)
    caller.read(f"drafts/{start(author)}", expect=404)
    caller.page(author.upload(image_file()).json()["url"], expect=404)


def test_only_staff_see_an_address(tea, moderator, staff):
    user = UserFactory(username="mira", email="mira@example.org")
    for address in (
        "/u/mira/",
        "/v1/users/mira",
        "/v1/communities/tea/people/mira",
        "/mod/r/tea/people/mira/",
    ):
        assert user.email not in moderator.page(address)
    assert moderator.get("/admin/accounts/user/", follow=True).status_code == 403
    assert user.email in staff.page("/admin/accounts/user/")


def test_no_door_changes_or_deletes_an_entry_of_the_log(post_id, moderator, administrator):
    moderator.api("PUT", f"removals/{post_id}")
    entry = ModLogEntry.objects.values().latest("pk")
    for site in ("admin", "mod"):
        for end in ("change", "delete"):
            address = f"/{site}/communities/modlogentry/{entry['id']}/{end}/"
            assert administrator.post(address, {"post": "yes", "details": "x"}).status_code in (403, 404)
    assert ModLogEntry.objects.values().get(pk=entry["id"]) == entry


def test_staff_have_no_power_over_staff_or_second_factors(staff, administrator, author):
    SecondFactor.objects.create(user=author.user, is_on=True)
    for user, action in (
        (administrator.user, "issue_reset_link"),
        (administrator.user, "deactivate"),
        (administrator.user, "unmake_staff"),
        (author.user, "make_staff"),
        (author.user, "drop_second_factor"),
    ):
        assert "Done for 0 of 1" in act_on(staff, user, action)
    administrator.api("PUT", "users/staff/suspension", {}, expect=403)
    assert "Done for 0 of 1" in act_on(administrator, administrator.user, "drop_second_factor")
    for caller, action in ((staff, "issue_reset_link"), (administrator, "drop_second_factor")):
        assert "Done for 1 of 1" in act_on(caller, author.user, action)
        assert ModLogEntry.objects.filter(actor=caller.user, target_user=author.user).exists()


def test_each_kind_of_token_opens_only_its_own_door(staff, visitor):
    login = {"username": "staff", "password": PASSWORD}
    own = bearing(visitor.api("POST", "tokens", login)["token"])
    app = bearing(OauthClient.register(staff).call(grant_type="password", **login)["access_token"])
    for caller, opens, shut in ((own, "/v1/me", "/api/v1/me"), (app, "/api/v1/me", "/v1/me")):
        assert (caller.get(opens).status_code, caller.get(shut).status_code) == (200, 401)
        for page in ("/admin/", "/mod/", "/accounts/settings/"):
            assert caller.get(page).status_code in (302, 404)


def test_the_database_holds_no_password_token_or_secret_of_an_app(author, visitor):
    login, app = {"username": "author", "password": PASSWORD}, OauthClient.register(author)
    granted = app.call(
        grant_type="authorization_code", code=app.code_from(author), redirect_uri=app.redirect_uri
    )
    token = visitor.api("POST", "tokens", login)["token"]
    stored = str([list(model._base_manager.values()) for model in apps.get_models() if model._meta.managed])
    assert app.client_id in stored
    for secret in (PASSWORD, token, app.secret, granted["access_token"], granted["refresh_token"]):
        assert secret not in stored
