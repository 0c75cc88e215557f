"""A small run of `./run bench brigades`: one seed of each kind, with about one look an hour."""

import pytest
from django.db import transaction

from benchmarks.brigades.__main__ import CATCHES, FIRST_SEED, SPARES, summary
from benchmarks.brigades.attacks import BRIGADES
from benchmarks.brigades.crowds import HONEST
from benchmarks.brigades.replay import Outcome, Replay

pytestmark = pytest.mark.django_db


def simulated(scenario, seed=FIRST_SEED, step=3600):
    with transaction.atomic():
        outcome = Replay(scenario, seed).run(step=step)
        transaction.set_rollback(True)
    return outcome


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kinds", "targets"), [(BRIGADES, [CATCHES, SPARES]), (HONEST, [SPARES])], ids=["brigades", "honest"]
)
def test_the_targets_hold(kinds, targets):
    runs = [simulated(scenario) for scenario in kinds.values()]
    assert all(run.looks and run.honest > 50 for run in runs)
    row = summary("", runs, *targets)
    assert row.verdict == "met", row.result


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        ("Move into a quiet community", 4),  # its welcome is the only post to vote on
        ("Move into a quiet community", 9),  # from one campus
        ("Move into a quiet community", 39),
        ("Newly moved community", 26),  # nearly all of them vote on one post
        ("Small post linked from outside", 2013),  # there is nothing else to vote on
        ("Campus on one network", 9),
        ("Live match threads", 9),
    ],
)
def test_the_crowds_that_look_most_like_brigades_keep_every_vote(kind, seed):
    assert simulated(HONEST[kind], seed, step=300).honest_discounted == 0


@pytest.mark.parametrize(("hostile", "honest"), [(7, 0), (10, 1)])
def test_a_brigade_half_caught_or_one_honest_vote_in_a_hundred_misses_them(hostile, honest):
    run = Outcome(honest=100, honest_discounted=honest, hostile=10, hostile_discounted=hostile)
    assert summary("", [run], CATCHES, SPARES).verdict == "MISSED"
