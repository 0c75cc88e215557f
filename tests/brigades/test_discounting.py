import random

import pytest
from django.db import transaction

from core.ids import ThingId
from posts.models import Post
from tests.brigades.conftest import make_accounts, screen, totals, vote_all
from tests.doors import Caller, in_threads, work, wrong_counters
from tests.factories import PASSWORD
from votes.models import Vote
from votes.services import set_counted
from votes.tally import tally

pytestmark = pytest.mark.django_db


def undo(moderator, incident):
    moderator.api("PUT", f"communities/tea/brigades/{incident['incidentId']}/undo", expect=204)


@pytest.mark.parametrize(("on_comment", "direction"), [(False, 1), (False, -1), (True, 1), (True, -1)])
def test_a_brigade_leaves_totals_and_karma_but_not_its_own_view(
    locals_, post_id, author, moderator, visitor, on_comment, direction
):
    thing_id = author.comment(post_id)["commentId"] if on_comment else post_id
    vote_all(locals_[:40:10], thing_id, 1)
    puppet, *_ = vote_all(make_accounts(12), thing_id, direction)
    screen()
    assert (totals(visitor, thing_id), author.read("me")["karma"], wrong_counters()) == ((0, 5, 0), 4, [])
    assert totals(puppet, thing_id) == ((1, 6, 0) if direction > 0 else (-1, 5, 1))

    undo(moderator, *moderator.read("communities/tea/brigades")["items"])
    screen()
    assert totals(visitor, thing_id) == ((0, 17, 0) if direction > 0 else (0, 5, 12))
    assert (author.read("me")["karma"], wrong_counters()) == (4 + 12 * direction, [])


def test_a_voters_own_score_is_steady_while_a_discount_or_its_undoing_waits(post_id, stranger, visitor):
    post = Post.objects.get()
    stranger.vote(post_id, 1)
    for counts, public in ((False, 1), (False, 1), (True, 2), (True, 2)):
        set_counted(post, [stranger.user.pk], counts=counts)
        assert (totals(stranger, post_id), wrong_counters()) == ((1, 2, 0), [])
        work()
        assert (totals(stranger, post_id), totals(visitor, post_id)) == ((1, 2, 0), (0, public, 0))


def test_a_discounted_vote_can_be_changed_and_is_restored_as_it_then_stands(
    incident, puppets, post_id, moderator, visitor
):
    for direction, own in ((0, (0, 1, 0)), (-1, (-1, 1, 1)), (1, (1, 2, 0))):
        puppets[0].vote(post_id, direction)
        screen()
        assert (totals(puppets[0], post_id), totals(visitor, post_id)) == (own, (0, 1, 0))
    assert 'aria-pressed="true" aria-label="Upvote"' in puppets[0].page("/r/tea/new/")
    puppets[1].vote(post_id, 0)
    undo(moderator, incident)
    screen()
    assert (totals(visitor, post_id), wrong_counters()) == ((0, 2, 6), [])


def test_stragglers_join_the_incident(incident, post_id, moderator, visitor):
    vote_all(make_accounts(1), post_id, -1)
    screen()
    [grown] = moderator.read("communities/tea/brigades")["items"]
    assert (grown["incidentId"], grown["votes"]) == (incident["incidentId"], 9)
    assert totals(visitor, post_id) == (0, 1, 0)


def test_an_undo_is_for_good_though_the_crowd_keeps_coming(incident, puppets, post_id, moderator, visitor):
    undo(moderator, incident)
    for direction in (0, -1):
        for puppet in puppets:
            puppet.vote(post_id, direction)
    vote_all(make_accounts(8), post_id, -1)
    screen()
    assert totals(visitor, post_id) == (0, 1, 16)


def test_voters_and_authors_can_delete_their_accounts(incident, puppets, post_id, author, moderator, visitor):
    puppets[0].api("DELETE", "me", {"password": PASSWORD})
    author.api("DELETE", "me", {"password": PASSWORD, "eraseWriting": True})
    screen()
    assert "Oolong" not in moderator.page("/mod/r/tea/brigades/")
    undo(moderator, incident)
    screen()
    assert (Post.objects.get(pk=ThingId.parse(post_id).pk).downs, wrong_counters()) == (8, [])


@pytest.mark.django_db(transaction=True)
def test_discounts_racing_votes_and_the_tally_are_exact_throughout(post_id, author, visitor, no_rate_limits):
    post, voters = Post.objects.get(), [author, *(Caller.new() for _ in range(3))]

    def act(number):
        rng = random.Random(number)
        for _ in range(40):
            if number < 4:
                voters[number].vote(post_id, rng.choice([1, 0, -1]))
            elif number == 4:
                with transaction.atomic():
                    set_counted(
                        post, [one.user.pk for one in rng.sample(voters, 3)], counts=rng.random() < 0.5
                    )
                tally()
            else:
                assert wrong_counters() == []

    in_threads(act, range(6))
    work()
    counted = [Vote.objects.filter(counts=True, dir=direction).count() for direction in (1, -1)]
    assert (totals(visitor, post_id), wrong_counters()) == ((0, *counted), [])
