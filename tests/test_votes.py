import io
import random

import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from awards.allowance import pay_first_allowance
from comments.models import Comment
from communities.models import Community
from core.recount import recount
from posts.models import Post
from tests.articles.steps import write
from tests.doors import Caller, in_threads, work, wrong_counters
from tests.factories import CommentFactory, PostFactory
from votes import tally
from votes.models import Vote

pytestmark = pytest.mark.django_db


def totals(caller, thing_id):
    item = caller.read(f"{'posts' if thing_id.startswith('t3') else 'comments'}/{thing_id}")
    return item["myVote"], item["score"], item["ups"], item["downs"]


@pytest.mark.parametrize("on_comment", [False, True])
def test_the_voter_sees_each_change_at_once_and_others_after_the_tally(
    post_id, author, stranger, visitor, on_comment
):
    thing_id = author.comment(post_id)["commentId"] if on_comment else post_id
    public = (1, 1, 0)
    for direction, after in ((1, (2, 2, 0)), (1, (2, 2, 0)), (-1, (0, 1, 1)), (0, (1, 1, 0)), (0, (1, 1, 0))):
        stranger.vote(thing_id, direction, expect=204)
        assert (totals(stranger, thing_id), totals(visitor, thing_id)) == ((direction, *after), (0, *public))
        work()
        assert (totals(stranger, thing_id), totals(visitor, thing_id)) == ((direction, *after), (0, *after))
        public = after


def test_karma_comes_from_other_peoples_votes(post_id, author, stranger, moderator):
    comment_id = author.comment(post_id)["commentId"]
    for voter in (stranger, moderator):
        voter.vote(post_id, 1)
    stranger.vote(comment_id, -1)
    author.vote(post_id, -1)
    work()
    me = author.read("me")
    assert (me["postKarma"], me["commentKarma"], me["karma"]) == (2, -1, 1)
    assert wrong_counters() == []


def test_a_post_and_a_comment_with_the_same_number_keep_their_own_votes(stranger):
    CommentFactory(pk=77, post=PostFactory(pk=77))
    stranger.vote("t3_25", 1)
    stranger.vote("t1_25", -1)
    work()
    assert (totals(stranger, "t3_25"), totals(stranger, "t1_25")) == ((1, 1, 1, 0), (-1, -1, 0, 1))


def test_bad_votes_are_refused(post_id, author, stranger, visitor):
    for direction in (2, -2, "up", None, 0.5, [1], True):
        assert list(stranger.vote(post_id, direction, expect=400)["errors"]) == ["dir"]
    visitor.vote(post_id, 1, expect=401)
    for absent in ("t3_zzz", "t1_zzz", "t5_abc", f"t3_{'z' * 40}"):
        stranger.vote(absent, 1, expect=404)
    author.api("DELETE", f"posts/{post_id}")
    stranger.vote(post_id, 1, expect=403)


def test_voting_without_javascript_returns_to_the_item(post_id, stranger):
    response = stranger.post(f"/things/{post_id}/vote/", {"dir": "-1", "next": "/r/tea/new/?limit=5"})
    assert response.url == f"/r/tea/new/?limit=5#{post_id}"
    assert 'value="0" aria-pressed="true" aria-label="Downvote"' in stranger.page("/r/tea/new/")


def test_a_tally_that_fails_half_way_loses_and_repeats_nothing(post_id, stranger, visitor, monkeypatch):
    stranger.vote(post_id, 1)
    with monkeypatch.context() as crash:
        crash.setattr(tally, "publish", lambda event: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            tally.tally()
    assert totals(visitor, post_id) == (0, 1, 1, 0)
    work()
    assert totals(visitor, post_id) == (0, 2, 2, 0)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_200_users_voting_clapping_and_awarding_at_once_are_all_counted(tea, author, visitor, first_awards):
    post_id = write(author, community="tea")["articleId"]
    poll = author.submit(poll={"options": ["Yes", "No"]})
    voters = [Caller.new() for _ in range(200)]
    for voter in voters:
        pay_first_allowance(voter.user)

    def take_part(group):
        for voter in group:
            voter.vote(post_id, 1)
            voter.api("PUT", f"posts/{poll['postId']}/poll-vote", poll["poll"]["options"][0])
            voter.api("PUT", f"articles/{post_id}/claps", {"claps": 3})
            voter.api("POST", f"awards/{post_id}", {"award": "kind"})

    in_threads(take_part, [voters[n::16] for n in range(16)])
    work()
    assert totals(visitor, post_id) == (0, 201, 201, 0)
    post, [yes, no] = (
        visitor.read(f"posts/{post_id}"),
        visitor.read(f"posts/{poll['postId']}")["poll"]["options"],
    )
    assert (yes["votes"], no["votes"], post["claps"], post["awards"][0]["count"]) == (200, 0, 600, 200)
    assert (User.objects.filter(coins__gt=0).exists(), wrong_counters()) == (False, [])


def test_recount_finds_and_repairs_every_kind_of_counter(post_id, author, stranger, visitor):
    comment_id = author.comment(post_id)["commentId"]
    stranger.vote(post_id, 1)
    call_command("recount", "--check", stdout=io.StringIO())  # a waiting delta is no fault
    work()
    Post.objects.update(ups=9, comment_count=9)
    Comment.objects.update(downs=9, numchild=9, audience=0)
    User.objects.filter(username="author").update(post_karma=9, comment_karma=9)
    Community.objects.update(subscriber_count=9)

    for _ in range(2):
        with pytest.raises(CommandError, match="Wrong counters: 8"):
            call_command("recount", "--check", stdout=(output := io.StringIO()))
    assert f"{post_id}: ups is 9, counted 2" in output.getvalue()
    call_command("recount", stdout=io.StringIO())
    assert wrong_counters() == []
    assert (totals(visitor, post_id), totals(visitor, comment_id)) == ((0, 2, 2, 0), (0, 1, 1, 0))
    assert (author.read("me")["karma"], len(visitor.every_comment(post_id))) == (1, 1)


@pytest.mark.django_db(transaction=True)
def test_recounts_racing_votes_and_each_other_repair_a_fault_once(post_id, visitor, no_rate_limits):
    Post.objects.update(ups=50)

    def vote(seed):
        voter, rng = Caller.new(), random.Random(seed)
        for _ in range(30):
            voter.vote(post_id, rng.choice([1, 0, -1]))
            tally.tally()
        return []

    def repair(_):
        return [difference for _ in range(10) for difference in recount(repair=True)]

    found = in_threads(lambda n: (repair if n < 2 else vote)(n), range(6))
    work()
    assert [(d.counter, d.stored - d.counted) for part in found for d in part] == [("ups", 49)]
    assert totals(visitor, post_id)[2:] == (
        Vote.objects.filter(dir=1).count(),
        Vote.objects.filter(dir=-1).count(),
    )
