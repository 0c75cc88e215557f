"""The walk of `tests.test_leaks`, through every endpoint of this API."""

import itertools

import pytest
from django.db import transaction
from django.utils.http import int_to_base36

from inbox.models import Message, Notice
from interop.oauth.models import AccessToken
from interop.reddit_api.objects.messages import Source
from interop.reddit_api.urls import ENDPOINTS
from moderation.modmail.models import Mail
from tests.doors import Caller
from tests.factories import PASSWORD
from tests.reddit_api.clients import OauthClient
from tests.test_leaks import DRAFTED, ENTITLED, METERED, addresses, secrets_in, world  # noqa: F401

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_rate_limits")]

# This API has no field for these.
NOT_SENT = {
    f"{state}{what}" for state in ("private", "removed") for what in ("image", "alt", "preview", "rest")
}
NOT_SENT |= METERED | DRAFTED


def parameters(endpoint, values):
    """What names a secret, for each endpoint that takes its subject as a parameter."""
    things, everywhere = values["thing_id"], {"raw_json": 1, "limit": 100, "context": 8}
    if endpoint.route == "api/info":
        yield from ({"id": ",".join(things)}, {"sr_name": "cellar"})
        yield from ({"url": f"example.org/{word}link"} for word in ("private", "removed", "deleted"))
    elif endpoint.route == "api/morechildren":
        children = ",".join(name[3:] for name in values["comment_id"])
        yield from ({"link_id": post_id, "children": children} for post_id in values["post_id"])
    elif endpoint.route.endswith("search"):
        queries = ("community:tea+cellar+coffee", "cellar")
        yield from (everywhere | {"q": q, "sort": sort} for q in queries for sort in ("new", "hot"))
    elif endpoint.route.startswith("api/mod/notes"):
        yield {"subreddit": "tea", "user": "author", "subreddits": "tea", "users": "author"}
    elif endpoint.method == "POST" and endpoint.route.startswith("api/") and "/mod/" not in endpoint.route:
        about = ("id", "thing_id", "crosspost_fullname")
        form = {"text": "x", "title": "x", "sr": "coffee", "kind": "crosspost", "how": "no", "reason": "x"}
        yield from (form | dict.fromkeys(about, thing_id) for thing_id in things[::2])
    elif endpoint.route.endswith("flairselector"):
        yield from ({"link": post_id} for post_id in values["post_id"])
    else:
        yield everywhere


@pytest.mark.slow
@pytest.mark.parametrize("role", ENTITLED)
def test_every_endpoint_shows_a_caller_what_they_are_entitled_to_and_no_more(world, role):  # noqa: F811
    caller = Caller()
    if user := world.callers[role].user:
        form = {"grant_type": "password", "username": user.username, "password": PASSWORD}
        token = OauthClient.register(world.callers[role]).call(**form)["access_token"]
        caller = Caller(headers={"Authorization": f"bearer {token}"})
        assert AccessToken.objects.get().scopes == ["*"]
    sources = {Source.MESSAGE: Message, Source.NOTICE: Notice, Source.MAIL: Mail}
    values = world.values | {
        "name": [*world.values["name"], "mod", "coffee"],
        "community": ["tea"],
        "thread_id": [int_to_base36(int(pk)) for pk in world.values["thread_id"]],
        "message_id": [
            source.name_of(row.pk)[3:] for source, model in sources.items() for row in model.objects.all()
        ],
    }
    seen = set()
    for endpoint in ENDPOINTS:
        for address, params in itertools.product(
            addresses(endpoint.route, values), parameters(endpoint, values)
        ):
            with transaction.atomic():
                send = caller.post if endpoint.method == "POST" else getattr(caller, endpoint.method.lower())
                response = send(f"{address}.json", params)
                transaction.set_rollback(True)
            found = secrets_in(response, world.images)
            assert response.status_code < 500, address
            assert found <= ENTITLED[role], f"{endpoint.method} {address} {params}"
            assert "private" in response["Cache-Control"]
            seen |= found
    assert seen == ENTITLED[role] - NOT_SENT
