import io
import zipfile
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from moderation.brigades import tasks
from moderation.brigades.models import Incident, Origin, Watch
from moderation.brigades.networks import network_of
from posts.models import Post
from tests.brigades.conftest import make_accounts, screen, totals, vote_all
from tests.doors import Caller, work
from tests.factories import PASSWORD
from votes.services import cast_vote

pytestmark = pytest.mark.django_db


def sign_up(name, address):
    Caller().api("POST", "accounts", {"username": name, "password": PASSWORD}, REMOTE_ADDR=address)
    return User.objects.get(username=name)


@pytest.mark.parametrize("has_old_accounts", [False, True], ids=["fresh", "demo"])
def test_a_young_site_keeps_the_votes_of_200_new_accounts_from_one_address(
    post_id, visitor, request, has_old_accounts
):
    post = Post.objects.get()
    if has_old_accounts:
        request.getfixturevalue("locals_")
    for account in make_accounts(200):
        Origin.objects.create(user=account, network=network_of("127.0.0.1"))
        cast_vote(voter=account, thing=post, direction=1)
    screen()
    assert totals(visitor, post_id) == (0, 201, 0)


def test_a_community_with_no_other_voters_has_no_norm(locals_, author, visitor):
    author.api("POST", "communities", {"name": "coffee"})
    vote_all(make_accounts(20), welcome := author.submit("coffee")["postId"], 1)
    screen()
    assert totals(visitor, welcome) == (0, 21, 0)


@pytest.mark.parametrize(("behind_a_proxy", "ups"), [(False, 1), (True, 9)])
def test_a_shared_network_counts_only_where_it_is_not_everybodys(
    locals_, post_id, visitor, behind_a_proxy, ups
):
    for n, local in enumerate(locals_):
        Origin.objects.create(
            user=local, network=network_of("192.0.2.1" if behind_a_proxy else f"10.0.{n}.1")
        )
    vote_all([sign_up(f"sock{n}", f"192.0.2.{n}") for n in range(8)], post_id, 1)
    screen()
    assert totals(visitor, post_id) == (0, ups, 0)


def test_networks():
    assert network_of("192.0.2.1") == network_of("192.0.2.200") != network_of("192.0.3.1")
    assert network_of("2001:db8:1:2::/64") == network_of("2001:db8:1:3::/64") != network_of("2001:db8:2::/64")
    assert network_of("") is None


def test_the_hash_is_keyed_exported_and_erased(settings):
    mira = Caller(sign_up("mira", "192.0.2.1"))
    archive = zipfile.ZipFile(io.BytesIO(mira.get("/v1/me/export").getvalue()))
    assert str(stored := Origin.objects.get().network) in archive.read("sign-up-network.json").decode()
    mira.api("DELETE", "me", {"password": PASSWORD})
    assert not Origin.objects.exists()
    settings.SECRET_KEY = "another site's"
    assert network_of("192.0.2.1") != stored


def test_a_site_with_screening_off_records_and_discounts_nothing(
    puppets, post_id, moderator, visitor, settings
):
    settings.SCREENING_ON = False
    sign_up("mira", "192.0.2.1")
    work()
    assert (Watch.objects.count(), Origin.objects.count()) == (0, 0)
    settings.SCREENING_ON = True
    puppets[0].vote(post_id, 0)
    work()
    settings.SCREENING_ON = False
    assert Watch.objects.update(due_at=timezone.now()) == 1
    tasks.look_for_brigades()
    assert not Incident.objects.exists()
    assert "switched off for the whole site" in moderator.page("/mod/r/tea/brigades/")
    assert moderator.read("communities/tea/brigades/settings")["siteEnabled"] is False


@pytest.mark.parametrize(("votes", "pause"), [(0, 120), (60_000, 720)])
def test_a_thing_waits_longer_for_its_look_the_more_votes_it_has(puppets, post_id, votes, pause):
    Post.objects.update(ups=F("ups") + votes)
    before = timezone.now()
    work()
    due_at = Watch.objects.get().due_at
    assert before <= due_at - timedelta(seconds=pause) <= timezone.now()
    puppets[0].vote(post_id, 0)
    work()
    tasks.look_for_brigades()
    assert (Watch.objects.get().due_at, Incident.objects.count()) == (due_at, 0)


def test_a_look_that_fails_is_logged_and_holds_up_no_other(puppets, post_id, author, monkeypatch, caplog):
    vote_all(make_accounts(8), other := author.submit()["postId"], -1)
    look_at = tasks.look_at
    monkeypatch.setattr(
        tasks, "look_at", lambda thing, now: 1 / 0 if str(thing.thing_id) == post_id else look_at(thing, now)
    )
    screen()
    assert (Incident.objects.get().flagged, post_id in caplog.text) == (other, True)
    caplog.clear()
