from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from core.ids import ThingId
from moderation.brigades.models import Watch
from moderation.brigades.tasks import look_for_brigades
from tests.doors import Caller, work
from tests.factories import PostFactory, UserFactory
from votes.models import Vote
from votes.services import cast_vote


def make_accounts(number, *, days_old=0):
    now = timezone.now()
    joined = (now - days_old * timedelta(days=1, minutes=n) for n in range(number))
    return User.objects.bulk_create(UserFactory.build(created_at=time) for time in joined)


def vote_all(accounts, thing_id, direction):
    callers = [Caller(account) for account in accounts]
    for caller in callers:
        caller.vote(thing_id, direction)
    return callers


def screen():
    """Let the pause pass, and do what the workers would."""
    work()
    while Watch.objects.update(due_at=timezone.now()):
        look_for_brigades()
    work()


def totals(caller, thing_id):
    route = "posts" if ThingId.parse(thing_id).kind == 3 else "comments"
    item = caller.read(f"{route}/{thing_id}")
    return item["myVote"], item["ups"], item["downs"]


@pytest.fixture(autouse=True)
def no_look_fails(caplog):
    yield
    assert not [one.message for one in caplog.get_records("call") if one.name == "moderation.brigades.tasks"]


@pytest.fixture
def locals_(tea, no_rate_limits):
    """r/tea on an established site: 60 old accounts, of whom each has voted on one of its six posts."""
    people = make_accounts(60, days_old=100)
    for start in range(6):
        post = PostFactory(community=tea, author=people[start - 1])
        for person in people[start::6]:
            cast_vote(voter=person, thing=post, direction=1)
    Vote.objects.update(cast_at=F("cast_at") - timedelta(days=3))
    work()
    Watch.objects.all().delete()
    return people


@pytest.fixture
def puppets(locals_, post_id):
    """Eight new accounts have voted the post down, and nothing has looked yet."""
    return vote_all(make_accounts(8), post_id, -1)


@pytest.fixture
def incident(puppets, moderator):
    screen()
    [found] = moderator.read("communities/tea/brigades")["items"]
    return found
