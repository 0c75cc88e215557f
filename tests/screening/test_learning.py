"""The classifier on a site: what it learns from, when it speaks, and what it forgets."""

from datetime import timedelta

import pytest
from django.utils import timezone

from comments.models import Comment
from moderation import acts
from moderation.robot import automoderator
from moderation.screening import learning
from moderation.screening.classifier import train
from moderation.screening.models import Training
from moderation.screening.tasks import train_classifier
from tests.articles import steps as articles
from tests.doors import Caller, work
from tests.factories import CommentFactory, PostFactory, UserFactory
from tests.moderation.steps import queued
from tests.screening.texts import adverts, chatter

ADVERT = "Dear Mira, casino bonus: subscribe now"


@pytest.fixture(autouse=True)
def quick_to_learn(monkeypatch):
    for name, value in {"FEWEST_DECISIONS": 4, "FEWEST_HARMLESS": 10, "REST": 0}.items():
        monkeypatch.setattr(learning, name, value)
    # test_classifier.py shows that the child process learns the same.
    monkeypatch.setattr(learning, "train_apart", lambda examples: train(examples).pack())


@pytest.fixture
def write(db):
    """In another community, long enough ago to count as ordinary."""
    post = PostFactory(title="secretname", body="")
    fields = {"post": post, "author": UserFactory(), "created_at": timezone.now() - timedelta(hours=2)}
    return lambda texts, **more: [CommentFactory(body=text, **fields | more) for text in texts]


@pytest.fixture
def spam(write, staff):
    """Just enough has been decided. Returns what was marked as spam."""
    marked, harmless = write(f"{text} secretname" for text in adverts(4)), write(chatter(10))
    for comment in marked:
        staff.api("PUT", f"removals/{comment.thing_id}", {"spam": True})
    for comment in harmless[:4]:
        staff.api("PUT", f"approvals/{comment.thing_id}")
    assert learn() == (4, 4, 6, True)
    return marked


def learn():
    work()
    train_classifier()
    row = Training.objects.get()
    return row.spam, row.approved, row.ordinary, row.weights is not None


def test_it_flags_what_reads_like_spam_and_says_why(spam, post_id, stranger, moderator, queue):
    advert, posted = stranger.comment(post_id, ADVERT), stranger.submit(title=ADVERT)["postId"]
    stranger.comment(post_id, "I steep the leaves in warm water")
    moderator.comment(post_id, ADVERT)
    work()
    assert set(queue()) == {advert["commentId"], posted}
    [why] = queue()[posted]
    assert ("of 100" in why, "“subscribe”" in why, "mira" in why, "secretname" in why) == (
        True,
        True,
        False,
        False,
    )
    assert stranger.read(f"posts/{posted}")["status"] == "visible"
    assert moderator.read("communities/tea/screening")["classifier"]["working"]


def test_an_approval_stands_until_the_text_changes(spam, post_id, stranger, moderator, tune, queue):
    tune("classifier", sensitivity="high")
    posted = stranger.submit(title=ADVERT)["postId"]
    moderator.api("PUT", f"approvals/{posted}")
    stranger.api("PATCH", f"posts/{posted}", {"spoiler": True})
    work()
    assert queue() == {}
    stranger.api("PATCH", f"posts/{posted}", {"body": "cheap pills"})
    work()
    assert list(queue()) == [posted]


@pytest.mark.parametrize("hurry", [["approvals"], ["removals", "approvals"]])
def test_but_a_writer_cannot_get_ahead_of_it_on_their_own_profile(spam, author, staff, hurry):
    own, vouched = (articles.write(author, ADVERT, f"{ADVERT} {end}")["articleId"] for end in ("!", "?"))
    for route in hurry:
        author.api("PUT", f"{route}/{own}")
    staff.api("PUT", f"approvals/{vouched}")
    work()
    assert queued(staff) == [own]


def test_it_can_hold_before_anyone_sees_or_be_switched_off(spam, post_id, stranger, tune, queue):
    tune("classifier", action="hold")
    held = stranger.submit(title=ADVERT)
    work()
    assert (held["status"], len(queue()[held["postId"]])) == ("held", 1)
    tune("classifier", action="off")
    stranger.comment(post_id, ADVERT)
    work()
    assert list(queue()) == [held["postId"]]


@pytest.mark.parametrize("how", ["reversed", "deleted", "edited"])
def test_a_decision_is_unlearned_and_with_too_few_it_is_silent(spam, post_id, stranger, staff, queue, how):
    owner = Caller(spam[0].author)
    match how:
        case "reversed":
            staff.api("PUT", f"approvals/{spam[0].thing_id}")
        case "deleted":
            owner.api("DELETE", f"comments/{spam[0].thing_id}")
        case "edited":
            owner.api("PUT", f"comments/{spam[0].thing_id}", {"body": "An innocent remark"})
            Training.objects.update(trained_at=timezone.now() - learning.REFRESH)
    assert learn() == (3, 4 + (how == "reversed"), 6, False)
    stranger.comment(post_id, ADVERT)
    work()
    assert queue() == {}
    state = staff.read("communities/tea/screening")["classifier"]
    assert (state["working"], "as spam (so far 3)" in state["note"]) == (False, True)


def test_only_peoples_spam_and_approve_decisions_teach_it(spam, write, staff):
    robots, off_topic = write(adverts(2))
    write(["Nobody has had time to object to this"], created_at=timezone.now())
    acts.remove(Comment.objects.get(pk=robots.pk), automoderator(), spam=True)
    staff.api("PUT", f"removals/{off_topic.thing_id}")
    assert learn() == (4, 4, 6, True)


def test_a_few_approvals_are_not_enough_to_tell_spam_from(spam, staff, monkeypatch):
    monkeypatch.setattr(learning, "ORDINARY_COMMENTS", 5)
    Training.objects.update(trained_at=timezone.now() - learning.REFRESH)
    assert learn() == (4, 4, 5, False)


def test_one_community_cannot_crowd_out_the_rest(spam, write, staff, tea, monkeypatch):
    monkeypatch.setattr(learning, "MOST_DECISIONS", 4)
    for comment in write(["a newer decision"] * 4, post=PostFactory(community=tea)):
        staff.api("PUT", f"removals/{comment.thing_id}", {"spam": True})
    taught = []
    monkeypatch.setattr(learning, "train_apart", taught.extend)
    learn()
    assert taught.count(("a newer decision", True)) == 2


def test_it_trains_only_when_something_has_changed_and_it_has_rested(spam, staff):
    trained_at = Training.objects.get().trained_at
    learn()
    Training.objects.update(resting_until=timezone.now() + timedelta(minutes=1))
    staff.api("PUT", f"approvals/{spam[0].thing_id}")
    assert (learn(), Training.objects.get().trained_at) == ((4, 4, 6, True), trained_at)
    Training.objects.update(resting_until=timezone.now())
    assert learn() == (3, 5, 6, False)
