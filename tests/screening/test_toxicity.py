"""The toxicity worker. A stand-in takes the model's place, but for one test that needs the extra."""

import sys

import pytest

from core.events import drain
from core.models import OutboxEvent
from moderation.screening import toxicity
from moderation.screening.models import Sensitivity

STATE = "/admin/screening/training/"


class StandIn:
    def __init__(self, name, threads):
        pass

    def scores(self, text):
        return {"toxic": 0.99, "insult": text.count("fool") * 0.3, "threat": 0.0}


@pytest.fixture
def switched_on(settings):
    settings.TOXICITY_MODEL = "unitary/toxic-bert"
    consumers = settings.EVENT_CONSUMERS
    listening = {**consumers["toxicity"], "events": consumers["classifier"]["events"]}
    settings.EVENT_CONSUMERS = {**consumers, "toxicity": listening}
    yield
    toxicity.load_model.cache_clear()


@pytest.fixture
def stand_in(switched_on, monkeypatch):
    monkeypatch.setattr(toxicity, "ToxicityModel", StandIn)


def rate_all():
    while toxicity.take_turn() == 0:
        pass


def test_by_default_it_is_off_and_the_admin_says_so(post_id, moderator, staff):
    assert not OutboxEvent.objects.filter(consumer="toxicity").exists()
    assert "It is off: this site has no toxicity model." in moderator.page("/mod/r/tea/screening/")
    assert "set UPTHREAD_TOXICITY_MODEL" in staff.page(STATE)
    moderator.page(STATE, expect=302)


def test_its_own_worker_flags_attacks(stand_in, post_id, stranger, moderator, queue):
    insult = stranger.comment(post_id, "fool, fool")["commentId"]
    stranger.comment(post_id, "A fool's errand")
    moderator.comment(post_id, "fool, fool")
    stranger.api("DELETE", f"comments/{stranger.comment(post_id, 'fool, fool')['commentId']}")
    drain("slow")
    assert queue() == {}
    rate_all()
    assert queue() == {
        insult: [
            "The toxicity model reads it as an insult (score 60 of 100). It knows nothing of the context."
        ]
    }
    assert moderator.read("communities/tea/screening")["toxicity"]["working"]


def test_it_can_hold_and_an_approval_stands(stand_in, post_id, stranger, moderator, visitor, tune, queue):
    tune("toxicity", action="hold", sensitivity="high")
    comment_id = stranger.comment(post_id, "fool")["commentId"]
    rate_all()
    assert visitor.read(f"comments/{comment_id}")["status"] == "held"
    moderator.api("PUT", f"approvals/{comment_id}")
    rate_all()
    tune("toxicity", action="off")
    stranger.comment(post_id, "fool, fool")
    rate_all()
    assert (visitor.read(f"comments/{comment_id}")["status"], queue()) == ("visible", {})


def test_a_rule_that_approves_overrules_its_hold(stand_in, post_id, stranger, author, moderator, tune, queue):
    tune("toxicity", action="hold")
    moderator.api("PUT", "communities/tea/automod", {"config": "author: stranger\naction: approve"})
    stranger.comment(post_id, "fool, fool")
    stranger.submit(body="fool, fool")
    held = author.comment(post_id, "fool, fool")["commentId"]
    rate_all()
    assert list(queue()) == [held]


def test_text_that_changes_while_it_is_rated_is_rated_again(stand_in, post_id, stranger, queue, monkeypatch):
    rate_all()
    comment_id = stranger.comment(post_id, "fool, fool")["commentId"]

    def slowly(model, text, scores=StandIn.scores):
        if text != "Sorry":
            stranger.api("PUT", f"comments/{comment_id}", {"body": "Sorry"})
        return scores(model, text)

    monkeypatch.setattr(StandIn, "scores", slowly)
    rate_all()
    assert queue() == {}


def test_a_missing_model_is_reported_and_loses_nothing(
    switched_on, post_id, stranger, moderator, staff, queue, monkeypatch
):
    assert "The toxicity worker is not running." in staff.page(STATE)
    monkeypatch.setitem(sys.modules, "torch", None)
    insult = stranger.comment(post_id, "fool, fool")["commentId"]
    for _ in range(4):
        assert toxicity.take_turn() == toxicity.RETRY_PAUSE
    assert "The package torch is missing." in (page := staff.page(STATE))
    assert "Items waiting: 2." in page
    page = moderator.page("/mod/r/tea/screening/")
    assert ("It is not working" in page, "torch" in page) == (True, False)
    monkeypatch.setattr(toxicity, "ToxicityModel", StandIn)
    rate_all()
    assert list(queue()) == [insult]


def test_a_model_with_one_label_is_judged_by_that():
    assert "as abusive (score 70" in toxicity.suspicion_of({"toxic": 0.7}, Sensitivity.NORMAL).explanation
    assert toxicity.suspicion_of({"neutral": 0.7, "toxic": 0.3}, Sensitivity.NORMAL) is None


def test_the_real_model(switched_on, post_id, stranger, queue):
    pytest.importorskip("transformers", reason="the optional toxicity packages are not installed")
    stranger.comment(post_id, "This oolong is damn good.")
    insult = stranger.comment(
        post_id, "The leaves unfold slowly. " * 60 + "You are a stupid, worthless idiot."
    )
    rate_all()
    assert list(queue()) == [insult["commentId"]]
